"""Runs the examples that a rule must and must not match."""

from collections.abc import Iterator

from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Example, Rule
from triage.intake.source import Source
from triage.model.assessment import Assessment, Diagnosis
from triage.model.meaning import Meaning
from triage.model.report import Evidence, Finding, Report
from triage.pipeline import assess_report, parse_sources, read_by_examples


def example_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    """Examples run beside all the other `rules`, as a real report would."""
    if rule.on == "meaning":
        return  # Its examples are what it is matched by, so they cannot fail.
    if rules.get(rule.id) != rule:
        rules = rules.changed(add=[rule])
    table = "" if rule.problem else "examples."
    for number, example in enumerate(map(_in_full, rule.examples.matches)):
        if fault := _match_fault(rule, example, _assess(example, rules)):
            yield f"{table}matches[{number}]: {fault}"
    for number, example in enumerate(map(_in_full, rule.examples.rejects)):
        readers = (_as_a_failure, read_by_examples)  # Or the rule passes it over as a question.
        if all(_given_by(rule, _assess(example, rules, r), possible=False) for r in readers):
            yield f"{table}rejects[{number}]: the rule fires on it"


def _in_full(example: str | Example) -> Example:
    return Example(text=example) if isinstance(example, str) else example


def _as_a_failure(report: Report, rules: RuleSet) -> Meaning:
    """So that a rule's check does not change with every new example sentence."""
    return Meaning("failure")


def _assess(example: Example, rules: RuleSet, reader: Reader = _as_a_failure) -> Assessment:
    title, _, body = example.text.strip().partition("\n")
    titled = title.startswith("# ")
    post = Source.from_post("example", *((body, title[2:]) if titled else (example.text,)))
    report = parse_sources([post])
    if example.finding:
        evidence = Evidence("example", None, example.finding, "probe")
        report.findings.append(Finding(example.finding, [evidence], dict(example.values)))
    return assess_report(report, rules, explain=True, reader=reader)


def _given_by(rule: Rule, assessment: Assessment, possible: bool) -> Diagnosis | None:
    if rule.status == "preview":
        given = assessment.previews
    elif rule.level == "note":
        given = assessment.notes
    elif possible or rule.level == "possibility":
        given = assessment.possibilities
    else:
        given = assessment.diagnoses
    return next((diagnosis for diagnosis in given if diagnosis.rule == rule.id), None)


def _match_fault(rule: Rule, example: Example, assessment: Assessment) -> str | None:
    diagnosis = _given_by(rule, assessment, example.possible)
    if diagnosis is None:
        outcomes = [trial.outcome for trial in assessment.trials if trial.rule == rule.id]
        return f"the rule does not fire ({outcomes[0] if outcomes else 'its symptom is absent'})"
    if rule.fix and not diagnosis.fix:
        return "no fix step applies"
    if diagnosis.summary.endswith(f"{diagnosis.title}.") and diagnosis.title not in rule.summary:
        return "the summary prints an unknown value"
    steps = "\n".join(f"{step.text}\n{step.command or ''}" for step in diagnosis.fix)
    for wanted in example.fix_has:
        if wanted not in steps:
            return f"the fix lacks {wanted!r}"
    return None
