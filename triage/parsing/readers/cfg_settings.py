"""A cfg or .data file in a report: whole, or in lines pasted among other text."""

import re

from triage.darknet.network.layer_shapes import HEADS
from triage.model.passage import Passage
from triage.model.report import Fact, Section
from triage.parsing.cfg import read_if_whole
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

MAX_SECTIONS = 2000
_NEARBY = 40  # Characters: a pasted log may be one endless line.
_CFG_TEXT = re.compile(r"\s*($|[#;\[]|\w+\s*=)")
_COMMENT_SIGN = re.compile(r"[#;]\s{0,2}$")
_ELIDED, _ORDER = "cfg elided", "cfg order"


def read_whole_cfg(reading: Reading, passage: Passage) -> bool:
    """A cfg given as a file is read as `triage doctor` reads it. False for any other passage."""
    if (read := read_if_whole(passage)) is None:
        return False
    if len(reading.report.sections) + len(read.sections) > MAX_SECTIONS:
        reading.hit_cap("cfg sections")
    else:
        reading.report.sections += read.sections
        reading.report.findings += read.findings
    reading.last_setting = None
    return True


@reads("section", "other_section")
def section(reading: Reading, statement: Statement) -> None:
    """A section that is only named, as in "before each [yolo] layer", opens nothing."""
    name, line, end = statement.any_form("name") or "", statement.line, statement.match.end
    after = line[end : end + _NEARBY]
    alone = not line[: statement.match.start].strip() or _shares_line(reading, statement)
    if _commented_out(statement) or not _CFG_TEXT.match(after) or not (alone or after.strip()):
        return
    interrupted = _interrupted(reading, statement)
    if statement.name == "other_section" and interrupted:
        return  # Brackets head many things besides layers.
    _open_section(reading, name, statement, interrupted)
    _remember(reading, statement)


@reads("option", "path_option")
def option(reading: Reading, statement: Statement) -> None:
    key = (statement.any_form("key") or "").lower()
    value = statement.get("value") or statement.get("value_path")
    if _commented_out(statement):
        return
    sections, interrupted = reading.report.sections, _interrupted(reading, statement)
    if interrupted or not _belongs(key, statement, sections[-1]):
        _open_section(reading, "", statement, interrupted)
    _remember(reading, statement)
    options = sections[-1].options
    if key in options and options[key].value != value:
        # Rendered Markdown loses the # that tells which of the two is meant.
        del options[key]
    elif value and len(sections) < MAX_SECTIONS:
        options[key] = Fact(value, statement.evidence())


@reads("elision")
def elision(reading: Reading, statement: Statement) -> None:
    reading.scratch[_ELIDED] = statement.text


def _belongs(key: str, statement: Statement, section: Section) -> bool:
    """A .data file may follow a cfg with nothing between them."""
    if not section.name:
        return key not in section.options
    if key == "classes":
        has_classes = section.name in (*HEADS, "detection", "contrastive", "iseg")
        return has_classes and key not in section.options
    return statement.name == "option"


def _interrupted(reading: Reading, statement: Statement) -> bool:
    """Something that is no part of a cfg stands between the last setting and this one."""
    last = reading.last_setting
    if last is None or last.source != statement.source or _ELIDED in reading.scratch:
        return True
    if _shares_line(reading, statement):
        between = statement.line[last.match.end : statement.match.start]
        return not (_CFG_TEXT.match(between) or between.strip() in (",", "and"))
    kept = reading.open.last_message
    other_text = reading.scratch[_ORDER] != str(reading.order)
    return other_text and not (kept and _CFG_TEXT.match(kept.text))


def _shares_line(reading: Reading, statement: Statement) -> bool:
    last = reading.last_setting
    return last is not None and (last.source, last.number) == (statement.source, statement.number)


def _remember(reading: Reading, statement: Statement) -> None:
    reading.last_setting = statement
    reading.scratch[_ORDER] = str(reading.order)
    reading.scratch.pop(_ELIDED, None)


def _open_section(reading: Reading, name: str, statement: Statement, after_gap: bool) -> None:
    sections = reading.report.sections
    if len(sections) < MAX_SECTIONS:
        after_gap = after_gap or not sections[-1].name
        sections.append(Section(name, statement.evidence(), after_gap=after_gap))
    else:
        reading.hit_cap("cfg sections")


def _commented_out(statement: Statement) -> bool:
    line, start = statement.line, statement.match.start
    comment_line = len(line) < 2 * _NEARBY and line.lstrip().startswith("#") and "[" not in line
    return comment_line or _COMMENT_SIGN.search(line[max(start - 3, 0) : start]) is not None
