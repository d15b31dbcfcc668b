"""The GPU and the versions that people state in their own words. A log or a tool outranks them."""

import re
from collections.abc import Callable

from triage.model.report import Evidence, Fact, FactName, Message, Report
from triage.patterns.keywords import Guarded
from triage.prose.other_setups import without_other_setups

# What people put between a name and its version: "CUDA: 10.1", "cuDNN version is v7.6".
_GAP = r"(?:[\s:=(,_*@-]|version|ver\b\.?|toolkit|release|is\b|v(?=\.?\s?\d)\.?){0,8}"
_END = r"(?![\d\ufffd]|\s?[gm]i?b?\b|\.\ufffd)"
_CUDNN_ARCHIVE = r"-\d+\.\d-[a-z]+[\w.-]*?-v"
_OPENCV_LIBRARY = r"libopencv_\w+\.so\.(?=\d\.\d+\.\d)"
_STATED: dict[FactName, str] = {
    "cuda_runtime": rf"(?<!for )cuda{_GAP}((?:[6-9]|1\d)(?:\.\d(?:\.\d+)?)?)",
    "cudnn": rf"cu?[dn]nn?(?:{_CUDNN_ARCHIVE}|{_GAP})([5-9](?:\.\d+){{0,3}})",
    "opencv": rf"(?:open ?cv{_GAP}|{_OPENCV_LIBRARY})([2-5]\.\d+(?:\.\d+)?)",
    "driver": rf"(?:driver|nvidia){_GAP}([3-6]\d\d(?:\.\d+){{0,2}})",
    "compute_capability": rf"(?:compute[ _-]?capability|cc\b)(?:{_GAP}|\s+of\s+)(\d\d?\.\d)",
    "cmake": rf"cmake{_GAP}([234]\.\d+(?:\.\d+)?)",
}
_PATTERNS = {name: Guarded(rf"(?<![a-z]){pattern}{_END}") for name, pattern in _STATED.items()}
_COMPILER = Guarded(
    rf"(?<![a-z])(gcc|g\+\+|clang|visual studio|msvs|msvc|vs){_GAP}(\d+(?:\.\d+)*){_END}"
)
_COMPILER_NAMES = {"g++": "gcc", "visual studio": "msvc", "msvs": "msvc", "vs": "msvc"}
_SPECIFICATION = re.compile(r"\W*(cuda|cudnn|gpu|opencv|driver)( version)? ?[:=] ?(?![01]\b)", re.I)
_MEMORY = re.compile(r"(?<![\d.])(\d{1,2}) ?gb?\b(?! (?:of )?(?:system |cpu )?ram)")
# A requirement, a comment in a Makefile or a compiler's command line states nothing about them.
_NOT_THEIRS = re.compile(
    r"^\s*(#|(gcc|g\+\+|nvcc) -)|or (higher|later|newer)|>=|\brequire[sd]\b|https?://\S+$"
)


def read_stated_facts(report: Report, find_gpu: Callable[[str], str | None]) -> None:
    messages = [message for run in report.runs for message in run.messages]
    unparsed = [m for m in messages if m.kind == "error" or not m.source]
    lines = [(m, without_other_setups(m).lower()) for m in sorted(unparsed, key=_doubt)]
    lines = [(message, text) for message, text in lines if not _NOT_THEIRS.search(text)]
    own_words = [(message, text) for message, text in lines if message.kind != "error"]

    for name, pattern in _PATTERNS.items():
        if name != "cuda_runtime" or "cuda_toolkit" not in report.facts:
            _learn_version(
                report, name, pattern, lines if name in ("cuda_runtime", "opencv") else own_words
            )
    _learn(report, "compiler", _compiler, own_words)
    _learn(
        report,
        "gpu",
        find_gpu,
        [(message, without_other_setups(message)) for message, _ in own_words],
    )
    if (gpu := report.facts.get("gpu")) and gpu.evidence.origin == "prose":
        beside = [(m, text) for m, text in own_words if m.evidence.line == gpu.evidence.line]
        _learn(report, "gpu_memory", _memory, beside)


def _doubt(message: Message) -> int:
    """ "CUDA: 11.0" on a line of its own is surest; a version in an error's path is least sure."""
    if message.kind == "error":
        return 3
    if _SPECIFICATION.match(message.text):
        return 0
    return 2 if message.kind != "sentence" and re.search(r"\w[/\\]\w", message.text) else 1


def _learn(
    report: Report,
    name: FactName,
    find: Callable[[str], str | None],
    lines: list[tuple[Message, str]],
) -> None:
    if name in report.facts:
        return
    for message, text in lines:
        if value := find(text):
            report.facts[name] = Fact(value, _as_prose(message.evidence))
            return


def _learn_version(
    report: Report, name: FactName, pattern: Guarded, lines: list[tuple[Message, str]]
) -> None:
    """The first version stated, or a fuller form of it: "CUDA 10" in the title, 10.1 below."""
    if name in report.facts:
        return
    for message, text in lines:
        for version in (found[1] for found in pattern.find_all(text)):
            known = report.facts.get(name)
            if known is None or version.startswith(known.value + "."):
                report.facts[name] = Fact(version, _as_prose(message.evidence))
    known = report.facts.get(name)
    if known and name == "cuda_runtime" and known.value == "8":
        report.facts[name] = Fact("8.0", known.evidence)  # There was no other CUDA 8.


def _compiler(text: str) -> str | None:
    found = _COMPILER.search(text)
    return f"{_COMPILER_NAMES.get(found[1], found[1])} {found[2]}" if found else None


def _memory(text: str) -> str | None:
    sizes = _MEMORY.findall(text)
    return (
        str(int(sizes[0]) * 1024)
        if len(sizes) == 1 and "ram" not in text.replace("vram", "")
        else None
    )


def _as_prose(evidence: Evidence) -> Evidence:
    origin = evidence.origin if evidence.origin == "image" else "prose"
    return Evidence(evidence.source, evidence.line, evidence.text, origin)
