"""Checks a weights file by its header and its size; it holds no description of its network."""

import math
import re
import struct
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from triage.darknet.findings.in_project import (
    Use,
    WeightsAreText,
    WeightsHoldNan,
    WeightsNotDarknet,
    WeightsOfFirstLayers,
    WeightsPastMaxBatches,
    WeightsWrongSize,
)
from triage.darknet.network.cfgs import Cfg, weight_counts
from triage.darknet.network.checks.heads import boxes_of, feeds_of
from triage.darknet.network.options import integer, lines
from triage.doctor.examination import Examination, counted, probed
from triage.errors import InputError
from triage.model.report import Evidence, Fact, Section

FLOAT = 4
SAMPLE_BYTES = 4096
_VERSION = struct.Struct("<iii")  # Major, minor, revision. The count of images seen follows.
_TEXT = re.compile(rb"(\xef\xbb\xbf)?[\t\n\r -~]{9}")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a PyTorch model",
    b"\x1f\x8b": "a gzip archive",
    b"\x89HDF": "a Keras model",
    b"\x80\x02": "a PyTorch model",
}


@dataclass(frozen=True, slots=True)
class Weights:
    path: Path
    size: int
    head: bytes
    tail: bytes

    @property
    def header_size(self) -> int:
        major, minor, _ = _VERSION.unpack_from(self.head)
        return _VERSION.size + (8 if major * 10 + minor >= 2 else 4)

    @property
    def seen(self) -> int:
        return int.from_bytes(self.head[_VERSION.size : self.header_size], "little")

    @property
    def floats(self) -> float:
        return (self.size - self.header_size) / FLOAT

    def evidence(self, text: str) -> Evidence:
        return probed(self.path, text)


def examine_weights(examination: Examination, path: Path, cfg: Cfg | None, use: Use) -> None:
    weights = _read(path)
    size = counted(weights.size, "byte")
    if _TEXT.match(weights.head):
        examination.saw("Weights", f"{path}, {size} of text")
        opening = " ".join(weights.head.decode(errors="replace").split())[:80]
        examination.find(WeightsAreText(file=str(path), size=size), weights.evidence(opening))
        return
    if kind := _other_kind(weights):
        examination.saw("Weights", f"{path}, {size}, {kind}")
        examination.find(WeightsNotDarknet(file=str(path), kind=kind), weights.evidence(size))
        return
    examination.saw("Weights", f"{path}, {size}, trained on {counted(weights.seen, 'image')}")
    if _holds_nan(weights):
        examination.find(WeightsHoldNan(file=str(path)), weights.evidence("holds NaN or infinity"))
    if cfg and cfg.net:
        _check_size(examination, weights, cfg, use)
        _check_progress(examination, weights, cfg.net, use)


def classes_trained_for(path: Path | None, cfg: Cfg | None) -> int | None:
    """If it is a whole model of this cfg's kind. Raises InputError."""
    counts = _counts(cfg) if path and cfg and cfg.heads else None
    if not (path and cfg and counts):
        return None
    weights = _read(path)
    is_darknets = not _TEXT.match(weights.head) and not _other_kind(weights)
    return _classes_made_for(cfg, weights.floats - sum(counts)) if is_darknets else None


def _check_progress(examination: Examination, weights: Weights, net: Section, use: Use) -> None:
    batch, limit = integer(net, "batch", 1), integer(net, "max_batches")
    if use == "detect" or batch <= 1:  # A cfg with batch=1 is set up for detection.
        return
    iteration = weights.seen // (batch * max(integer(net, "time_steps", 1), 1))
    if iteration >= limit > 0:
        shown = weights.evidence(f"{weights.seen:,} images seen, which is iteration {iteration}")
        found = WeightsPastMaxBatches(str(weights.path), iteration, limit, use)
        examination.find(found, shown, *lines(net, "max_batches"))


def _read(path: Path) -> Weights:
    try:
        with path.open("rb") as file:
            head, size = file.read(SAMPLE_BYTES), file.seek(0, 2)
            file.seek(max(size - size % FLOAT - SAMPLE_BYTES, 0))
            return Weights(path, size, head, file.read(SAMPLE_BYTES))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _other_kind(weights: Weights) -> str | None:
    for magic, kind in _OTHER_FORMATS.items():
        if weights.head.startswith(magic):
            return kind
    if weights.size <= _VERSION.size + 8:
        return "too short to hold any weights" if weights.size else "empty"
    major, minor, _ = _VERSION.unpack_from(weights.head)
    # The first files had no version, and began with the learning rate and momentum as floats.
    rate, momentum = struct.unpack_from("<ff", weights.head)
    known = (0 <= major < 10 and 0 <= minor < 10) or (1e-9 < rate < 1 and 0.1 < momentum < 1)
    return None if known else "in some other format"


def _holds_nan(weights: Weights) -> bool:
    """A loss that diverges spreads to every layer, so the file's two ends show it."""
    sample = weights.head[weights.header_size :]
    if weights.size > 2 * SAMPLE_BYTES:
        sample += weights.tail
    values = struct.iter_unpack("<f", sample[: len(sample) - len(sample) % FLOAT])
    return not all(math.isfinite(value) for (value,) in values)


def _check_size(examination: Examination, weights: Weights, cfg: Cfg, use: Use) -> None:
    counts = _counts(cfg)
    if counts is None or weights.floats == sum(counts):
        return
    ends = list(accumulate(counts))
    needed = ends[-1] * FLOAT + weights.header_size
    shown = weights.evidence(f"{weights.size:,} bytes, where the cfg takes {needed:,}")
    values = str(weights.path), weights.size, needed
    if weights.floats in ends:
        layers = ends.index(int(weights.floats)) + 1
        examination.find(WeightsOfFirstLayers(*values, layers, len(ends), use), shown)
    else:
        classes = _classes_made_for(cfg, weights.floats - ends[-1])
        shorter = weights.size < needed
        examination.find(WeightsWrongSize(*values, classes, shorter), shown)


def _counts(cfg: Cfg) -> list[int] | None:
    return weight_counts([cfg.net, *cfg.sections], cfg.fork) if cfg.net else None


def _classes_made_for(cfg: Cfg, surplus: float) -> int | None:
    """Each further class adds the same number of weights, so the surplus may reveal how many."""
    sections = list(cfg.sections)
    for at, (layer, head) in enumerate(pairwise(cfg.sections)):
        if head in cfg.heads and (filters := layer.options.get("filters")):
            more = Fact(str(integer(layer, "filters") + (boxes_of(head) or 0)), filters.evidence)
            sections[at] = replace(layer, options=layer.options | {"filters": more})
    larger = _counts(Cfg(cfg.net, cfg.fork, sections))
    per_class = sum(larger or ()) - sum(_counts(cfg) or ())
    if per_class <= 0 or surplus % per_class:
        return None
    built_for = [feed.suited_classes for feed in feeds_of(cfg)]
    own = built_for[-1] if built_for else None
    classes = (own or integer(cfg.heads[-1], "classes", 20)) + int(surplus // per_class)
    return classes if classes > 0 else None
