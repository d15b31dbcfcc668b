"""Follows a program's shared libraries as the loader would, without loading any."""

import platform
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from triage.doctor.binary.formats import Linkage, read_linkage
from triage.doctor.machine import library_paths, system
from triage.errors import InputError

_HOST_PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}
_WINDOWS_ALIAS = re.compile(r"(api|ext)-ms-", re.IGNORECASE)  # Windows maps these to other files.
_TOOLKIT_LIBRARIES = ("lib64", "lib", "bin", "bin/x64")


@dataclass(frozen=True, slots=True)
class Library:
    name: str
    needed_by: Path
    path: Path | None
    lacks: tuple[str, ...] = ()  # Symbol versions that it is too old to have.


def host_processor() -> str:
    name = platform.machine().lower()
    return _HOST_PROCESSORS.get(name, name)


def resolve(program: Path, linkage: Linkage) -> list[Library]:
    """Every library that `program` needs, directly or not, nearest first."""
    beside = (program.parent,) if linkage.system == "windows" else ()
    libraries: dict[str, Library] = {}
    waiting: deque[tuple[Path, Linkage, tuple[Path, ...]]] = deque([(program, linkage, beside)])
    while waiting:
        owner, needs, inherited = waiting.popleft()
        first = (*needs.rpath, *inherited)
        for name in needs.needed:
            key = name.lower() if beside else name
            if key in libraries or _WINDOWS_ALIAS.match(name):
                continue
            usual = library_paths.library_candidates(
                name, () if needs.runpath else first, needs.runpath
            )
            path, found = _first_loadable([Path(name)] if "/" in name else usual, linkage)
            libraries[key] = Library(name, owner, path, _lacking(name, needs, found))
            if path and found and path.parent not in library_paths.windows_folders():
                waiting.append((path, found, first))
    return list(libraries.values())


def nearby(name: str, program: Path, other_versions: bool = False) -> Path | None:
    """A copy of a library in a likely folder, whether or not the loader looks there."""
    folders = [program.parent, *library_paths.matching(program.parent.parent, "src-lib", "lib")]
    folders += [kit / sub for kit in library_paths.toolkit_folders() for sub in _TOOLKIT_LIBRARIES]
    folders += library_paths.matching(
        system.ROOT, "usr/local/lib", "usr/local/lib64", "usr/lib/*-linux-*"
    )
    folders += library_paths.matching(library_paths.program_files(), "NVIDIA/CUDNN/v*/bin/*")
    for opencv in library_paths.folders_in("OPENCV_DIR"):
        folders += library_paths.matching(opencv, "bin", "x64/vc*/bin")
    wanted = _unversioned(name) if other_versions else name.lower()
    for folder in folders:
        for path in library_paths.matching(folder, "*"):
            if wanted == (_unversioned(path.name) if other_versions else path.name.lower()):
                return path
    return None


def _lacking(name: str, needs: Linkage, found: Linkage | None) -> tuple[str, ...]:
    offered = found.versions_offered if found else None
    asked = (version for library, version in needs.versions_needed if library == name)
    return tuple(version for version in asked if offered and version not in offered)


def _unversioned(name: str) -> str:
    return re.sub(r"(?<=\.so)[.\d]+$|[_\d]+(?=\.dll$)", "#", name.lower())


def _first_loadable(paths: Iterable[Path], program: Linkage) -> tuple[Path | None, Linkage | None]:
    """The loader passes over a library for another processor."""
    for path in paths:
        try:
            linkage = read_linkage(path)
        except InputError:
            continue
        if (linkage.system, linkage.processor) == (program.system, program.processor):
            return path, linkage
    return None, None
