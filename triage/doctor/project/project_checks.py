"""Follows a .data file to everything that it names, and checks the files against each other."""

import os
from pathlib import Path

from triage.darknet.findings.in_project import (
    BackupFolderUnusable,
    ListEmpty,
    NamedFileMissing,
    NamesBlankLine,
    NamesCount,
    PathsStartElsewhere,
    TrainingWithBatchOne,
    Use,
    ValidListMissing,
)
from triage.darknet.network import options
from triage.darknet.network.cfgs import Cfg, data_files, split_cfgs
from triage.darknet.network.options import integer
from triage.doctor.examination import Examination, Tally, counted, probed
from triage.doctor.machine.library_paths import is_file, is_folder
from triage.doctor.project.arguments import Role
from triage.doctor.project.dataset import Dataset, Entry, Progress
from triage.doctor.project.text_files import MAX_LIST_BYTES, MAX_SETTINGS_BYTES, TextFiles, lines_of
from triage.doctor.project.weights import examine_weights
from triage.errors import InputError
from triage.model.report import Fact, Section
from triage.parsing.cfg import read_cfg

DEFAULT_BACKUP = "/backup/"


class Project:
    def __init__(self, examination: Examination, files: dict[Role, Path], detect: bool) -> None:
        self._examination, self._files, self._detect = examination, files, detect
        self._fork = (examination.fact("program") or "").partition("darknet-")[2] or None
        self._texts, self._absent = TextFiles(), Tally()
        self._absent_paths: list[str] = []
        self._cfg = self._read_cfg()
        self._data = self._read_data()
        self._root = self._working_folder()

    def examine(self, progress: Progress) -> None:
        training = not self._detect and "train" in self._settings
        self._check_names()
        if training:
            self._check_lists(progress)
            self._check_backup()
        if weights := self._files.get("weights"):
            use: Use = "train" if training else "detect" if self._detect else "either"
            examine_weights(self._examination, weights, self._cfg, use)
        if self._absent_paths:
            self._absent.record(self._examination, NamedFileMissing(self._absent_paths[0]))
        self._texts.record(self._examination)

    @property
    def _settings(self) -> dict[str, Fact]:
        return self._data.options if self._data else {}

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

    def _read_sections(self, role: Role) -> list[Section]:
        if role not in self._files:
            return []
        read = read_cfg(str(self._files[role]), self._texts.read(self._files[role]))
        self._examination.report.findings += read.findings
        if self._detect:
            for section in data_files(read.sections):
                section.options.pop("train", None)  # Its presence is what shows training to rules.
        self._examination.report.sections += read.sections
        return read.sections

    def _read_cfg(self) -> Cfg | None:
        sections = self._read_sections("cfg")
        cfg = next(iter(split_cfgs(sections, self._fork)), None)
        if sections and not cfg:
            raise InputError(f"{self._files['cfg']}: this is a .data file, not a cfg")
        if "cfg" in self._files:
            self._examination.saw("cfg", ", ".join([str(self._files["cfg"]), *_outline(cfg)]))
        return cfg

    def _read_data(self) -> Section | None:
        sections = self._read_sections("data")
        data = next(iter(data_files(sections)), None)
        if sections and not data:
            raise InputError(f"{self._files['data']}: this is a cfg, not a .data file")
        if "data" in self._files:
            if not data:
                raise InputError(f"{self._files['data']}: holds no settings, such as classes=")
            self._examination.saw("Data file", str(self._files["data"]))
        return data

    def _working_folder(self) -> Path:
        """Darknet takes relative paths from the folder that it runs in, which may not be ours."""
        named = [self._settings.get(key) for key in ("train", "valid", "names", "labels")]
        paths = [path for fact in named if fact and not (path := Path(fact.value)).is_absolute()]
        if not paths:
            return Path()
        data = self._files["data"]
        folders = [Path(), *Path(os.path.abspath(data)).parents]  # noqa: PTH100 (keeps links)
        folder = max(folders, key=lambda each: sum(is_file(each / path) for path in paths))
        if folder != Path():
            shown = probed(data, f"its relative paths start from {folder}")
            self._examination.find(PathsStartElsewhere(folder=str(folder)), shown)
        return folder

    def _read_named(
        self, key: str, limit: int = MAX_SETTINGS_BYTES
    ) -> tuple[Path, list[str]] | None:
        if not (setting := self._settings.get(key)):
            return None
        path = self._root / setting.value
        if is_file(path):
            return path, lines_of(self._texts.read(path, limit))
        as_written = setting.evidence.text.partition("=")[2].strip()
        spaced = as_written != setting.value and is_file(self._root / as_written)
        if key == "valid" and not spaced:
            self._examination.find(ValidListMissing(path=setting.value), setting.evidence)
            return None
        kind = "spaces" if spaced else "names" if key == "labels" else key
        self._absent.add(kind, setting.evidence)
        self._absent_paths.append(setting.value)
        return None

    def _check_names(self) -> None:
        if given := self._files.get("names"):
            named: tuple[Path, list[str]] | None = given, lines_of(self._texts.read(given))
        else:
            named = self._read_named("names" if "names" in self._settings else "labels")
        if named is None:
            return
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

    def _check_lists(self, progress: Progress) -> None:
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
            return
        opencv = self._fork == "hank" or self._examination.fact("built_with_opencv") == "1"
        dataset = Dataset(self._root, self._fork, opencv, self._classes, self._is_detector)
        dataset.examine(self._examination, entries, progress)
        net = self._cfg.net if self._cfg and self._is_detector else None
        if net and integer(net, "batch", 1) == 1:
            self._examination.find(TrainingWithBatchOne(), *options.lines(net, "batch"))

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
            spaced = setting.evidence.text.partition("=")[2].strip() != setting.value
            fault = state if exists else "spaces" if spaced else "missing"
            shown = setting.evidence
        self._examination.find(BackupFolderUnusable(folder=str(folder), fault=fault), shown)


def _outline(cfg: Cfg | None) -> list[str]:
    if cfg is None or cfg.net is None:
        return []
    keys = ("width", "height", "batch", "subdivisions")
    settings = [f"{key}={integer(cfg.net, key)}" for key in keys if key in cfg.net.options]
    settings += [f"classes={integer(head, 'classes', 20)}" for head in cfg.heads[-1:]]
    return [counted(len(cfg.sections), "layer"), " ".join(settings)]
