"""Reads a whole .cfg or .data file as darknet does."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from lark import Lark, UnexpectedInput
from msgspec.structs import replace

from triage.darknet.findings.found import InCfg
from triage.darknet.findings.in_cfg import (
    CfgBadLine,
    CfgDuplicateKey,
    CfgNoNet,
    CfgNoSections,
    CfgWebPage,
)
from triage.darknet.network.cfgs import DATA_KEYS
from triage.darknet.network.layer_shapes import shape_layers
from triage.darknet.network.options import kind_of
from triage.errors import InputError
from triage.model.passage import Passage
from triage.model.report import Evidence, Fact, Finding, Section

MAX_LINES = 20_000
MAX_QUOTED = 300
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|\?xml)|\s*\{\"payload\"", re.IGNORECASE)
_OPENS_AS_CFG = re.compile(r"(?:[ \t]*+(?:[#;].*+)?\n)*+\s*+\[(net|network|conv\w*)\]")
_OTHER_LINE = re.compile(r"^[ \t]*+(?![#;]|\[\w+\]|\w+[ \t]*=|$)(.+)", re.MULTILINE)
_SLIP = re.compile(r"\[?[a-z_]+([ :]+[\d.,]+)?\]?\s*")  # Such as "filters 255" or "[yolo".
_SPACE = re.compile(r"[ \t\r]+")


@dataclass(slots=True)
class CfgFile:
    sections: list[Section] = field(default_factory=list)  # A .data file has one, named "".
    findings: list[Finding] = field(default_factory=list)  # Lines that darknet would misread.

    def note(self, found: InCfg, evidence: list[Evidence]) -> None:
        if earlier := next((f for f in self.findings if f.check == found.check()), None):
            earlier.count += 1
        else:
            where = f"line {evidence[-1].line} of {evidence[-1].source}"
            self.findings.append(replace(found, where=where).at(*evidence))


def read_cfg(name: str, text: str, first_line: int = 1) -> CfgFile:
    read = CfgFile()
    lines = text.removeprefix("\ufeff").split("\n")
    if _WEB_PAGE.match(text.removeprefix("\ufeff")):
        number = next(number for number, line in enumerate(lines, 1) if line.strip())
        read.note(CfgWebPage(), [_evidence(name, number, lines[number - 1])])
        return read
    if len(lines) > MAX_LINES:
        raise InputError(f"{name}: a cfg or .data file may have at most {MAX_LINES:,} lines")
    for number, line in enumerate(lines, first_line):
        if bare := _SPACE.sub("", line):
            _read_line(read, bare, _evidence(name, number, line))
    _check_outline(read, name)
    return read


def read_if_whole(passage: Passage) -> CfgFile | None:
    """The cfg, if the passage opens its source and is one with nothing said or left out."""
    # A comment on a file's first line is taken for a title.
    opens_source = passage.line <= (2 if passage.kind == "mixed" else 1)
    text = passage.text
    if passage.kind == "image" or not opens_source or not _OPENS_AS_CFG.match(text):
        return None
    others = _OTHER_LINE.findall(text)
    if len(others) > text.count("\n[") // 10 or not all(map(_SLIP.fullmatch, others)):
        return None
    if text.count("\n") >= MAX_LINES:
        return None
    read = read_cfg(passage.source, text, passage.line)
    kinds = [kind_of(section) for section in read.sections]
    has_its_net = kinds[:1] == ["net"] and kinds.count("net") == 1
    whole = _is_no_digest(read.sections) if has_its_net else _lacks_only_net(read.sections)
    return read if whole else None


def _is_no_digest(sections: list[Section]) -> bool:
    """People also list just the sections and lines that they changed."""
    convolutions = [section for section in sections if kind_of(section) == "convolutional"]
    sized = sum("size" in section.options for section in convolutions)
    return len(sections) > 4 and 2 * sized >= len(convolutions)


def _lacks_only_net(sections: list[Section]) -> bool:
    """Were layers missing as well, the routes would no longer meet."""
    layers = shape_layers(sections, (416, 416, 3))
    joined = any(layer.kind == "route" and len(layer.sources) > 1 for layer in layers)
    return joined and len(layers) > 20 and all(layer.output for layer in layers)


def _read_line(read: CfgFile, line: str, evidence: Evidence) -> None:
    match _tokens(line):
        case None:
            read.note(CfgBadLine(), [evidence])
        case [header]:
            # A header with anything after it is, to darknet, a layer type that it does not know.
            name = header[1:-1] if header.endswith("]") and header != "[]" else header
            read.sections.append(Section(name[:MAX_QUOTED], evidence, whole_file=True))
        case [key, value]:
            if not read.sections:
                read.sections.append(Section("", evidence, whole_file=True))
            options = read.sections[-1].options
            if key in options:
                read.note(CfgDuplicateKey(key=key), [options[key].evidence, evidence])
            else:
                options[key] = Fact(value, evidence)


def _check_outline(read: CfgFile, name: str) -> None:
    first = read.sections[0] if read.sections else None
    if first and not first.name and len(read.sections) > 1:
        read.note(CfgNoNet(), [read.sections.pop(0).evidence])
    elif first and first.name not in ("", "net", "network"):
        read.note(CfgNoNet(), [first.evidence])
    elif not first or not (first.name or first.options.keys() & {*DATA_KEYS, "classes"}):
        read.findings.clear()
        read.sections.clear()
        read.note(CfgNoSections(), [first.evidence if first else _evidence(name, 1, "")])


def _evidence(name: str, number: int, line: str) -> Evidence:
    return Evidence(name, number, line.strip()[:MAX_QUOTED], "log")


@lru_cache(maxsize=1024)
def _tokens(line: str) -> tuple[str, ...] | None:
    """A header, a key and its value, or nothing for a comment; None if it is none of these."""
    try:
        return tuple(map(str, _parser().parse(line).children))
    except UnexpectedInput:
        return None


@cache
def _parser() -> Lark:
    grammar = files("triage.grammars").joinpath("cfg.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start="line")
