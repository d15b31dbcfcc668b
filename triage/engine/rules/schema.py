"""The shape of a rule file, and the immutable set of rules that the matcher works from."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from triage.errors import RuleError
from triage.patterns.compiling import syntax_fault
from triage.patterns.keywords import KeywordIndex, required_words

MAX_RULE_CHARACTERS = 64_000
Symptom = Literal["error", "message", "prose", "run", "finding"]
Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]*\Z", max_length=80)]


class FixStep(Struct, frozen=True, forbid_unknown_fields=True):
    text: str = ""
    command: str = ""  # For the reporter's shell.
    snippet: str = ""  # For a file.
    when: str = ""  # The step is given only if this is true,
    unless: str = ""  # and this is false or unknown.
    use: str = ""  # The name of a file in kb/steps, whose steps take this one's place.


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    text: str = ""
    finding: str = ""  # Stands in for a probe: the check's name, with `values`.
    values: dict[str, str] = {}
    fix_has: tuple[str, ...] = ()
    possible: bool = False  # The rule gives a possibility here, for want of a fact.


class Examples(Struct, frozen=True, forbid_unknown_fields=True):
    matches: tuple[str | Example, ...] = ()
    rejects: tuple[str | Example, ...] = ()


class Rule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    id: Id
    cause: Id
    on: Symptom
    pattern: str = ""
    when: str = ""
    level: Literal["diagnosis", "possibility", "note"] = "diagnosis"
    status: Literal["stable", "preview"] = "stable"
    refines: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    summary: str
    fix: tuple[FixStep, ...] = ()
    sources: tuple[str, ...] = ()
    examples: Examples = Examples()
    keywords: tuple[str, ...] = ()  # Derived from `pattern`, never written by hand.


def parse_rule(text: str, file: str) -> Rule:
    """Read a rule file. Its id is the file's name, unless it states one."""
    if len(text) > MAX_RULE_CHARACTERS:
        raise RuleError(f"{file}: a rule may have at most {MAX_RULE_CHARACTERS:,} characters")
    stem = file.replace("\\", "/").rpartition("/")[2].removesuffix(".toml")
    try:
        rule = msgspec.convert({"id": stem, **tomllib.loads(text.lstrip("\ufeff"))}, Rule)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        raise RuleError(": ".join(filter(None, (file, field.rstrip("`"), problem)))) from None
    except (ValueError, RecursionError) as error:
        raise RuleError(f"{file}: not valid TOML: {error}") from None
    if fault := syntax_fault(rule.pattern):
        raise RuleError(f"{file}: pattern: {fault}")
    return msgspec.structs.replace(rule, keywords=required_words(rule.pattern))


class RuleSet:
    """Rules indexed by the words that their patterns need. A later rule replaces its namesake."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_id = {rule.id: rule for rule in rules}
        self._by_keyword: dict[str, list[Rule]] = defaultdict(list)
        for rule in self._by_id.values():
            for keyword in rule.keywords or ("",):
                self._by_keyword[keyword].append(rule)
        self._keywords = KeywordIndex(self._by_keyword)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, rule_id: str) -> Rule | None:
        return self._by_id.get(rule_id)

    def changed(self, add: Iterable[Rule] = (), disable: Iterable[str] = ()) -> "RuleSet":
        """Another set, with rules added and with rules or whole causes taken out."""
        disabled = set(disable)
        return RuleSet(rule for rule in (*self, *add) if not {rule.id, rule.cause} & disabled)

    def candidates(self, text: str) -> list[tuple[Rule, list[str]]]:
        """The rules whose pattern could match in `text`, by id, each with its keywords there."""
        found: dict[str, list[str]] = defaultdict(list)
        for keyword in self._keywords.present_in(text.lower()):
            for rule in self._by_keyword[keyword]:
                found[rule.id].append(keyword)
        return [(self._by_id[rule_id], found[rule_id]) for rule_id in sorted(found)]
