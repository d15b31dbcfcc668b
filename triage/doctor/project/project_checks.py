"""Follows a .data file to everything that it names, and checks the files against each other."""

import os
from pathlib import Path

from triage.darknet.findings.in_project import (
    BackupFolderUnusable,
    CfgClassesOutvoted,
    DataKeyMissing,
    FontImagesMissing,
    ListEmpty,
    ListIsNoList,
    MosaicWithoutOpencv,
    NamedFileMissing,
    NamesBlankLine,
    NamesCount,
    TrainingWithBatchOne,
    Use,
    ValidListMissing,
)
from triage.darknet.network import options
from triage.darknet.network.checks.locating import listed
from triage.darknet.network.options import integer
from triage.doctor.examination import Examination, Tally, counted, probed
from triage.doctor.machine.library_paths import is_file, is_folder
from triage.doctor.project.arguments import Role
from triage.doctor.project.class_votes import Votes, decide
from triage.doctor.project.data_file import as_written, plain_path
from triage.doctor.project.dataset import Dataset, Entry, Progress
from triage.doctor.project.given_files import GivenFiles
from triage.doctor.project.text_files import MAX_LIST_BYTES, MAX_SETTINGS_BYTES, lines_of
from triage.doctor.project.weights import classes_trained_for, examine_weights
from triage.model.report import Section

DEFAULT_BACKUP = "/backup/"
_FIRST_LETTER = "data/labels/32_0.png"


class Project:
    def __init__(self, examination: Examination, files: dict[Role, Path], use: Use) -> None:
        self._examination, self._asked_for = examination, use
        given = GivenFiles(examination, files, use == "detect")
        self._files, self._fork, self._texts = given.paths, given.fork, given.texts
        self._cfg, self._data, self._settings = given.cfg, given.data, given.settings
        self._root = given.root
        self._absent = Tally()
        self._absent_paths: list[str] = []

    def examine(
        self, progress: Progress = lambda done, total: None, most_images: int | None = None
    ) -> None:
        training = self._asked_for != "detect" and "train" in self._settings
        use: Use = "train" if training else self._asked_for
        self._check_keys()
        names = self._check_names()
        ids = self._check_lists(progress, most_images) if training else frozenset()
        if training:
            self._check_backup()
        if weights := self._files.get("weights"):
            examine_weights(self._examination, weights, self._cfg, use)
        self._weigh_classes(names, ids)
        self._check_what_the_program_needs(use)
        if self._absent_paths:
            self._absent.record(self._examination, NamedFileMissing(self._absent_paths[0]))
        self._texts.record(self._examination)
        parts = {
            "the cfg": "cfg" in self._files,
            "the .data file": "data" in self._files,
            "the images and labels": training or use == "detect",
        }
        self._examination.unopened += [part for part, opened in parts.items() if not opened]

    @property
    def _classes_owner(self) -> Section | None:
        """Darknet goes by the cfg. If that has no readable number, the fault is the cfg's."""
        owners = [*(self._cfg.heads[-1:] if self._cfg else ()), self._data]
        return next((each for each in owners if each and integer(each, "classes") > 0), None)

    @property
    def _classes(self) -> int | None:
        owner = self._classes_owner
        return integer(owner, "classes") if owner else None

    @property
    def _is_detector(self) -> bool:
        if self._cfg and self._cfg.net:
            return bool(self._cfg.heads) or any(s.name == "detection" for s in self._cfg.sections)
        return "labels" not in self._settings

    def _check_keys(self) -> None:
        if not self._data:
            return
        detector = self._is_detector
        wanted = {"train": self._asked_for == "train", "names": detector, "classes": detector}
        for key, needed in wanted.items():
            if needed and key not in self._settings and key not in self._files:
                shown = probed(self._files["data"], f"has no {key}= line")
                self._examination.find(DataKeyMissing(key), shown)

    def _weigh_classes(self, names: int | None, ids: frozenset[int]) -> None:
        in_data = integer(self._data, "classes") if self._data else None
        trained = classes_trained_for(self._files.get("weights"), self._cfg)
        votes = Votes(self._cfg, in_data, names, ids, trained, self._asked_for == "detect")
        decision = decide(votes) if in_data or names else None
        if self._cfg and decision and not decision.doubt and votes.heads - {decision.classes}:
            wrong = [h for h in self._cfg.heads if integer(h, "classes") != decision.classes]
            found = CfgClassesOutvoted(decision.classes, listed([*sorted(votes.heads)]))
            self._examination.find(found, *(options.lines(head, "classes")[0] for head in wrong))

    def _check_what_the_program_needs(self, use: Use) -> None:
        net = self._cfg.net if self._cfg and self._is_detector else None
        lacks_opencv = self._examination.fact("built_with_opencv") == "0"
        if net and use == "train" and needs_opencv(net, self._fork) and lacks_opencv:
            self._examination.find(MosaicWithoutOpencv(), *options.lines(net, "mosaic"))
        if net and self._fork == "pjreddie" and not is_file(self._root / _FIRST_LETTER):
            self._examination.find(FontImagesMissing(use), probed(_FIRST_LETTER, "no such file"))

    def _read_named(
        self, key: str, limit: int = MAX_SETTINGS_BYTES
    ) -> tuple[Path, list[str]] | None:
        if not (setting := self._settings.get(key)):
            return None
        path = self._root / setting.value
        other_kind = "folder" if is_folder(path) else "json" if path.suffix == ".json" else None
        if other_kind and key in ("train", "valid"):
            self._examination.find(ListIsNoList(key, setting.value, other_kind), setting.evidence)
            return None
        if is_file(path):
            return path, lines_of(self._texts.read(path, limit))
        written = plain_path(as_written(setting))
        spaced = written != setting.value and is_file(self._root / written)
        if key == "valid" and not spaced:
            self._examination.unopened.append("the validation images")
            self._examination.find(ValidListMissing(path=setting.value), setting.evidence)
            return None
        kind = "spaces" if spaced else "names" if key == "labels" else key
        self._absent.add(kind, setting.evidence)
        self._absent_paths.append(setting.value)
        return None

    def _check_names(self) -> int | None:
        """Gives their number."""
        if given := self._files.get("names"):
            named: tuple[Path, list[str]] | None = given, lines_of(self._texts.read(given))
        else:
            named = self._read_named("names" if "names" in self._settings else "labels")
        if named is None:
            return None
        path, lines = named
        blank = [number for number, line in enumerate(lines, 1) if not line.strip()]
        count = len(lines) - len(blank)
        shown = probed(path, counted(count, "name"))
        self._examination.saw("Names", f"{path}, {shown.text}")
        # A classifier may list more names than it has classes, as the stock ImageNet files do.
        enough = "labels" in self._settings and count > (self._classes or 0)
        if self._classes is not None and count != self._classes and not enough:
            owner = self._classes_owner
            setting = options.lines(owner, "classes") if owner else []
            found = NamesCount(str(path), names=count, classes=self._classes)
            self._examination.find(found, shown, *setting)
        elif blank:
            evidence = (probed(path, "(a blank line)", number) for number in blank)
            self._examination.find(
                NamesBlankLine(file=str(path), at_end=blank[0] > count), *evidence
            )
        return count

    def _check_lists(self, progress: Progress, most_images: int | None) -> frozenset[int]:
        """Gives the class ids that the labels use."""
        entries: list[Entry] = []
        for key, topic in (("train", "Training list"), ("valid", "Validation list")):
            if named := self._read_named(key, MAX_LIST_BYTES):
                path, lines = named
                count = sum(bool(line.strip()) for line in lines)
                self._examination.saw(topic, f"{path}, {counted(count, 'image')}")
                if count:
                    entries += [Entry(path, *numbered) for numbered in enumerate(lines, 1)]
                else:
                    self._examination.find(ListEmpty(list=str(path)), self._settings[key].evidence)
        if not entries:
            return frozenset()
        opencv = self._fork == "hank" or self._examination.fact("built_with_opencv") == "1"
        dataset = Dataset(
            self._root, self._fork, opencv, self._classes, self._is_detector, most_images
        )
        ids = dataset.examine(self._examination, entries, progress)
        net = self._cfg.net if self._cfg and self._is_detector else None
        if net and integer(net, "batch", 1) == 1:
            self._examination.find(TrainingWithBatchOne(), *options.lines(net, "batch"))
        return ids

    def _check_backup(self) -> None:
        setting = self._settings.get("backup")
        folder = self._root / (setting.value if setting else DEFAULT_BACKUP)
        exists = is_folder(folder)
        state = "writable" if os.access(folder, os.W_OK) else "read-only"
        self._examination.saw("Backup folder", f"{folder}, {state if exists else 'missing'}")
        if exists and state == "writable":
            return
        if setting is None:
            fault, shown = "unset", probed(self._files["data"], "has no backup= line")
        else:
            spaced = plain_path(as_written(setting)) != setting.value
            fault = state if exists else "spaces" if spaced else "missing"
            shown = setting.evidence
        self._examination.find(BackupFolderUnusable(folder=str(folder), fault=fault), shown)


def needs_opencv(net: Section, fork: str | None) -> bool:
    """pjreddie's fork skips the line."""
    return fork == "alexeyab" and integer(net, "mosaic") != 0
