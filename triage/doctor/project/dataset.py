"""Checks every image of the training and validation lists, and its label file."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from triage.darknet.findings.found import Found
from triage.darknet.findings.in_project import ImageNotLoadable, LabelFileMissing, LabelInvalid
from triage.doctor.examination import Examination, Tally, counted, probed
from triage.doctor.project import labels
from triage.doctor.project.images import OTHER_NAME, image_fault
from triage.doctor.project.text_files import DESCRIPTIONS, decode
from triage.model.report import Evidence

Progress = Callable[[int, int], None]  # Images done, and images in all.

# Threads only get in each other's way on a local disk, but on a network drive each file waits.
THREADS = 16
SLOW_SECONDS_PER_IMAGE = 0.002
BATCH = 50


@dataclass(frozen=True, slots=True)
class Entry:
    list_file: Path
    line: int
    text: str

    def evidence(self, remark: str) -> Evidence:
        return probed(self.list_file, f"{self.text[-140:]} ({remark})".lstrip(), self.line)


@dataclass(slots=True)
class Outcome:
    faults: list[tuple[type[Found], str, Evidence]] = field(default_factory=list)  # With its kind.
    label_files: int = 0
    boxes: int = 0
    ids: set[str] = field(default_factory=set)  # The first word of each line.


@dataclass(frozen=True, slots=True)
class Dataset:
    root: Path  # The folder that darknet runs in.
    fork: str | None
    with_opencv: bool
    classes: int | None
    labelled: bool  # A classifier has no label files.
    most_images: int | None = None  # Of a larger set, a sample of this size is read.

    def examine(
        self, examination: Examination, entries: list[Entry], progress: Progress
    ) -> frozenset[int]:
        """Gives the class ids that the labels use."""
        firsts = {entry.text: entry for entry in reversed(entries)}
        unique = [e for e in entries if firsts[e.text] is e or not e.text.strip()]
        if self.most_images and len(unique) > self.most_images:
            unique, examination.sampled = unique[:: len(unique) // self.most_images + 1], True
        tallies: dict[type[Found], Tally] = defaultdict(Tally)
        ids: set[str] = set()
        label_files = boxes = 0
        for outcome in self._outcomes(unique, progress):
            label_files, boxes = label_files + outcome.label_files, boxes + outcome.boxes
            ids |= outcome.ids
            for check, kind, evidence in outcome.faults:
                tallies[check].add(kind, evidence)
        if label_files and not boxes:
            tallies[LabelInvalid].add(
                "no_boxes", probed(unique[0].list_file, "every label file is empty")
            )

        images = sum(bool(entry.text.strip()) for entry in unique)
        seen = [counted(images, "image"), counted(label_files, "label file"), counted(boxes, "box")]
        examination.saw("Data set", ", ".join(seen if self.labelled else seen[:1]))
        faulty = (line for lines in tallies[ImageNotLoadable].kinds.values() for line in lines)
        lists = list(dict.fromkeys(line.source for line in faulty))
        tallies[ImageNotLoadable].record(examination, ImageNotLoadable(images, lists))
        tallies[LabelFileMissing].record(examination, LabelFileMissing(total=images))
        last_id = None if self.classes is None else self.classes - 1
        tallies[LabelInvalid].record(examination, LabelInvalid(last_id=last_id))
        return labels.class_ids(ids)

    def _outcomes(self, entries: list[Entry], progress: Progress) -> Iterator[Outcome]:
        batches = [entries[at : at + BATCH] for at in range(0, len(entries), BATCH)]
        started = time.monotonic()
        first = self._check(batches[0])
        slow = time.monotonic() - started > BATCH * SLOW_SECONDS_PER_IMAGE
        pool = ThreadPoolExecutor(THREADS)
        try:
            others = (pool.map if slow else map)(self._check, batches[1:])
            for number, outcome in enumerate(chain([first], others), 1):
                progress(min(number * BATCH, len(entries)), len(entries))
                yield outcome
        finally:
            pool.shutdown(cancel_futures=True)

    def _check(self, entries: list[Entry]) -> Outcome:
        outcome = Outcome()
        for entry in entries:
            if not entry.text.strip():
                outcome.faults.append((ImageNotLoadable, "blank", entry.evidence("a blank line")))
                continue
            kind, remark = image_fault(self._at(entry.text), self.with_opencv) or (None, "")
            if kind == "missing" and self._exists(entry.text.strip().strip("\"'")):
                kind, remark = "padded", "spaces or quotes around the path"
            elif kind == "missing" and self._exists(entry.text.replace("\\", "/")):
                kind, remark = "backslashes", "a backslash is no separator here"
            elif kind == "unreadable" and OTHER_NAME.search(entry.text):
                kind, remark = "no_image", "not an image"
            if kind:
                outcome.faults.append((ImageNotLoadable, kind, entry.evidence(remark)))
            if self.labelled and kind in (None, "format"):
                self._check_label(entry, outcome)
        return outcome

    def _check_label(self, entry: Entry, outcome: Outcome) -> None:
        path = labels.label_path(entry.text, self.fork)
        if path is None:
            remark = "no label name follows from this ending"
            outcome.faults.append((LabelFileMissing, "ending", entry.evidence(remark)))
            return
        try:
            if not self._exists(path):
                outcome.faults.append((LabelFileMissing, *self._absent_label(entry, path)))
                return
            with open(self._at(path), "rb", buffering=0) as file:  # noqa: PTH123
                text, saved_as = decode(file.read())
        except OSError as error:
            outcome.faults.append(
                (LabelFileMissing, "unreadable", probed(path, error.strerror or ""))
            )
            return
        outcome.label_files += 1
        if saved_as:
            outcome.faults.append(
                (LabelInvalid, "encoding", probed(path, DESCRIPTIONS[saved_as], 1))
            )
        for number, line, kind in labels.read_boxes(text, self.classes):
            outcome.boxes += 1
            outcome.ids.add(line.split(None, 1)[0])
            if kind:
                outcome.faults.append((LabelInvalid, kind, probed(path, line, number)))
            if kind in labels.UNREADABLE:
                break

    def _absent_label(self, entry: Entry, path: str) -> tuple[str, Evidence]:
        others = {
            "elsewhere": next(filter(self._exists, labels.other_places(entry.text)), None),
            "voc": next(filter(self._exists, labels.voc_places(entry.text)), None),
            "coco": _coco_file(os.path.dirname(os.path.abspath(self._at(entry.text)))),  # noqa: PTH100, PTH120
        }
        kind = next((kind for kind, other in others.items() if other), "missing")
        remark = f"no {path}" + (f", only {others[kind]}" if kind in others else "")
        return kind, probed(entry.list_file, remark, entry.line)

    # Plain strings: building a Path for each file would double the time.
    def _at(self, path: str) -> str:
        return os.path.join(self.root, path)  # noqa: PTH118

    def _exists(self, path: str) -> bool:
        return os.path.isfile(self._at(path))  # noqa: PTH113


@lru_cache(maxsize=64)
def _coco_file(folder: str) -> Path | None:
    """Roboflow puts it among the images, and COCO itself in a folder beside or above theirs."""
    places = ("", "../", "../annotations/", "../../annotations/")
    with suppress(OSError):
        for path in (
            path for place in places for path in islice(Path(folder, place).glob("*.json"), 5)
        ):
            with path.open("rb") as file:
                if re.search(rb'"(annotations|images|categories)"\s*:\s*\[', file.read(65536)):
                    return Path(os.path.normpath(path))
    return None
