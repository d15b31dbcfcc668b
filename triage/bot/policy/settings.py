"""A repository's `.github/triage.yml`. What is wrong in it is reported, and the rest applies."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Literal

import msgspec
import yaml
from msgspec import Meta, Struct

from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import shipped_rules
from triage.errors import RuleError
from triage.forges.failures import Forbidden
from triage.maintenance.checking import check_rules
from triage.maintenance.validation import valid_rules

PATH = ".github/triage.yml"
MAX_BYTES = 64_000
LabelName = Annotated[str, Meta(max_length=50)]
Sentence = Annotated[str, Meta(min_length=1, max_length=300)]
RulePath = Annotated[str, Meta(pattern=r"^(?!.*\.\.)[\w.-][\w./-]{0,200}\.toml\Z")]

# Where one of these cannot be read, the bot does the least that it could have asked for.
_CAREFUL = {"dry_run": True, "answer_questions": False, "follow_up": False, "labels": False}
_SETTING = r"(?m)^(?=[ \t]*[\"']?(?:{})[\"']?[ \t]*[:=])"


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
    follow_up: bool = True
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
        data = file(PATH) or b""
    except Forbidden as error:
        return Settings(problems=(f"it cannot be read, so none of it applies: {error}",))
    except ValueError as error:  # It is there, and may forbid anything.
        return Settings(Options(dry_run=True), problems=(f"{error}, so nothing is posted",))
    if len(data) > MAX_BYTES:
        problem = f"larger than {MAX_BYTES:,} bytes, so nothing is posted"
        return Settings(Options(dry_run=True), problems=(problem,))
    options, problems = _options(_text(data))
    texts = {}
    for path in options.extra_rules:
        try:
            if (content := file(path)) is None:
                raise ValueError("no such file")
            texts[path] = _text(content)
        except (Forbidden, ValueError) as error:
            problems.append(f"{path}: {error}")
    extra, faults = _checked(tuple(texts.items())) if texts else ((), ())
    problems += faults
    if options.disabled_rules:
        known = {name for rule in (*rules, *extra) for name in (rule.id, rule.cause)}
        unknown = (name for name in options.disabled_rules if name not in known)
        problems += [f"disabled_rules: no rule or cause is called {name}" for name in unknown]
    return Settings(options, tuple(extra), tuple(problems))


@lru_cache(maxsize=64)
def _checked(texts: tuple[tuple[str, str], ...]) -> tuple[tuple[Rule, ...], tuple[str, ...]]:
    """A rule whose example or relation is wrong is reported, and still runs as it always did."""
    rules, faults, sound = list[Rule](), [], {}
    for path, text in texts:
        try:
            rules += valid_rules(text, path)
            sound[path] = text
        except RuleError as error:
            faults.append(str(error))
    return tuple(rules), (*faults, *check_rules(sound, shipped_rules()))


def _text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES:,} bytes")
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    return data.decode("utf-16" if utf16 else "utf-8-sig", "replace")


def _options(text: str) -> tuple[Options, list[str]]:
    try:
        given, problems = _mapping(text), []
    except Exception as error:  # For a value that belies its tag, PyYAML raises whatever comes.
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}: " if mark else ""
        given, problems = _salvaged(text), [f"{where}{getattr(error, 'problem', error)}"]
    usable = {}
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
            usable |= _careful(name, str(value))
    return msgspec.convert(usable, Options, strict=False), problems


def _salvaged(text: str) -> dict[object, object]:
    """Each setting read by itself, so that one slip does not lose the others."""
    names = "|".join(name.replace("_", "[_-]") for name in Options.__struct_fields__)
    given: dict[object, object] = {}
    for block in re.split(_SETTING.format(names), text)[1:]:
        key, value = re.split("[:=]", block, maxsplit=1)
        name = key.strip(" \t\"'").replace("-", "_")
        for attempt in (value, value.partition("\n")[0]):
            with suppress(Exception):
                if (read := _mapping(f"{name}: {attempt.expandtabs(2)}")[name]) is not None:
                    given[name] = read
                    break
        else:
            given.update(_careful(name, value).items())
    return given


def _careful(name: str, value: str) -> dict[str, object]:
    if name == "disabled_rules":
        return {name: re.findall(r"[a-z0-9][a-z0-9-]*", re.sub("#.*", "", value))}
    return {name: _CAREFUL[name]} if name in _CAREFUL else {}


def _mapping(text: str) -> dict[object, object]:
    if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise ValueError("aliases are not supported")  # A few lines of them can fill all memory.
    given = yaml.safe_load(text)
    if re.search(r"\\(?:u|U0000)[dD][89a-fA-F]", text):
        raise ValueError("write an emoji itself, not its \\u escapes")  # They cannot be sent.
    if given is not None and not isinstance(given, dict):
        raise ValueError("expected lines of `setting: value`")
    return given or {}
