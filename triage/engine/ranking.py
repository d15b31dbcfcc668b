"""Orders the rules that fired, root cause first, and sets aside those that others account for."""

import re
from enum import IntEnum

from triage.engine.attempt import Attempt
from triage.model.report import Run

ANY_EARLIER_ERROR = "*"


class Footing(IntEnum):
    """What an attempt rests on, firmest first."""

    LOG = 0
    QUOTED_ERROR = 1
    FINDING = 2
    DESCRIPTION = 3


def footing(attempt: Attempt) -> Footing:
    if attempt.rule.on in ("prose", "meaning"):
        return Footing.DESCRIPTION
    if attempt.case.finding:
        return Footing.FINDING
    quoted = attempt.case.message and attempt.case.message.evidence.origin == "prose"
    return Footing.QUOTED_ERROR if quoted else Footing.LOG


def rank(attempts: list[Attempt]) -> list[Attempt]:
    """The attempts still standing, in order. Each of the others is told why it was set aside."""
    open_ = sorted((a for a in attempts if a.truth is not False), key=_position)
    places = {attempt: place for place, attempt in enumerate(open_)}
    for sharper in open_:
        for general in open_:
            if general.rule is not sharper.rule and _names(sharper.rule.refines, general):
                _weigh_refinement(sharper, general, places)
    for attempt in open_:
        attempt.set_aside = attempt.set_aside or _consequence(attempt, open_)
    return sorted((a for a in open_ if not a.set_aside), key=places.__getitem__)


def best_informed(first: Attempt, attempts: list[Attempt]) -> Attempt:
    """A problem's detects give the same advice, so the one that can fill in most of it speaks."""
    twins = [
        attempt
        for attempt in attempts
        if first.rule.problem and attempt.rule.problem == first.rule.problem
        if attempt.rule is not first.rule and attempt.rule.cause == first.rule.cause
        if attempt.certain is first.certain and attempt.rule.level == first.rule.level
        if attempt.case.run is first.case.run or footing(attempt) is not Footing.LOG
    ]
    return max([first, *twins], key=_values_for_advice) if twins else first


def _values_for_advice(attempt: Attempt) -> int:
    rule = attempt.rule
    steps = (t for s in rule.fix for t in (s.text, s.command, s.snippet, *s.changes().values()))
    advice = "".join([rule.summary, *steps])
    given = {*attempt.captures, *(name for name, value in rule.values.items() if value is not True)}
    return len(given.intersection(re.findall(r"match\.(\w+)", advice)))


def _position(attempt: Attempt) -> tuple[bool, int, Footing, int, bool]:
    case, rests_on = attempt.case, footing(attempt)
    # A failure that prints no error shows only once its run is over.
    at_end = attempt.rule.on == "run" or case.message is None
    last = case.run.messages[-1].order if case.run.messages else 0
    order = last + 1 if at_end or case.message is None else case.message.order
    return rests_on is Footing.DESCRIPTION, case.run.part, rests_on, order, not attempt.certain


def _names(names: tuple[str, ...], attempt: Attempt) -> bool:
    return attempt.rule.id in names or attempt.rule.cause in names


def _weigh_refinement(sharper: Attempt, general: Attempt, places: dict[Attempt, int]) -> None:
    both_in_logs = footing(sharper) is footing(general) is Footing.LOG
    if both_in_logs and sharper.case.run is not general.case.run:
        return
    if _names(general.rule.refines, sharper) and general.rule.id not in sharper.rule.refines:
        return  # Two rules for one cause that each name that cause.
    if sharper.truth:
        general.set_aside = f"refined by {sharper.rule.id}"
        places[sharper] = min(places[sharper], places[general])
    elif general.certain:
        sharper.set_aside = f"{general.rule.id} matches, and nothing shows this more exact case"


def _consequence(attempt: Attempt, others: list[Attempt]) -> str | None:
    follows, message = attempt.rule.follows, attempt.case.message
    for other in others:
        named = other.certain and other.rule is not attempt.rule and _names(follows, other)
        if named and (footing(other) is not Footing.LOG or _may_follow(attempt, other.case.run)):
            return f"follows from {other.rule.id}"
    if ANY_EARLIER_ERROR in follows and message:
        for run in attempt.case.report.runs:
            within_reach = run.part == attempt.case.run.part and _may_follow(attempt, run)
            if within_reach and any(
                error.order < message.order
                and error.evidence.origin != "prose"
                and error.detail != message.detail
                for error in run.errors
            ):
                return "follows from an earlier error"
    return None


def _may_follow(attempt: Attempt, run: Run) -> bool:
    """A failed build explains the next command's failure, but not that of a program that ran."""
    own = attempt.case.run
    if own is run or footing(attempt) is not Footing.LOG:
        return True
    comes_first = next(r for r in attempt.case.report.runs if r is own or r is run) is own
    return not (own.networks or (comes_first and own.command))
