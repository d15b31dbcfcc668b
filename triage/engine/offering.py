"""What the meaning of a post's words may add: answers and possibilities, but no diagnosis."""

from collections.abc import Callable
from dataclasses import dataclass

from triage.engine.attempt import Attempt
from triage.engine.case import Case
from triage.engine.rules.rule_set import RuleSet
from triage.engine.symptom_signals import sentences
from triage.model.meaning import Meaning
from triage.model.report import Report

Reader = Callable[[Report, RuleSet], Meaning]
MAX_ANSWERS = 3


@dataclass(frozen=True, slots=True)
class Offers:
    answers: list[Attempt]
    causes: list[Attempt]
    answer_is_likeliest: bool


def has_words(report: Report) -> bool:
    return any(message.kind == "sentence" for run in report.runs for message in run.messages)


def offers_of(meaning: Meaning | None, rules: RuleSet, main: Case) -> Offers:
    likely = filter(None, map(rules.get, meaning.likely if meaning else ()))
    about = main.about(next(iter(sentences(main)), None))
    attempts = [Attempt(rule, about) for rule in likely if rule.status == "stable"]
    for attempt in attempts:
        attempt.decide()
    attempts = [attempt for attempt in attempts if attempt.truth is not False]
    return Offers(
        answers=[attempt for attempt in attempts if attempt.rule.is_answer][:MAX_ANSWERS],
        causes=[attempt for attempt in attempts if not attempt.rule.is_answer],
        answer_is_likeliest=bool(attempts) and attempts[0].rule.is_answer,
    )
