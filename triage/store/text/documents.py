"""Reports and assessments as the JSON that is stored: redacted, and fit for any database."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar

import msgspec

from triage.model.assessment import Assessment, Diagnosis
from triage.model.report import Evidence, Report
from triage.rendering.redaction import redact

T = TypeVar("T")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and both databases refuse half a surrogate pair."""
    return redact(text.replace("\0", "").encode("utf-8", "replace").decode())


def redacted(value: T, kind: type[T]) -> T:
    return msgspec.convert(_redact_strings(_plain(value)), kind)


def encode(value: object) -> str:
    return msgspec.json.encode(_plain(value)).decode()


def encode_assessment(assessment: Assessment) -> str:
    """Without its report, which is stored beside it and outlives every change of rules."""
    return encode(replace(assessment, report=Report(), trials=[], nearest=[]))


def decode_report(report: str) -> Report:
    return msgspec.json.decode(report, type=Report)


def decode_assessment(assessment: str, report: str) -> Assessment:
    return replace(msgspec.json.decode(assessment, type=Assessment), report=decode_report(report))


def roles(assessment: Assessment) -> Iterator[tuple[str, Diagnosis]]:
    yield from (("diagnosis", found) for found in assessment.diagnoses)
    yield from (("possibility", found) for found in assessment.possibilities)
    yield from (("note", found) for found in assessment.notes)
    yield from (("preview", found) for found in assessment.previews)


def cited(assessment: Assessment) -> list[Evidence]:
    """The lines that the assessment rests on, and those that it could not explain."""
    lines = [line for _, found in roles(assessment) for line in found.evidence]
    return lines + [error.evidence for error in assessment.unexplained]


def _plain(value: object) -> Any:
    """Without the lines' fields: cut from its line, a secret could no longer be recognised."""
    plain = msgspec.to_builtins(value)
    if isinstance(value, Assessment | Report):
        runs = plain.get("report", plain)["runs"]
        for message in chain(plain.get("unexplained", ()), *(run["messages"] for run in runs)):
            del message["parsed"]
    return plain


def _redact_strings(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {_redact_strings(key): _redact_strings(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_redact_strings(item) for item in value]
    return value
