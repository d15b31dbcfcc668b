"""Reads the cfg and the .data file that doctor was given, as their writer meant them."""

from pathlib import Path

from triage.darknet.findings.in_project import (
    DataHasColons,
    DataOfUltralytics,
    DataValueMisread,
    GivenFileMissing,
    PathsStartElsewhere,
)
from triage.darknet.network.cfgs import Cfg, data_files, split_cfgs
from triage.darknet.network.options import integer
from triage.doctor.examination import Examination, counted, probed
from triage.doctor.machine.library_paths import is_file
from triage.doctor.project import data_file
from triage.doctor.project.arguments import Role
from triage.doctor.project.text_files import TextFiles
from triage.errors import InputError
from triage.model.report import Fact, Section
from triage.parsing.cfg import read_cfg


class GivenFiles:
    def __init__(self, examination: Examination, paths: dict[Role, Path], detect: bool) -> None:
        self._examination, self._detect = examination, detect
        self.paths = {role: path for role, path in paths.items() if self._exists(role, path)}
        self.texts = TextFiles()
        self.fork = fork_of(examination)
        self.cfg = self._read_cfg() if "cfg" in self.paths else None
        self.data = self._read_data(self.paths["data"]) if "data" in self.paths else None
        self.settings = self._plain_settings()
        self.root = self._working_folder() if self.data else Path()

    def _exists(self, role: Role, path: Path) -> bool:
        if exists := is_file(path):
            self._examination.opened.append(str(path))
        else:
            self._examination.find(GivenFileMissing(str(path), role), probed(path, "no such file"))
        return exists

    def _read_sections(self, path: Path, text: str) -> list[Section]:
        read = read_cfg(str(path), text)
        self._examination.report.findings += read.findings
        if self._detect:
            for section in data_files(read.sections):
                section.options.pop("train", None)  # Its presence is what shows training to rules.
        self._examination.report.sections += read.sections
        return read.sections

    def _read_cfg(self) -> Cfg | None:
        path = self.paths["cfg"]
        sections = self._read_sections(path, self.texts.read(path))
        cfg = next(iter(split_cfgs(sections, self.fork)), None)
        if sections and not cfg:
            raise InputError(f"{path}: this is a .data file, not a cfg")
        self._examination.saw("cfg", ", ".join([str(path), *_outline(cfg)]))
        return cfg

    def _read_data(self, path: Path) -> Section | None:
        text = self.texts.read(path)
        self._examination.saw("Data file", str(path))
        if data_file.is_for_ultralytics(text):
            self._examination.find(DataOfUltralytics(str(path)), probed(path, "lists its names"))
            return None
        meant = data_file.with_equal_signs(text)
        pairs = enumerate(zip(text.split("\n"), meant.split("\n"), strict=True), 1)
        if colons := [probed(path, line, number) for number, (line, new) in pairs if line != new]:
            self._examination.find(DataHasColons(str(path)), *colons)
        sections = self._read_sections(path, meant)
        data = next(iter(data_files(sections)), None)
        if sections and not data:
            raise InputError(f"{path}: this is a cfg, not a .data file")
        if not data:
            raise InputError(f"{path}: has no settings, such as classes=")
        return data

    def _plain_settings(self) -> dict[str, Fact]:
        """Each path as it was meant, so that what it names is checked too."""
        settings = dict(self.data.options) if self.data else {}
        misread = []
        for key in data_file.PATH_KEYS:
            written = data_file.as_written(settings[key]) if key in settings else ""
            if (plain := data_file.plain_path(written)) != written:
                settings[key] = Fact(plain.replace(" ", ""), settings[key].evidence)
                misread.append(settings[key])
        if misread:
            first = data_file.as_written(misread[0])[0]
            found = DataValueMisread(quote=first in "\"'“‘" or None, home=first == "~" or None)
            self._examination.find(found, *(setting.evidence for setting in misread))
        return settings

    def _working_folder(self) -> Path:
        folder = data_file.working_folder(self.paths["data"], self.settings)
        if folder != Path():
            shown = probed(self.paths["data"], f"its relative paths start from {folder}")
            self._examination.find(PathsStartElsewhere(folder=str(folder)), shown)
        return folder


def fork_of(examination: Examination) -> str | None:
    return (examination.fact("program") or "").partition("darknet-")[2] or None


def _outline(cfg: Cfg | None) -> list[str]:
    if cfg is None or cfg.net is None:
        return []
    keys = ("width", "height", "batch", "subdivisions")
    settings = [f"{key}={integer(cfg.net, key)}" for key in keys if key in cfg.net.options]
    settings += [f"classes={integer(head, 'classes', 20)}" for head in cfg.heads[-1:]]
    return [counted(len(cfg.sections), "layer"), " ".join(settings)]
