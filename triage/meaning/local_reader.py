"""Reads a post by its nearest examples, and decides what is likely enough to offer."""

import threading
from dataclasses import dataclass

import numpy as np

from triage.engine.rules.rule_set import RuleSet
from triage.meaning.post_text import text_of
from triage.meaning.sentence_model import sentence_model
from triage.meaning.training_set import BACKGROUND, FAILURE, NO_REPORT, classifier_for
from triage.model.meaning import Meaning, NearExample
from triage.model.report import Intent, Report
from triage.prose.cues import is_a_request, names_a_crash, names_a_poor_result

_loading = threading.Lock()
EXAMPLES_SHOWN = 5
_CUE = 0.3  # What a word such as "crash" adds to the evidence of a failure.
_UNCLEAR = 0.3  # So far below its cut-off, a post is still not taken for a question.
_AGAINST_VAGUE = 0.3  # "It fails" is a little like every cause, and tells of none.
_RUNNER_UP = 0.5  # The share of the best score that a second or third needs.


@dataclass(frozen=True, slots=True)
class CutOffs:
    answer: float
    cause: float
    failure: float


# `python benchmarks/cut_offs.py` fits them; docs/answers.md says how.
WITH_MODEL = CutOffs(answer=0.26, cause=0.08, failure=-0.2)
BY_WORDS = CutOffs(answer=0.37, cause=0.09, failure=-0.07)


@dataclass(frozen=True, slots=True)
class Scores:
    answers: dict[str, float]  # Best first, as are the causes.
    causes: dict[str, float]
    lead: float  # The best answer's score, less half that of the best that is no answer.
    vague: float  # The score of failures that no cause covers.
    failing: float
    crashes: bool
    is_report: bool
    nearest: tuple[NearExample, ...]


def read_meaning(report: Report, rules: RuleSet) -> Meaning:
    scores, cut_offs = score(report, rules), WITH_MODEL if sentence_model() else BY_WORDS
    if is_a_request(report.title):
        return Meaning("unstated", nearest=scores.nearest)
    answers = _best(scores.answers) if scores.lead >= cut_offs.answer else {}
    least = max(cut_offs.cause, _AGAINST_VAGUE * scores.vague)
    causes = {name: value for name, value in scores.causes.items() if value >= least}
    offered = answers | _best(causes)
    likely = sorted(offered, key=offered.__getitem__, reverse=True)
    return Meaning(_intent(scores, cut_offs), tuple(likely), scores.crashes, scores.nearest)


def score(report: Report, rules: RuleSet) -> Scores:
    with _loading:  # Or two threads would both download and learn.
        model = sentence_model()
        classifier = classifier_for(rules, model)
    post = text_of(report)
    likeness = classifier.likeness([post.title, post.whole, *post.sentences], model)
    each, overall = classifier.scores(likeness), (likeness[0] + 2 * likeness[1]) / 3
    # The title, the whole, and the best sentence, for a post that comes to its point late.
    weighed = (2 * each[0] + 4 * each[1] + each[1:].max(axis=0)) / 7
    values = zip(classifier.names, weighed.tolist(), strict=True)
    ranked = dict(sorted(values, key=lambda pair: -pair[1]))
    del ranked[BACKGROUND]
    is_answer = {rule.id: rule.is_answer for rule in rules.by_meaning}
    answers = {name: value for name, value in ranked.items() if is_answer.get(name)}
    others = {name: value for name, value in ranked.items() if name not in answers}
    failing, crashes = classifier.failing(likeness), names_a_crash(post.reported)
    has_cue = crashes or names_a_poor_result(post.reported)
    return Scores(
        answers=answers,
        causes={name: value for name, value in others.items() if name in is_answer},
        lead=max(answers.values(), default=0) - max(others.values()) / 2,
        vague=ranked[FAILURE],
        # One sentence may tell of a failure, among many that do not.
        failing=float(0.75 * failing[1] + 0.25 * failing[1:].max()) + _CUE * has_cue,
        crashes=crashes,
        is_report=bool(post.whole) and (crashes or next(iter(ranked)) != NO_REPORT),
        nearest=tuple(
            NearExample(round(float(overall[at]), 2), *classifier.examples[at])
            for at in np.argsort(-overall)[:EXAMPLES_SHOWN]
        ),
    )


def _intent(scores: Scores, cut_offs: CutOffs) -> Intent:
    if not scores.is_report or 0 < cut_offs.failure - scores.failing < _UNCLEAR:
        return "unstated"
    return "failure" if scores.failing >= cut_offs.failure else "question"


def _best(scores: dict[str, float]) -> dict[str, float]:
    floor = max(scores.values(), default=0) * _RUNNER_UP
    return {name: value for name, value in list(scores.items())[:3] if value >= floor}
