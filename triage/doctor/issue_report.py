"""The redacted report for an issue, which the bot reads back through grammars/doctor.lark."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from triage.darknet.released import released_values
from triage.doctor.examination import Examination, all_clear
from triage.engine.attempt import MAX_EVIDENCE
from triage.model.assessment import Assessment
from triage.model.report import Finding, Report, Section
from triage.rendering.redaction import redact

# The scanner takes neither a much longer word nor a much longer statement.
MAX_STRING = 240
MAX_LINE = 600
MAX_SETTINGS = 45_000  # Characters: GitHub takes 65,536 in a post, and the log needs room too.
_KEY = re.compile(r"[A-Za-z_][\w.-]{0,40}", re.ASCII)
_MARKUP = re.compile(r"[`&<*]")


def render_report(examination: Examination, assessment: Assessment) -> str:
    report = examination.report
    lines = [f"doctor version {_quoted(examination.fact('doctor'))}"]
    titles = [diagnosis.title for diagnosis in assessment.diagnoses] or [
        all_clear(examination).rstrip(".")
    ]
    lines += [f"doctor says {_quoted(title)}" for title in titles]
    lines += _observations(examination)
    lines += [line for finding in report.findings for line in _finding(finding)]
    text = _fenced(lines)
    if settings := _settings(report):
        text += f"\n<details><summary>Settings</summary>\n\n{settings}\n</details>\n"
    return text


def _observations(examination: Examination) -> Iterator[str]:
    facts: dict[tuple[str, str], list[str]] = {seen: [] for seen in examination.checked}
    for name, fact in examination.report.facts.items():
        if name != "doctor":
            seen = fact.evidence.source, fact.evidence.text
            facts.setdefault(seen, []).append(f"{name}={_quoted(fact.value)}")
    for (topic, text), pairs in facts.items():
        yield " ".join([f"doctor saw {_quoted(topic)} {_quoted(text)}", *pairs])


def _finding(finding: Finding) -> Iterator[str]:
    pairs = (f"{name}={_quoted(value)}" for name, value in released_values(finding).items())
    yield from _wrapped(f"doctor found {_quoted(finding.check)} {finding.count}", pairs)
    for evidence in finding.evidence[:MAX_EVIDENCE]:
        place = f"{_quoted(evidence.source)} {evidence.line or 0}"
        yield f"  doctor at {place} {_quoted(evidence.text)}"


def _settings(report: Report) -> str:
    lines = []
    for source, sections in groupby(report.sections, lambda section: section.evidence.source):
        lines.append(f"doctor file {_quoted(source)}")
        lines += [line for section in sections for line in _section(section)]
    return _fenced(lines) if 0 < sum(map(len, lines)) <= MAX_SETTINGS else ""


def _section(section: Section) -> Iterator[str]:
    settings = (
        f"{fact.evidence.line}:{key}={_quoted(fact.value)}"
        for key, fact in section.options.items()
        if _KEY.fullmatch(key)
    )
    return _wrapped(f"doctor section {section.evidence.line} {_quoted(section.name)}", settings)


def _wrapped(line: str, pairs: Iterable[str]) -> Iterator[str]:
    for pair in pairs:
        if len(line) + len(pair) > MAX_LINE:
            yield line
            line = "  doctor more"
        line += f" {pair}"
    yield line


def _fenced(lines: Iterable[str]) -> str:
    return "\n".join(["```text", *lines, "```", ""])


def _quoted(value: object) -> str:
    text = _without_home(redact(str(value)))[:MAX_STRING]
    text = "".join(char if char.isprintable() else " " for char in text)
    while len(quoted := _json_string(text)) > MAX_STRING:
        text = text[:-1]
    return quoted


def _json_string(text: str) -> str:
    """Also escapes what Markdown, or the cleaning of a paste, would take for markup."""
    escaped = (char if char.isalnum() else json.dumps(char)[1:-1] for char in text)
    return '"' + _MARKUP.sub(lambda mark: f"\\u{ord(mark[0]):04x}", "".join(escaped)) + '"'


def _without_home(text: str) -> str:
    """Here, unlike in a post, the home folder is known even if it is in an unusual place."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home may raise)
    if len(home.parts) < 3:
        return text
    return re.sub(rf"{re.escape(str(home))}(?![\w.-])", lambda _: str(home.parent / "user"), text)
