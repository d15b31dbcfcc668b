"""Reads a pasted report of `triage doctor` back into the facts and findings that it was made of."""

import json
from typing import cast, get_args

from triage.model.report import Evidence, Fact, FactName, Finding, Origin, Section
from triage.parsing.reader_registry import reads
from triage.parsing.readers.cfg_settings import MAX_SECTIONS
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement, to_integer

MAX_FINDINGS = 60
MAX_EVIDENCE = 8
MAX_VALUES = 100
_FILE, _OPEN = "doctor file", "doctor statement"


@reads("doctor_heading")
def doctor_heading(reading: Reading, statement: Statement) -> None:
    """A later report replaces the findings of an earlier one, which may have been mended."""
    release = _text(statement, "text")
    reading.report.findings.clear()
    reading.report.facts["doctor"] = Fact(release, _evidence("triage doctor", 0, release))


@reads("doctor_saw")
def doctor_saw(reading: Reading, statement: Statement) -> None:
    evidence = _evidence(_text(statement, "topic"), 0, _text(statement, "text"))
    reading.scratch.pop(_OPEN, None)
    for name, value in _pairs(statement):
        if name in get_args(FactName) and value:
            reading.report.facts[cast(FactName, name)] = Fact(value, evidence)


@reads("doctor_found")
def doctor_found(reading: Reading, statement: Statement) -> None:
    reading.scratch.pop(_OPEN, None)
    if len(reading.report.findings) < MAX_FINDINGS:
        count = statement.integer("number") or 1
        reading.report.findings.append(Finding(_text(statement, "check"), [], {}, count))
        reading.scratch[_OPEN] = "finding"
        doctor_more(reading, statement)


@reads("doctor_at")
def doctor_at(reading: Reading, statement: Statement) -> None:
    findings, line = reading.report.findings, statement.integer("number") or 0
    if reading.scratch.get(_OPEN) == "finding" and findings:
        evidence = _evidence(_text(statement, "source"), line, _text(statement, "text"))
        findings[-1].evidence = [*findings[-1].evidence, evidence][:MAX_EVIDENCE]


@reads("doctor_file")
def doctor_file(reading: Reading, statement: Statement) -> None:
    source = reading.scratch[_FILE] = _text(statement, "source")
    reading.report.sections[:] = [s for s in reading.report.sections if s.evidence.source != source]
    reading.last_setting = None
    reading.scratch.pop(_OPEN, None)


@reads("doctor_section")
def doctor_section(reading: Reading, statement: Statement) -> None:
    reading.scratch.pop(_OPEN, None)
    if _FILE in reading.scratch and len(reading.report.sections) < MAX_SECTIONS:
        name, line = _text(statement, "name"), statement.integer("number") or 0
        evidence = _evidence(reading.scratch[_FILE], line, f"[{name}]" if name else "")
        reading.report.sections.append(Section(name, evidence, whole_file=True))
        reading.last_setting, reading.scratch[_OPEN] = None, "section"
        doctor_more(reading, statement)


@reads("doctor_more")
def doctor_more(reading: Reading, statement: Statement) -> None:
    report, continued = reading.report, reading.scratch.get(_OPEN)
    if continued == "finding" and report.findings and len(report.findings[-1].values) < MAX_VALUES:
        report.findings[-1].values.update(_pairs(statement))
    elif continued == "section" and len(report.sections[-1].options) < MAX_VALUES:
        for place, (key, value) in zip(statement.every("place"), _pairs(statement), strict=False):
            line = to_integer(place.removesuffix(":")) or 0
            evidence = _evidence(reading.scratch[_FILE], line, f"{key}={value}")
            report.sections[-1].options[key] = Fact(value, evidence)


def _evidence(source: str, line: int, text: str) -> Evidence:
    origin: Origin = "log" if line else "probe"
    return Evidence(source, line or None, text, origin)


def _pairs(statement: Statement) -> list[tuple[str, str]]:
    pairs = zip(statement.every("key"), statement.every("text_value"), strict=True)
    return [(key.removesuffix("="), _unquoted(value)) for key, value in pairs]


def _text(statement: Statement, field: str) -> str:
    return _unquoted(statement.every(field)[0])


def _unquoted(string: str) -> str:
    try:
        text = str(json.loads(string))
    except ValueError:
        text = string[1:-1]  # Rendered Markdown halves the backslashes.
    return "".join(char if char.isprintable() else " " for char in text)
