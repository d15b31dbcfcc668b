"""What a whole command tells doctor: the program, its files, and whether it trains."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from triage.darknet.command import flags
from triage.darknet.command.roles import read_command, role_of
from triage.darknet.command.splitting import Line
from triage.engine.rules.shells import Typed

_DARKNET = re.compile(r"(?i)darknet(_no_gpu)?(\.exe)?")
_PYTHON = re.compile(r"(?i)(python[\d.]*|py)(\.exe)?|.*\.py")
_BUILD_TOOLS = re.compile(r"(?i)(g?make|cmake|ninja|msbuild|catkin\w*|colcon)(\.exe)?|build\.ps1")
_ELSEWHERE = re.compile(r"(nvidia-)?docker|podman|singularity|apptainer|ssh|wsl(\.exe)?")
_SUBCOMMANDS = (*flags.FAMILIES, "detect")
_READ_THE_LISTS = ("train", "calc_anchors")


@dataclass(frozen=True, slots=True)
class GivenCommand:
    files: tuple[Path, ...] = ()
    program: Path | None = None
    action: str | None = None

    @property
    def trains(self) -> bool:
        return self.action in _READ_THE_LISTS


def builds(words: list[str]) -> bool:
    return any(_BUILD_TOOLS.fullmatch(_name(word)) for word in words[:3])


def read_given_command(words: list[str]) -> GivenCommand | None:
    """None unless it starts darknet or a Python script, on this machine."""
    if not words or builds(words) or any(_ELSEWHERE.fullmatch(_name(word)) for word in words[:2]):
        return None
    subcommand = next((at for at, word in enumerate(words) if word in _SUBCOMMANDS), None)
    named = next((at for at, word in enumerate(words) if _DARKNET.fullmatch(_name(word))), None)
    if named is not None and not Path(words[named]).is_dir():
        return _of_darknet(words[named], words[named + 1 :])
    if subcommand is not None:
        program = words[subcommand - 1] if subcommand else None
        return _of_darknet(program, words[subcommand:])
    if any(_PYTHON.fullmatch(_name(word)) for word in words):
        values = (word.partition("=")[2] if word.startswith("-") else word for word in words)
        files = {role: Path(value) for value in values if (role := role_of(value))}
        return GivenCommand(tuple(path for role, path in files.items() if role != "input"))
    return None


def _of_darknet(program: str | None, arguments: list[str]) -> GivenCommand:
    words = tuple(Typed(word, word) for word in ("darknet", *arguments))
    command = read_command(Line((), words, ()))
    placed = command.placed()
    files = [placed.get(role) for role in ("data", "cfg", "weights")] + [command.named("names")]
    return GivenCommand(
        tuple(Path(file) for file in files if file),
        Path(shutil.which(program) or program) if program else None,
        command.action or command.guessed_action,
    )


def _name(word: str) -> str:
    return PureWindowsPath(word).name
