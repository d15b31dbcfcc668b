"""Whether a run did its job. This reads darknet's output itself, and never asks triage."""

import hashlib
import re
from pathlib import Path

from benchmarks.replay.project import IMAGES, ITERATIONS
from benchmarks.replay.table import Mistake
from benchmarks.replay.terminal import Result

_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\x1b\][^\x07]*\x07")
_COMPLAINT = re.compile(
    r"Cannot load image|Can't open label|Wrong annotation|Unexpected end|not recognized"
    r"|Couldn't find activation|isn't equal to classes|Config file error|Failed to infer"
    r"|Couldn't open file"
)
_ITERATION = re.compile(r"(?m)^\s*(\d+): (?:loss=)?\S+, (?:avg loss=)?([^\s,]+)")
_OBJECTS = re.compile(r"IOU: 0\.0*[1-9]\d*\)?, .*count: [1-9]|Darknet V\d")
_BOX = re.compile(r"(?m)(?:^|\(b?'|\bc=)box\b.{0,12}?\d\d")
# pjreddie's darknet exits while a thread still loads images, and now and then crashes at that.
_CRASH_AT_EXIT = re.compile(r"_final\.weights\n[^\n]*Segmentation fault[^\n]*\n?\Z")
_PRECISION = re.compile(r"mAP@[\d.]+\) ?= ?(?:[\d.]+, or )?([\d.]+) ?%")


def succeeded(mistake: Mistake, result: Result) -> bool:
    text = _CODES.sub("", result.output)
    if _COMPLAINT.search(text) or not re.search(mistake.prints, text):
        return False
    stopped_by_us = mistake.prints and result.status is None
    if result.status != 0 and not (stopped_by_us or _CRASH_AT_EXIT.search(text)):
        return False
    if mistake.goal == "trains":
        done = _ITERATION.findall(text)
        finite = bool(done) and re.fullmatch(r"\d{1,4}\.\d+", done[-1][1]) is not None
        return finite and len(done) >= ITERATIONS - 1 and _OBJECTS.search(text) is not None
    if mistake.goal == "measures":
        return any(float(percent) > 20 for percent in _PRECISION.findall(text))
    # Broken weights find boxes everywhere.
    few = len(_BOX.findall(text)) <= 2 * max(text.count("Predicted in"), 1)
    return mistake.goal == "prints" or (few and _BOX.search(text) is not None)


def labels_are_right(folder: Path, original: Path) -> bool:
    """Each image that is listed has the box that was drawn on it, wherever its label now lies."""
    listed = re.search(r"(?m)^train *[=:] *(.*)", (folder / "data/obj.data").read_text())
    try:
        lines = (folder / listed[1].replace(" ", "")).read_text().split() if listed else []
        images = [Path(line) for line in lines]
        for image in images:
            own = folder / image.with_suffix(".txt")
            drawn = (original / "data/obj" / own.name).read_text().split()
            pairs = zip(own.read_text().split(), drawn, strict=True)
            if any(abs(float(found) - float(wanted)) > 0.02 for found, wanted in pairs):
                return False
    except (OSError, ValueError):
        return False
    return len(images) >= IMAGES - 1


def contents(folder: Path) -> dict[Path, bytes]:
    """A digest of each of the reporter's own images, labels, lists and cfgs."""
    return {path: _digest(path) for name in ("data", "cfg") for path in _small_files(folder / name)}


def lost_something(before: dict[Path, bytes], folder: Path) -> bool:
    """A file's earlier content is nowhere to be found, not even as a copy."""
    kept = set(map(_digest, _small_files(folder)))
    return any(digest not in kept and not _grew(path, digest) for path, digest in before.items())


def _small_files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size < 100_000]


def _digest(path: Path) -> bytes:
    return hashlib.sha1(path.read_bytes()).digest()


def _grew(path: Path, digest: bytes) -> bool:
    data = path.read_bytes() if path.is_file() else b""
    return any(hashlib.sha1(data[:end]).digest() == digest for end in range(min(len(data), 5000)))
