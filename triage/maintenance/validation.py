"""Checks a rule without running it: its signals, conditions, templates and sources."""

import re
from collections.abc import Iterable, Iterator

from triage.darknet.writers import change_faults
from triage.engine import checklist
from triage.engine.rules import conditions, templates
from triage.engine.rules.rule_files import parse_rules, place_of
from triage.engine.rules.schema import FixStep, Rule
from triage.engine.rules.shipped import shared_step_names, shipped_rules
from triage.errors import RuleError
from triage.maintenance.names import Names, names_for, symptom_faults, unknown
from triage.patterns.backtracking import danger_in

FEWEST_SENTENCES = 5


def valid_rules(text: str, file: str) -> list[Rule]:
    """The rules in `text`, fit to run. Raises RuleError, naming the file and field of each fault.

    A slip in a plain rule's finding passes, as it does no harm and the first release took it.
    """
    rules = parse_rules(text, file)
    others = [*rules, *shipped_rules()] if rules[0].problem else []
    found = [f"{place_of(r, file)}: {f}" for r in rules for f in faults(r, others, lenient=True)]
    if found:
        raise RuleError("; ".join(found))
    return rules


def faults(rule: Rule, others: Iterable[Rule] = (), lenient: bool = False) -> Iterator[str]:
    """A problem's advice may use a value that only its detects among `others` give."""
    if rule.is_answer:
        yield from _answer_faults(rule)
        return
    lenient = lenient and not rule.problem
    own = names_for(rule, (), lenient)
    shared = names_for(rule, others, lenient)
    yield from symptom_faults(rule, lenient)
    for pattern, field in {rule.pattern: "pattern", rule.says: "says"}.items():
        if danger := danger_in(pattern):
            yield f"{field}: {danger}"
    yield from _condition_faults("when", rule.when, own)
    yield from _template_faults("seen", rule.seen, own)
    for name, value in rule.values.items():
        if isinstance(value, str):
            yield from _template_faults(f"values.{name}", value, shared)
    if rule.problem and rule.level == "note":
        yield from _template_faults("note", rule.summary, own)
    elif rule.problem and not rule.summary:
        yield "summary: say what went wrong"
    else:
        yield from _template_faults("summary", rule.summary, shared)
    yield from step_faults(rule.fix, shared)
    if not rule.fix and rule.level != "note":
        yield "fix: give at least one step"
    for item in rule.asks:
        yield from unknown("asks", "checklist item", item, checklist.items())
    yield from _source_faults(rule.sources)
    yield from _described_faults(rule) if rule.on == "meaning" else _example_faults(rule)


def _answer_faults(rule: Rule) -> Iterator[str]:
    if not rule.title:
        yield "level: an answer has a file of its own, with a `title` and no `cause`"
    names = Names((), rule)
    yield from _template_faults("summary", rule.summary, names)
    yield from step_faults(rule.fix, names, "step")
    yield from step_faults(rule.test, names, "test")
    for item in rule.asks:
        yield from unknown("asks", "checklist item", item, checklist.items())
    yield from _source_faults(rule.sources)
    yield from _sentence_faults("examples", rule)


def _described_faults(rule: Rule) -> Iterator[str]:
    if rule.pattern or rule.statements or rule.examples.matches or rule.examples.rejects:
        yield "described: give it with only a `question`, and the rest in another [[detect]]"
    if not rule.question:
        yield "question: say what would tell this cause from the others"
    yield from _sentence_faults("described", rule)


def _sentence_faults(field: str, rule: Rule) -> Iterator[str]:
    if len(set(rule.phrasings)) < FEWEST_SENTENCES:
        yield f"{field}: give at least {FEWEST_SENTENCES} different sentences"
    if not all(re.search(r"\w", text) for text in rule.phrasings + rule.near_misses):
        yield f"{field}: a sentence has no words"
    for text in sorted(set(rule.phrasings) & set(rule.near_misses)):
        yield f"near_misses: {text!r} is also an example"


def step_faults(steps: tuple[FixStep, ...], names: Names, table: str = "fix") -> Iterator[str]:
    for number, step in enumerate(steps):
        field = f"{table}[{number}]"
        blocks = bool(step.command) + bool(step.snippet) + len(step.changes())
        if bool(step.text) == bool(step.use) or blocks > 1:
            kinds = "`command`, `snippet`, `rerun`, `build` and `cfg`"
            yield f"{field}: give `use`, or `text` with at most one of {kinds}"
        for kind, changes in step.changes().items():
            yield from _template_faults(f"{field}.{kind}", changes, names)
            yield from (f"{field}.{kind}: {fault}" for fault in change_faults(kind, changes))
        if step.use:
            yield from unknown(f"{field}.use", "shared steps", step.use, shared_step_names())
        for name in ("when", "unless"):
            yield from _condition_faults(f"{field}.{name}", getattr(step, name), names)
        for name in ("text", "command", "snippet"):
            yield from _template_faults(f"{field}.{name}", getattr(step, name), names)


def _source_faults(sources: tuple[str, ...]) -> Iterator[str]:
    if not sources:
        yield "sources: cite the source line, document or thread that shows the fix"
    for source in sources:
        if not source.startswith("https://") or any(char in source for char in " \t\n<>()`\"'"):
            yield f"sources: {source!r} is not a plain https address"


def _example_faults(rule: Rule) -> Iterator[str]:
    table = "" if rule.problem else "examples."
    if not rule.examples.matches:
        yield f"{table}matches: give at least one"
    # With no condition, only the check itself tells a near miss from the fault.
    if not rule.examples.rejects and (rule.when or not rule.findings):
        yield f"{table}rejects: give at least one"


def _condition_faults(field: str, condition: str, names: Names) -> Iterator[str]:
    if not condition:
        return
    try:
        yield from names.faults(field, conditions.signals_in(condition))
    except ValueError as error:
        yield f"{field}: {error}"
        return
    for pattern in conditions.patterns_in(condition):
        if danger := danger_in(pattern):
            yield f"{field}: {danger}"


def _template_faults(field: str, template: str, names: Names) -> Iterator[str]:
    try:
        yield from names.faults(field, templates.signals_in(template))
    except ValueError as error:
        yield f"{field}: {error}"
