"""Tells the files given on the command line apart, since any of them may be left out."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from triage.doctor.project.text_files import decode
from triage.errors import InputError

Role = Literal["data", "cfg", "names", "weights"]

_BY_NAME: dict[Role, str] = {
    "data": r"\.(data|ya?ml)$",
    "cfg": r"\.cfg$",
    "names": r"\.names$",
    "weights": r"\.(weights|backup|conv|conv\.\d+|pt|pth|h5)$",
}
_BY_CONTENT: dict[Role, str] = {
    "weights": r"\0",
    "cfg": r"(?m)^[ \t]*\[\w+\]",
    "data": r"(?m)^[ \t]*(classes|train|valid|names|backup)[ \t]*[=:]",
}
_DARKNET_ORDER: tuple[Role, ...] = ("data", "cfg", "weights")


def assign_roles(paths: Iterable[Path]) -> dict[Role, Path]:
    paths = list(paths)
    roles: dict[Role, Path] = {}
    for place, path in enumerate(paths):
        in_order = _DARKNET_ORDER[place] if len(paths) == len(_DARKNET_ORDER) else None
        role = _role(path) or in_order
        if role is None:
            raise InputError(f"{path}: not a .data, .cfg, .names or .weights file")
        if role in roles:
            raise InputError(f"{roles[role]} and {path} are both .{role} files; give one")
        roles[role] = path
    return roles


def _role(path: Path) -> Role | None:
    """A file that does not exist is known by its name, so that the others are still checked."""
    named = _first_match(_BY_NAME, path.name.lower())
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a file (a darknet folder goes after --darknet)")
        with path.open("rb") as file:
            start, _ = decode(file.read(65536))
    except OSError as error:
        if named and isinstance(error, FileNotFoundError | NotADirectoryError):
            return named
        raise InputError(f"{path}: {error.strerror}") from None
    return named or _first_match(_BY_CONTENT, start)


def _first_match(patterns: dict[Role, str], text: str) -> Role | None:
    return next((role for role, pattern in patterns.items() if re.search(pattern, text)), None)
