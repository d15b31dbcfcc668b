"""Checks a rule without running it: its signals, conditions, templates and sources."""

import difflib
from collections.abc import Iterator

from triage.darknet.knowledge import SIGNALS
from triage.engine import checklist
from triage.engine.rules import conditions, templates
from triage.engine.rules.schema import FixStep, Rule, parse_rule
from triage.engine.rules.shipped import shared_step_names
from triage.errors import RuleError
from triage.patterns.backtracking import danger_in
from triage.patterns.compiling import compile_pattern, syntax_fault


def valid_rule(text: str, file: str) -> Rule:
    """The rule in `text`. Raises RuleError, naming the file and field of each fault."""
    rule = parse_rule(text, file)
    if found := list(faults(rule)):
        raise RuleError("; ".join(f"{file}: {fault}" for fault in found))
    return rule


def faults(rule: Rule) -> Iterator[str]:
    captures = _captures(rule)
    if not rule.pattern and (rule.on not in ("error", "run") or not rule.when):
        yield "pattern: a rule needs one (on `error` and `run`, a `when` will do)"
    if danger := danger_in(rule.pattern):
        yield f"pattern: {danger}"
    yield from _condition_faults("when", rule.when, captures)
    yield from _template_faults("summary", rule.summary, captures)
    yield from step_faults(rule.fix, captures)
    if not rule.fix and rule.level != "note":
        yield "fix: give at least one step"
    for item in rule.asks:
        yield from _unknown("asks", "checklist item", item, list(checklist.items()))
    if not rule.sources:
        yield "sources: cite the source line, document or thread that shows the fix"
    for source in rule.sources:
        if not source.startswith("https://") or any(char in source for char in " \t\n<>()`\"'"):
            yield f"sources: {source!r} is not a plain https address"
    for name in ("matches", "rejects"):
        if not getattr(rule.examples, name):
            yield f"examples.{name}: give at least one"


def step_faults(steps: tuple[FixStep, ...], captures: set[str] | None) -> Iterator[str]:
    for number, step in enumerate(steps):
        field = f"fix[{number}]"
        if bool(step.text) == bool(step.use) or (step.command and step.snippet):
            yield f"{field}: give `use`, or `text` with at most one of `command` and `snippet`"
        if step.use:
            yield from _unknown(f"{field}.use", "shared steps", step.use, shared_step_names())
        for name in ("when", "unless"):
            yield from _condition_faults(f"{field}.{name}", getattr(step, name), captures)
        for name in ("text", "command", "snippet"):
            yield from _template_faults(f"{field}.{name}", getattr(step, name), captures)


def _captures(rule: Rule) -> set[str] | None:
    """The `match.*` names that the rule's patterns define; None if a check supplies them."""
    if rule.on == "finding":
        return None
    patterns = [rule.pattern]
    for condition in filter(None, [rule.when, *(c for s in rule.fix for c in (s.when, s.unless))]):
        try:
            patterns += conditions.patterns_in(condition)
        except ValueError:
            return None  # Reported with its field.
    usable = (pattern for pattern in patterns if not syntax_fault(pattern))
    return {f"match.{name}" for pattern in usable for name in compile_pattern(pattern).groupindex}


def _condition_faults(field: str, condition: str, captures: set[str] | None) -> Iterator[str]:
    if not condition:
        return
    try:
        yield from _signal_faults(field, conditions.signals_in(condition), captures)
    except ValueError as error:
        yield f"{field}: {error}"
        return
    for pattern in conditions.patterns_in(condition):
        if danger := danger_in(pattern):
            yield f"{field}: {danger}"


def _template_faults(field: str, template: str, captures: set[str] | None) -> Iterator[str]:
    try:
        yield from _signal_faults(field, templates.signals_in(template), captures)
    except ValueError as error:
        yield f"{field}: {error}"


def _signal_faults(field: str, names: list[str], captures: set[str] | None) -> Iterator[str]:
    for name in names:
        if not (captures is None and name.startswith("match.")):
            yield from _unknown(field, "signal", name, [*SIGNALS, *(captures or ())])


def _unknown(field: str, kind: str, name: str, known: list[str]) -> Iterator[str]:
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1)
        yield f"{field}: unknown {kind} {name!r}" + (f"; did you mean {near[0]!r}?" if near else "")
