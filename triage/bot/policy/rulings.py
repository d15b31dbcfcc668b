"""What `/triage cause` and `/triage wrong` do to the answer that is shown."""

import difflib
from dataclasses import dataclass, replace

from triage.bot.conversation.commands import Command
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import causes, describe
from triage.model.assessment import Assessment, Diagnosis
from triage.model.report import Report
from triage.pipeline import advise, assess_report
from triage.rendering.markdown import code


@dataclass(frozen=True, slots=True)
class Ruled:
    assessment: Assessment
    remarks: list[str]  # In Markdown.


def leading_cause(assessment: Assessment) -> str:
    return next((found.cause for found in assessment.diagnoses + assessment.possibilities), "")


def causes_by_name(rules: RuleSet) -> dict[str, str]:
    """What `/triage cause` accepts: a cause, or one of its rules, which brings its steps along."""
    known = {*causes(), *(rule.cause for rule in rules)}
    return {rule.id: rule.cause for rule in rules} | {cause: cause for cause in known}


def apply_rulings(
    assessment: Assessment, commands: list[Command], withdrawn: set[str], rules: RuleSet
) -> Ruled:
    rulings = [command for command in commands if command.verb in ("cause", "wrong")]
    if not rulings:
        return Ruled(assessment, [])
    known, remarks = causes_by_name(rules), []
    if (named := rulings[-1].cause) and named not in known:
        near = difflib.get_close_matches(named, known, n=1)
        remarks = [f"There is no cause {code(named)}{f'; try {code(near[0])}' if near else ''}."]
    last = [command for command in rulings if command.cause in (None, *known)][-1:]
    if last and last[0].cause:
        stated = _stating(last[0].cause, assessment, rules)
        return Ruled(stated, ["A maintainer named this cause.", *remarks])
    if leading_cause(assessment) in withdrawn - {""}:
        # The second-best guess would be no better, so none takes its place.
        unexplained = assess_report(replace(assessment.report, intent="failure"), RuleSet([]))
        unexplained = replace(unexplained, unexplained=[])
        return Ruled(unexplained, ["A maintainer marked the earlier answer as wrong.", *remarks])
    return Ruled(assessment, remarks)


def _stating(name: str, assessment: Assessment, rules: RuleSet) -> Assessment:
    found = assessment.diagnoses + assessment.possibilities + assessment.notes
    if assessment.diagnoses and name in (found[0].cause, found[0].rule):
        return assessment
    diagnosis = next((d for d in found if name in (d.cause, d.rule)), None)
    diagnosis = diagnosis or _in_general(name, assessment.report, rules)
    return Assessment("diagnosed", assessment.report, assessment.environment, [diagnosis])


def _in_general(name: str, report: Report, rules: RuleSet) -> Diagnosis:
    """The rule did not match. Its steps still help, but its account of the log may be untrue."""
    theirs = [rule for rule in rules if rule.cause == name]
    if (rule := rules.get(name) or (theirs[0] if len(theirs) == 1 else None)) is None:
        cause = describe(name)  # To pick one of its several fixes would be a guess.
        return Diagnosis(name, cause.title, cause.area, name, "", (), (), ())
    return replace(advise(report, rule), summary="", evidence=())
