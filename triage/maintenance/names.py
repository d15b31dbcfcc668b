"""The statements, findings, signals and values that a rule may name."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from triage.darknet.findings import finding_types
from triage.darknet.knowledge import SIGNALS
from triage.darknet.released import released_names
from triage.engine.rules import conditions
from triage.engine.rules.schema import Example, Rule
from triage.engine.rules.shipped import shipped_rules
from triage.parsing.known_statements import known_statements
from triage.patterns.compiling import compile_pattern, syntax_fault

_INTERNAL = "is internal: only a shipped rule, or an override of one, may use it"


@dataclass(frozen=True, slots=True)
class Names:
    values: Collection[str] | None  # What may follow `match.`; None if anything may.
    rule: Rule | None  # None for shared steps, which may read internal signals.

    def faults(self, field: str, names: list[str]) -> Iterator[str]:
        known = [*SIGNALS, *(f"match.{value}" for value in self.values or ())]
        for name in names:
            if (
                name in SIGNALS
                and SIGNALS[name].internal
                and self.rule
                and not _is_shipped(self.rule)
            ):
                yield f"{field}: the signal {name!r} {_INTERNAL}"
            elif not (self.values is None and name.startswith("match.")):
                yield from unknown(field, "signal", name, known)


def names_for(rule: Rule, others: Iterable[Rule], lenient: bool) -> Names:
    """With the values of its problem's detects among `others`."""
    twins = [other for other in others if rule.problem and other.problem == rule.problem]
    try:
        values = {value for each in (rule, *twins) for value in _values_of(each)}
    except ValueError:  # A faulty condition, which is reported with its field.
        return Names(None, rule)
    return Names(None if lenient and rule.on == "finding" else values, rule)


def symptom_faults(rule: Rule, lenient: bool) -> Iterator[str]:
    if rule.on == "meaning":
        return
    if rule.findings and (rule.statements or rule.says or rule.pattern):
        yield "finding: give it alone, and the statement or pattern in another [[detect]]"
    elif rule.statements and rule.on not in ("message", "error"):
        yield f"on: a statement is one line, which `{rule.on}` is not"
    elif rule.says and not rule.statements:
        yield "says: name the `statement` that says it, or call it `pattern`"
    elif not (rule.pattern or rule.statements or rule.findings) and (
        rule.on not in ("error", "run") or not rule.when
    ):
        choice = ", a `statement` or a `finding`" if rule.problem else ""
        yield f"pattern: a rule needs one{choice} (on `error` and `run`, a `when` will do)"
    for name in rule.statements:
        yield from unknown("statement", "statement", name, known_statements())
        if name in known_statements():
            yield from _statement_faults(rule, name)
    for name in rule.findings:
        yield from unknown("finding", "finding", name, finding_types())
    if rule.on == "finding" and not (rule.problem or lenient or _findings_of(rule)):
        yield from unknown("pattern", "finding", rule.pattern, finding_types())
    if rule.findings:
        yield from _finding_example_faults(rule)


def unknown(field: str, kind: str, name: str, known: Collection[str]) -> Iterator[str]:
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1)
        yield f"{field}: unknown {kind} {name!r}" + (f"; did you mean {near[0]!r}?" if near else "")


def _statement_faults(rule: Rule, name: str) -> Iterator[str]:
    statement = known_statements()[name]
    if statement.internal and not _is_shipped(rule):
        yield f"statement: {name!r} {_INTERNAL}"
    # Where the capture took no part in a match, the field would pass for it.
    for capture in compile_pattern(rule.says).groupindex:
        if capture in statement.fields:
            yield f"says: {capture!r} is already a field of {name}; give the capture another name"


def _finding_example_faults(rule: Rule) -> Iterator[str]:
    for table in ("matches", "rejects"):
        for number, example in enumerate(getattr(rule.examples, table)):
            if not (isinstance(example, Example) and example.finding):
                continue
            field, kind = f"{table}[{number}]", finding_types().get(example.finding)
            if example.finding not in rule.findings:
                yield f"{field}: it has another finding, so it shows nothing of this detect"
            for name in example.values if kind else ():
                yield from unknown(field, "value", name, kind.__struct_fields__ if kind else ())


def _is_shipped(rule: Rule) -> bool:
    return shipped_rules().get(rule.id) is not None


def _findings_of(rule: Rule) -> list[str]:
    if rule.problem or rule.on != "finding":
        return [name for name in rule.findings if name in finding_types()]
    return list(filter(compile_pattern(rule.pattern).fullmatch, finding_types()))


def _values_of(rule: Rule) -> Iterator[str]:
    yield from rule.values
    for name in rule.statements:
        yield from known_statements()[name].fields if name in known_statements() else ()
    for kind in map(finding_types().__getitem__, _findings_of(rule)):
        yield from kind.__struct_fields__ if rule.problem else released_names(kind)
    tests = filter(None, [rule.when, *(c for s in rule.fix for c in (s.when, s.unless))])
    for pattern in chain([rule.pattern, rule.says], *map(conditions.patterns_in, tests)):
        yield from () if syntax_fault(pattern) else compile_pattern(pattern).groupindex
