"""The one way through: sources, passages, a report, an assessment.

It uses no database, and no network but for the one download of the sentence model.
"""

from collections.abc import Callable, Iterable
from itertools import chain

from triage.darknet.knowledge import DARKNET
from triage.engine.assess import assess
from triage.engine.attempt import Attempt
from triage.engine.case import Case
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.wording import word, word_answer
from triage.intake.passages import read_passages
from triage.intake.source import Source
from triage.model.assessment import Answer, Assessment, Diagnosis
from triage.model.meaning import Meaning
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


def read_by_examples(report: Report, rules: RuleSet) -> Meaning:
    from triage.meaning.local_reader import read_meaning  # A log must not wait for NumPy.

    return read_meaning(report, rules)


def assess_report(
    report: Report,
    rules: RuleSet,
    explain: bool = False,
    reader: Reader | None = read_by_examples,
    second_reader: Reader | None = None,
) -> Assessment:
    return assess(report, rules, DARKNET, explain, reader, second_reader)


def assess_sources(
    sources: Iterable[Source],
    rules: RuleSet,
    explain: bool = False,
    second_reader: Reader | None = None,
) -> Assessment:
    return assess_report(parse_sources(sources), rules, explain, second_reader=second_reader)


def advise(report: Report, rule: Rule) -> Diagnosis:
    """The rule's advice for this reporter, whether or not the rule matches."""
    return word(Attempt(rule, _main_case(report)), DARKNET)


def answer(report: Report, rule: Rule) -> Answer:
    """The same for an answer."""
    return word_answer(Attempt(rule, _main_case(report)), DARKNET)


def _main_case(report: Report) -> Case:
    failed = (run for run in report.runs if run.errors)
    commanded = (run for run in report.runs if run.command)
    return Case(report, next(chain(failed, commanded, report.runs), Run()))
