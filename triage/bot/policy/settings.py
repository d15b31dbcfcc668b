"""A repository's `.github/triage.yml`. What is wrong in it is reported, and the rest applies."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Literal

import msgspec
import yaml
from msgspec import Meta, Struct

from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.errors import RuleError
from triage.maintenance.validation import valid_rules

PATH = ".github/triage.yml"
MAX_BYTES = 64_000
LabelName = Annotated[str, Meta(max_length=50)]
Sentence = Annotated[str, Meta(min_length=1, max_length=300)]
RulePath = Annotated[str, Meta(pattern=r"^(?!.*\.\.)[\w.-][\w./-]{0,200}\.toml\Z")]

_rules = lru_cache(maxsize=256)(valid_rules)


class Labels(Struct, frozen=True, forbid_unknown_fields=True):
    needs_info: LabelName = "needs-info"
    area: LabelName = "area: {area}"


class ExtraItem(Struct, frozen=True, forbid_unknown_fields=True):
    label: Sentence
    command: Sentence | None = None
    given: Annotated[tuple[Sentence, ...], Meta(max_length=20)] = ()  # Words that tick it.


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    dry_run: bool = False
    answer_questions: bool | None = None  # Unset: only where a written answer fits.
    fork: Literal["pjreddie", "alexeyab", "hank", "caffe-yolov3"] | None = None
    labels: Labels | bool = True
    disabled_rules: tuple[str, ...] = ()
    extra_rules: Annotated[tuple[RulePath, ...], Meta(max_length=20)] = ()
    checklist: Annotated[tuple[ExtraItem, ...], Meta(max_length=10)] = ()

    @property
    def label_names(self) -> Labels:
        if isinstance(self.labels, Labels):
            return self.labels
        return Labels() if self.labels else Labels("", "")


@dataclass(frozen=True, slots=True)
class Settings:
    options: Options = field(default_factory=Options)
    extra_rules: tuple[Rule, ...] = ()
    problems: tuple[str, ...] = ()

    def applied_to(self, rules: RuleSet) -> RuleSet:
        disabled = self.options.disabled_rules
        if self.options.answer_questions is False:
            disabled += tuple(rule.id for rule in (*rules, *self.extra_rules) if rule.is_answer)
        return rules.changed(self.extra_rules, disabled) if self.extra_rules or disabled else rules


def read_settings(file: Callable[[str], bytes | None], rules: RuleSet) -> Settings:
    try:
        options, problems = _options(_text(file(PATH) or b""))
    except ValueError as error:
        return Settings(problems=(str(error),))
    extra: list[Rule] = []
    for path in options.extra_rules:
        try:
            if (data := file(path)) is None:
                raise ValueError("no such file")
            extra += _rules(_text(data), path)
        except RuleError as error:
            problems.append(str(error))
        except ValueError as error:
            problems.append(f"{path}: {error}")
    if options.disabled_rules:
        known = {name for rule in (*rules, *extra) for name in (rule.id, rule.cause)}
        unknown = (name for name in options.disabled_rules if name not in known)
        problems += [f"disabled_rules: no rule or cause is called {name}" for name in unknown]
    return Settings(options, tuple(extra), tuple(problems))


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES:,} bytes")
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    return data.decode("utf-16" if utf16 else "utf-8-sig", "replace")


def _options(text: str) -> tuple[Options, list[str]]:
    try:
        given = _mapping(text)
    except Exception as error:  # For a value that belies its tag, PyYAML raises whatever comes.
        # A slip elsewhere in the file must not make a dry run start posting.
        dry_run = re.search(r"(?im)^ *dry[_-]run:\s*['\"]?(true|yes|on)\b", text) is not None
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}: " if mark else ""
        return Options(dry_run=dry_run), [f"{where}{getattr(error, 'problem', error)}"]
    usable, problems = {}, []
    for key, value in given.items():
        name = str(key).replace("-", "_")
        try:
            if name not in Options.__struct_fields__:
                problems.append(f"{key}: no such setting")
            elif value is not None:
                msgspec.convert({name: value}, Options, strict=False)
                usable[name] = value
        except msgspec.ValidationError as error:
            problems.append(f"{key}: {str(error).partition(' - at ')[0]}")
    return msgspec.convert(usable, Options, strict=False), problems


def _mapping(text: str) -> dict[object, object]:
    if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise ValueError("aliases are not supported")  # A few lines of them can fill all memory.
    given = yaml.safe_load(text)
    if re.search(r"\\(?:u|U0000)[dD][89a-fA-F]", text):
        raise ValueError("write an emoji itself, not its \\u escapes")  # They cannot be sent.
    if given is not None and not isinstance(given, dict):
        raise ValueError("expected lines of `setting: value`")
    return given or {}
