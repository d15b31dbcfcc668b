"""A training set-up as it stands in a draft, so that each edit builds on those before it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from triage.darknet.findings.in_project import Use
from triage.darknet.network.cfgs import Cfg, data_files, split_cfgs
from triage.darknet.network.options import integer
from triage.doctor.project import data_file, labels
from triage.doctor.project.arguments import Role
from triage.doctor.project.class_votes import Decision, Votes, decide
from triage.doctor.project.text_files import decode
from triage.doctor.project.weights import classes_trained_for
from triage.edits.draft import Draft
from triage.edits.text_lines import Lines, as_text
from triage.model.report import Fact
from triage.parsing.cfg import CfgFile, read_cfg

T = TypeVar("T")
LISTS = ("train", "valid")


def until_edited(read: Callable[["SetUp"], T]) -> Callable[["SetUp"], T]:
    """Remembers a result until the draft takes another edit."""

    def remembered(set_up: "SetUp") -> T:
        edits, value = set_up.memory.get(read, (-1, None))
        if edits != len(set_up.draft.edits):
            set_up.memory[read] = _, value = len(set_up.draft.edits), read(set_up)
        result: T = value
        return result

    return remembered


@dataclass
class SetUp:
    files: dict[Role, Path]
    use: Use
    fork: str | None
    opencv: bool | None
    draft: Draft = field(default_factory=Draft)
    memory: dict[object, tuple[int, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.label_path = cache(lambda image: labels.label_path(image, self.fork))

    def given(self, role: Role) -> str | None:
        return str(self.files[role]) if role in self.files else None

    def lines(self, path: str | None) -> Lines | None:
        """None if it is absent, or not in a form whose lines can be edited."""
        content = self.draft.read(path) if path else None
        return None if content is None or b"\0" in content else Lines(content)

    def read_settings(self, role: Role) -> CfgFile:
        path = self.given(role)
        content = self.draft.read(path) if path else None
        if not (path and content) or b"\0" in content:
            return CfgFile()
        return read_cfg(path, as_text(content).removeprefix("\ufeff"))

    @until_edited
    def cfg(self) -> Cfg | None:
        return next(iter(split_cfgs(self.read_settings("cfg").sections, self.fork)), None)

    @until_edited
    def settings(self) -> dict[str, Fact]:
        return next((data.options for data in data_files(self.read_settings("data").sections)), {})

    @until_edited
    def root(self) -> str:
        """The folder that darknet runs in."""
        data = self.files.get("data")
        return str(data_file.working_folder(data, self.settings())) if data else "."

    def at(self, path: str) -> str:
        root = self.root()
        return path if root == "." else os.path.join(root, path)

    def named(self, key: str) -> str | None:
        """The path of the file that the .data file names."""
        given = self.given("names") if key == "names" else None
        return given or (self.at(self.settings()[key].value) if key in self.settings() else None)

    def entries(self, key: str) -> list[str]:
        """The lines of that file that are not blank."""
        path = self.named(key)
        text, _ = decode(self.draft.read(path) or b"") if path else ("", None)
        return [line for line in text.replace("\r", "\n").split("\n") if line.strip()]

    @property
    def trains(self) -> bool:
        return self.use != "detect" and "train" in self.settings()

    @property
    def detects_boxes(self) -> bool:
        cfg = self.cfg()
        return bool(cfg.heads) if cfg and cfg.net else "labels" not in self.settings()

    @until_edited
    def images(self) -> list[str]:
        """Those that are listed, and should have labels."""
        keys = LISTS if self.trains and self.detects_boxes else ()
        return list(dict.fromkeys(image for key in keys for image in self.entries(key)))

    @until_edited
    def labels(self) -> dict[str, tuple[str, bytes]]:
        """Each label file that darknet would find, with its image and its content."""
        paths = ((self.label_path(image), image) for image in self.images())
        read = ((self.at(path), image) for path, image in paths if path)
        return {
            path: (image, content)
            for path, image in read
            if (content := self.draft.read(path)) is not None
        }

    @until_edited
    def label_ids(self) -> frozenset[int]:
        lines = (line for _, content in self.labels().values() for line in content.splitlines())
        words = {word for line in lines for word in line.split(None, 1)[:1]}
        return labels.class_ids(map(as_text, words))

    @until_edited
    def votes(self) -> Votes:
        data = data_files(self.read_settings("data").sections)
        weights = self.files.get("weights")
        return Votes(
            cfg=self.cfg(),
            data=max(integer(data[0], "classes"), 0) if data else None,
            names=len(self.entries("names")),
            label_ids=self.label_ids(),
            weights=classes_trained_for(weights, self.cfg()),
            detect=self.use == "detect",
        )

    def classes(self) -> Decision | None:
        return decide(self.votes()) if self.detects_boxes else None
