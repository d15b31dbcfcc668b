"""What `/triage cause`, `/triage answer` and `/triage wrong` do to the answer that is shown."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, replace

from triage.bot.conversation.commands import Command
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import causes, describe
from triage.model.assessment import Assessment, Diagnosis
from triage.model.report import Intent, Report
from triage.pipeline import advise, answer, assess_report
from triage.rendering.markdown import code

_NAMED_CAUSE = "A maintainer named this cause."
_NAMED_ANSWER = "A maintainer chose this answer."
_WITHDRAWN = "A maintainer marked the earlier answer as wrong."


@dataclass(frozen=True, slots=True)
class Ruled:
    assessment: Assessment
    remarks: list[str]  # In Markdown.
    named: bool = False  # By a maintainer.


def leading_cause(assessment: Assessment) -> str:
    """Or the topic, where an answer leads."""
    if assessment.answer_leads:
        return assessment.answers[0].topic
    return next((found.cause for found in assessment.diagnoses + assessment.possibilities), "")


def causes_by_name(rules: RuleSet) -> dict[str, str]:
    """What `/triage cause` accepts: a cause, or one of its rules, which brings its steps along."""
    by_rule = {rule.id: rule.cause for rule in rules if not rule.is_answer}
    return by_rule | {cause: cause for cause in (*causes(), *by_rule.values())}


def apply_rulings(
    assessment: Assessment,
    commands: list[Command],
    withdrawn: set[str],
    rules: RuleSet,
    with_all_answers: RuleSet,
) -> Ruled:
    rulings = [command for command in commands if command.verb in ("cause", "answer", "wrong")]
    if not rulings:
        return Ruled(assessment, [])
    answers = {rule.id: rule for rule in with_all_answers.answers()}
    known: dict[str, Collection[str]] = {"cause": causes_by_name(rules), "answer": answers}
    usable = [each for each in rulings if not each.cause or each.cause in known[each.verb]]
    remarks = [] if rulings[-1] in usable else [_no_such(rulings[-1], known[rulings[-1].verb])]
    if usable and (name := usable[-1].cause):
        if usable[-1].verb == "cause":
            return Ruled(_stating(name, assessment, rules), [_NAMED_CAUSE, *remarks])
        return Ruled(_answering(answers[name], assessment), [_NAMED_ANSWER, *remarks], named=True)
    if leading_cause(assessment) in withdrawn - {""}:
        # The second-best guess would be no better, so none takes its place.
        intent: Intent = "question" if assessment.verdict == "no-failure" else "failure"
        bare = assess_report(replace(assessment.report, intent=intent), RuleSet([]), reader=None)
        return Ruled(replace(bare, unexplained=[]), [_WITHDRAWN, *remarks])
    return Ruled(assessment, remarks)


def _no_such(command: Command, known: Collection[str]) -> str:
    near = difflib.get_close_matches(name := command.cause or "", known, n=1)
    return f"There is no {command.verb} {code(name)}{f'; try {code(near[0])}' if near else ''}."


def _answering(rule: Rule, assessment: Assessment) -> Assessment:
    report, environment = assessment.report, assessment.environment
    answers = [answer(report, rule)]
    return Assessment("no-failure", report, environment, answers=answers, answer_leads=True)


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
