"""What the meaning of a post's words may add: answers and possibilities, but no diagnosis."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from triage.engine.attempt import Attempt
from triage.engine.case import Case
from triage.engine.domain import Domain
from triage.engine.rules.rule_set import RuleSet
from triage.engine.symptom_signals import sentences
from triage.engine.wording import word
from triage.model.meaning import Meaning
from triage.model.report import Message, Report

Reader = Callable[[Report, RuleSet], Meaning | None]
MAX_ANSWERS = 3
_MAX_EVIDENCE = 300


@dataclass(frozen=True, slots=True)
class Offers:
    answers: list[Attempt]
    causes: list[Attempt]
    answer_is_likeliest: bool


def has_words(report: Report) -> bool:
    return any(message.kind == "sentence" for run in report.runs for message in run.messages)


def offers_of(meaning: Meaning | None, rules: RuleSet, main: Case, domain: Domain) -> Offers:
    likely = filter(None, map(rules.get, meaning.likely if meaning else ()))
    about = main.about(_rests_on(meaning, main))
    attempts = [Attempt(rule, about) for rule in likely if rule.status == "stable"]
    for attempt in attempts:
        if attempt.rule.on == "meaning":  # Any other's condition is about a line that is absent.
            attempt.decide()
    attempts = [a for a in attempts if a.truth is not False and _can_be_worded(a, domain)]
    return Offers(
        answers=[attempt for attempt in attempts if attempt.rule.is_answer][:MAX_ANSWERS],
        causes=[attempt for attempt in attempts if not attempt.rule.is_answer],
        answer_is_likeliest=bool(attempts) and attempts[0].rule.is_answer,
    )


def _rests_on(meaning: Meaning | None, main: Case) -> Message | None:
    if meaning and (line := meaning.quoted):
        return Message("sentence", line.text, replace(line, text=line.text[:_MAX_EVIDENCE]), 0)
    return next(iter(sentences(main)), None)


def _can_be_worded(attempt: Attempt, domain: Domain) -> bool:
    """Some fixes need a value that only the error's own line gives."""
    rule = attempt.rule
    return rule.on == "meaning" or bool(word(Attempt(rule, attempt.case), domain).fix)
