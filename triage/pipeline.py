"""The one way through: sources, passages, a report, an assessment. No network and no database."""

from collections.abc import Callable, Iterable

from triage.darknet.knowledge import DARKNET
from triage.engine.assess import assess
from triage.engine.attempt import Attempt
from triage.engine.case import Case
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.wording import word
from triage.intake.passages import read_passages
from triage.intake.source import Source
from triage.model.assessment import Assessment, Diagnosis
from triage.model.passage import Passage, Unread
from triage.model.report import Report, Run
from triage.parsing.report_reader import read_report, restore_statements

Passages = Iterable[Passage | Unread]


def parse_sources(
    sources: Iterable[Source], watch: Callable[[Passages], Passages] = iter
) -> Report:
    """`watch` sees the text as it streams by, and passes it on."""
    return read_report(watch(read_passages(sources)))


def parse_stored(report: Report) -> Report:
    """Makes a report from the database ready for the rules."""
    restore_statements(report)
    return report


def assess_report(report: Report, rules: RuleSet, explain: bool = False) -> Assessment:
    return assess(report, rules, DARKNET, explain)


def assess_sources(sources: Iterable[Source], rules: RuleSet, explain: bool = False) -> Assessment:
    return assess_report(parse_sources(sources), rules, explain)


def advise(report: Report, rule: Rule) -> Diagnosis:
    """The rule's advice for this reporter, whether or not the rule matches."""
    run = next((run for run in report.runs if run.errors), None) or next(iter(report.runs), Run())
    return word(Attempt(rule, Case(report, run)), DARKNET)
