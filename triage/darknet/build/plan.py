"""A build, and the changes that a fix may ask of it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from triage.darknet.command.splitting import Line
from triage.model.version import Version

SWITCHES = ("GPU", "CUDNN", "CUDNN_HALF", "OPENCV", "AVX", "OPENMP", "LIBSO", "ZED_CAMERA")
ALEXEYAB = "https://github.com/AlexeyAB/darknet"
HANK = "https://codeberg.org/CCodeRun/darknet"
NEW_FOLDER = "darknet-new"
STUBS = "LIBRARY_PATH=/usr/local/cuda/lib64/stubs"
_WISHES = ("for-gpu", "stubs", "fresh", "update", "clone", "alexeyab", "install")
_TOOLS = ("nvcc", "nvcc-gcc", "gcc")


@dataclass(slots=True)
class Changes:
    """docs/rules.md lists the words that a step's `build` may hold."""

    switches: dict[str, int] = field(default_factory=dict)
    wishes: set[str] = field(default_factory=set)
    tools: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)  # For CMake alone.


def read_changes(words: list[str]) -> Changes:
    """Raises ValueError for a word that means nothing."""
    changes = Changes()
    for word in words:
        name, _, value = word.partition("=")
        if name in SWITCHES and value in ("0", "1"):
            changes.switches[name] = int(value)
        elif word in _WISHES:
            changes.wishes.add(word)
        elif name in _TOOLS and value:
            changes.tools[name] = value
        elif re.fullmatch(r"-D\w+", name):
            changes.options[name[2:]] = value
        else:
            raise ValueError(f"{word!r} is no change to a build")
    return changes


@dataclass(frozen=True, slots=True)
class Targets:
    """The GPUs to compile for."""

    # `listed` with no capability is left for the reporter to fill in. `native` is the card that
    # nvcc finds, `asked` the one that the driver names, and `default` nvcc's own choice.
    kind: Literal["listed", "native", "asked", "default", "all"]
    capabilities: tuple[Version, ...] = ()


@dataclass(frozen=True, slots=True)
class Build:
    fork: str | None
    tool: str  # As the signal `build.tool`.
    shell: str
    typed: Line | None  # The reporter's own command for that tool.
    switches: dict[str, int]  # With the changes made.
    changes: Changes
    targets: Targets | None = None  # None keeps those that the build has.
    patches: tuple[str, ...] = ()  # Commands that mend the source first.
    folder: str | None = None  # CMake's build folder, if the report shows it and `typed` does not.

    def wants(self, wish: str) -> bool:
        return wish in self.changes.wishes
