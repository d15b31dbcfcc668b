"""Scores a set of rules on labelled reports. Only the first diagnosis or answer counts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec

from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError
from triage.intake.source import Source
from triage.maintenance.checking import read_text
from triage.model.assessment import Assessment
from triage.pipeline import assess_sources

MAX_LABELS_BYTES = 50_000_000
_ANSWER_FOR_VERDICT = {"no-failure": "none", "needs-info": "unknown"}
_LOWER_IS_BETTER = ("false_alarms", "ignored_failures")


class Label(msgspec.Struct):
    file: Annotated[str, msgspec.Meta(pattern=r"^[^\0]+\Z")]
    cause: str | None = None  # Or `none` (nothing failed), or `unknown` (the text does not show).
    also: list[str] = []
    topic: str | None = None  # Or `none`: no answer fits.
    also_topics: list[str] = []


@dataclass(slots=True)
class Evaluation:
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)  # Hits and total.
    misses: list[str] = field(default_factory=list)


def evaluate(folder: Path, rules: RuleSet, second_reader: Reader | None = None) -> Evaluation:
    result = Evaluation()
    for label in read_labels(folder):
        source = Source.from_path(folder / label.file)
        assessment = assess_sources([source], rules, second_reader=second_reader)
        measures = dict(_of_cause(label, assessment)) | dict(_of_topic(label, assessment))
        if assessment.by_model:
            measures["model_precision"] = _leads_with_the_right_one(label, assessment)
        for measure, hit in measures.items():
            hits, total = result.counts.get(measure, (0, 0))
            result.counts[measure] = (hits + hit, total + 1)
        if any(hit == (measure in _LOWER_IS_BETTER) for measure, hit in measures.items()):
            wanted = " and ".join(filter(None, (label.cause, label.topic)))
            got = [_answer(assessment), *(answer.topic for answer in assessment.answers[:1])]
            result.misses.append(f"{label.file}: wanted {wanted}, got {' and '.join(got)}")
    return result


def read_labels(folder: Path) -> list[Label]:
    path, labels = folder / "labels.jsonl", []
    for number, line in enumerate(read_text(path, MAX_LABELS_BYTES).split("\n"), 1):
        try:
            labels += [msgspec.json.decode(line, type=Label)] if line.strip() else []
        except msgspec.MsgspecError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not (labels := [label for label in labels if label.cause or label.topic]):
        raise InputError(f"{path} gives no file a cause or a topic")
    return labels


def _answer(assessment: Assessment) -> str:
    if assessment.diagnoses:
        return assessment.diagnoses[0].cause
    return _ANSWER_FOR_VERDICT[assessment.verdict]


def _leads_with_the_right_one(label: Label, assessment: Assessment) -> bool:
    leading = assessment.advice if assessment.answer_leads else assessment.possibilities[0].cause
    return leading in (label.cause, *label.also, label.topic, *label.also_topics)


def _of_topic(label: Label, assessment: Assessment) -> Iterator[tuple[str, bool]]:
    right = [answer.topic in (label.topic, *label.also_topics) for answer in assessment.answers]
    if label.topic not in (None, "none"):
        yield "answered", any(right[:1])
        yield "answer_listed", any(right)
    if label.topic and right:
        yield "answer_precision", right[0]


def _of_cause(label: Label, assessment: Assessment) -> Iterator[tuple[str, bool]]:
    if not label.cause:
        return
    accepted, answer = {label.cause, *label.also}, _answer(assessment)
    if label.cause in ("none", "unknown"):
        yield "false_alarms", bool(assessment.diagnoses) and answer not in accepted
    else:
        yield "found", bool(assessment.diagnoses) and answer in accepted
    if assessment.diagnoses:
        yield "precision", answer in accepted
    if accepted == {"unknown"}:
        yield "asks_when_unknown", answer == "unknown" and bool(assessment.missing)
    if accepted == {"none"}:
        yield "quiet_when_fine", answer == "none"
    if "none" not in accepted and not str(label.cause).endswith("-is-normal"):
        yield "ignored_failures", answer == "none"
