"""From a report and a set of rules to a verdict."""

from dataclasses import dataclass, replace

from triage.engine.attempt import Attempt, without_rule
from triage.engine.case import Case
from triage.engine.checklist import asked_by, build_checklist
from triage.engine.domain import Domain
from triage.engine.matching import Symptoms
from triage.engine.offering import Reader, has_words, offers_of
from triage.engine.ranking import ANY_EARLIER_ERROR, Footing, best_informed, footing, rank
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import FixStep
from triage.engine.wording import word, word_answer, worded_steps
from triage.model.assessment import Assessment, Diagnosis, Trial, Verdict
from triage.model.meaning import Meaning
from triage.model.report import Message, Report, Run

MAX_POSSIBILITIES = 3
TERSE = 450  # Characters of prose.
_ASK_DOCTOR = (FixStep(use="run-doctor"),)


def assess(
    report: Report,
    rules: RuleSet,
    domain: Domain,
    explain: bool,
    reader: Reader | None,
    second_reader: Reader | None,
) -> Assessment:
    """`second_reader` is asked only where no diagnosis is stated."""
    tried, meaning = _read(report, rules, domain, reader)
    is_open = report.intent != "solved" and (
        has_words(report) or tried.unexplained or tried.possible
    )
    if second_reader and is_open and not tried.stated and (chosen := second_reader(report, rules)):
        local = meaning or chosen
        meaning = replace(chosen, crashes=local.crashes, nearest=local.nearest)
    return _conclude(tried, meaning, rules, domain, explain)


def _read(
    report: Report, rules: RuleSet, domain: Domain, reader: Reader | None
) -> tuple["_Tried", Meaning | None]:
    """`reader` is asked only where there are words, and the console lines do not settle it."""
    if not (reader and has_words(report)) or report.intent == "solved":
        return _try_rules(report, rules, domain), None
    tried = _try_rules(replace(report, intent="failure"), rules, domain)
    if any(footing(attempt) in (Footing.LOG, Footing.FINDING) for attempt in tried.stated):
        return tried, None
    meaning = reader(report, rules)
    intent = meaning.intent if meaning else report.intent
    if intent != "failure":
        tried = _try_rules(replace(report, intent=intent), rules, domain)
    return tried, meaning


@dataclass(frozen=True, slots=True)
class _Tried:
    main: Case
    attempts: list[Attempt]
    live: list[Attempt]
    stated: list[Attempt]
    possible: list[Attempt]
    unexplained: list[Message]


def _try_rules(report: Report, rules: RuleSet, domain: Domain) -> _Tried:
    runs = [Case(report, run) for run in report.runs or [Run()]]
    main = _first_to_fail(runs)
    attempts = Symptoms(runs, main, domain).attempts(rules)
    live = [attempt for attempt in attempts if attempt.rule.status == "stable"]
    standing = rank([attempt for attempt in live if attempt.rule.level != "note"])
    unexplained = _unexplained(report, live)
    stated = _one_per_cause(_stated(standing, unexplained))
    if stated and footing(stated[0]) is Footing.LOG:
        main = stated[0].case
    return _Tried(main, attempts, live, stated, _possible(standing, stated), unexplained)


def _conclude(
    tried: _Tried, meaning: Meaning | None, rules: RuleSet, domain: Domain, explain: bool
) -> Assessment:
    main, stated, attempts = tried.main, tried.stated, tried.attempts
    verdict = _verdict(main.report, stated, tried.possible)
    offers = offers_of(meaning, rules, main, domain)
    by_model = bool(meaning and meaning.by_model and (offers.answers or offers.causes))
    if by_model and not offers.answer_is_likeliest:
        verdict = "needs-info"
    described = offers.causes if verdict == "needs-info" else []
    # Loose words in a pattern are weaker evidence than the nearest examples.
    firm = [attempt for attempt in tried.possible if not _rests_on_a_word(attempt)]
    if by_model:
        ranked = [_best_shown(attempt, firm) for attempt in described] + firm
        answer_leads = offers.answer_is_likeliest
    else:
        ranked = firm + described[:1] + tried.possible + described
        outranked = tried.unexplained or firm or (described and not offers.answer_is_likeliest)
        answer_leads = bool(offers.answers) and not (stated or outranked)
    possible = _one_per_cause(ranked)[:MAX_POSSIBILITIES]

    # A poor result needs its answer's test, not a list of versions. A crash needs that list.
    crashes = bool(meaning and meaning.crashes)
    answered = answer_leads and (bool(offers.answers[0].rule.test) or not crashes)
    is_open = verdict == "needs-info" and not answered
    askers = offers.answers[:1] * (verdict == "needs-info") if answered else stated + possible
    possibilities = _worded(possible, domain)
    shown = [step.command for first in possibilities[:1] for step in first.fix]
    asked = worded_steps(_ASK_DOCTOR, without_rule(main), domain)
    doctor = (step for step in asked if step.command not in shown)
    return Assessment(
        verdict=verdict,
        report=main.report,
        environment={key: _text(main.value(name)) for key, name in domain.environment.items()},
        diagnoses=_worded(stated, domain),
        possibilities=possibilities,
        notes=_worded(_noted(tried.live, stated, possible), domain),
        previews=_worded([a for a in attempts if a.truth and a.rule.status == "preview"], domain),
        checklist=build_checklist(main, [i for a in askers for i in asked_by(a)], is_open),
        unexplained=tried.unexplained,
        trials=[_trial(a, stated, possible) for a in attempts + described] if explain else [],
        doctor=next(doctor, None) if is_open and not answer_leads else None,
        answers=[word_answer(attempt, domain) for attempt in offers.answers],
        answer_leads=answer_leads,
        nearest=list(meaning.nearest) if meaning and explain else [],
        by_model=by_model,
    )


def _best_shown(chosen: Attempt, firm: list[Attempt]) -> Attempt:
    """A rule that matched a line knows more of its cause than one that was only chosen."""
    return next((attempt for attempt in firm if attempt.rule.cause == chosen.rule.cause), chosen)


def _rests_on_a_word(attempt: Attempt) -> bool:
    return footing(attempt) is Footing.DESCRIPTION and attempt.rule.level == "possibility"


def _first_to_fail(runs: list[Case]) -> Case:
    """The run with the first logged error, else the first that shows anything of itself."""
    logged = (c for c in runs if any(e.evidence.origin != "prose" for e in c.run.errors))
    shown = (c for c in runs if c.run.facts or c.run.command)
    return next(logged, None) or next(shown, runs[0])


def _unexplained(report: Report, attempts: list[Attempt]) -> list[Message]:
    """The first error of each run that no diagnosis accounts for."""
    explained = {id(a.case.run) for a in attempts if a.certain and a.rule.on != "prose"}
    noted = {
        a.case.message.order
        for a in attempts
        if a.truth and a.case.message and a.rule.level == "note"
    }
    return [
        error
        for run in report.runs
        if id(run) not in explained
        for error in [e for e in run.errors if e.asserted and e.order not in noted][:1]
    ]


def _stated(standing: list[Attempt], unexplained: list[Message]) -> list[Attempt]:
    certain = [attempt for attempt in standing if attempt.certain]
    shown = [attempt for attempt in certain if footing(attempt) is not Footing.DESCRIPTION]
    # A described symptom is not the answer to a report whose log shows some other failure.
    return shown if shown or unexplained else certain[:1]


def _possible(standing: list[Attempt], stated: list[Attempt]) -> list[Attempt]:
    settled_runs = {id(attempt.case.run) for attempt in stated}
    settled_causes = {attempt.rule.cause for attempt in stated}
    return [
        attempt
        for attempt in standing
        if attempt.rule.cause not in settled_causes
        and not (stated and footing(attempt) is not Footing.LOG)
        and id(attempt.case.run) not in settled_runs
    ]


def _noted(live: list[Attempt], stated: list[Attempt], possible: list[Attempt]) -> list[Attempt]:
    """A note yields to an answer with its own cause, and to the diagnoses that it `follows`."""
    named = {attempt.rule.cause for attempt in stated + possible}
    diagnosed = {name for a in stated for name in (a.rule.id, a.rule.cause, ANY_EARLIER_ERROR)}
    return [
        attempt
        for attempt in live
        if attempt.truth and attempt.rule.level == "note"
        if attempt.rule.cause not in named and diagnosed.isdisjoint(attempt.rule.follows)
    ]


def _verdict(report: Report, stated: list[Attempt], possible: list[Attempt]) -> Verdict:
    if stated:
        return "diagnosed"
    if report.intent == "solved":
        return "no-failure"
    errors = any(error.asserted for run in report.runs for error in run.errors)
    # With little said and nothing asked, the picture is the report.
    words = sum(len(m.text) for run in report.runs for m in run.messages if m.kind == "sentence")
    hidden = bool(report.unread) and report.intent != "question" and words < TERSE
    failed = errors or hidden or possible or report.intent == "failure"
    return "needs-info" if failed else "no-failure"


def _one_per_cause(attempts: list[Attempt]) -> list[Attempt]:
    firsts: dict[str, Attempt] = {}
    for attempt in attempts:
        firsts.setdefault(attempt.rule.cause, attempt)
    return [best_informed(first, attempts) for first in firsts.values()]


def _worded(attempts: list[Attempt], domain: Domain) -> list[Diagnosis]:
    return [word(attempt, domain) for attempt in _one_per_cause(attempts)]


def _trial(attempt: Attempt, stated: list[Attempt], possible: list[Attempt]) -> Trial:
    if attempt.truth is False:
        outcome = "its condition is false"
    elif attempt.set_aside:
        outcome = f"set aside: {attempt.set_aside}"
    elif attempt in stated:
        outcome = "diagnosis"
    elif attempt.truth is None:
        lead = "possibility" if attempt in possible else "undecided"
        outcome = f"{lead}: lacks {', '.join(dict.fromkeys(attempt.lacking))}"
    elif attempt in possible:
        outcome = "possibility"
    elif attempt.rule.status == "preview" or attempt.rule.level == "note":
        outcome = "preview" if attempt.rule.status == "preview" else "note"
    else:
        outcome = "matches, but stronger or earlier evidence answers the report"
    read = {name: _text(value) for name, value in attempt.read.items()}
    return Trial(attempt.rule.id, outcome, next(iter(attempt.evidence()), None), read)


def _text(value: object) -> str | None:
    return None if value is None else str(value)
