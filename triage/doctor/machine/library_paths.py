"""Where this machine's loader looks for libraries, and where CUDA may be installed."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from triage.doctor.machine import system

_DEFAULT_FOLDERS = ("lib", "lib64", "usr/lib", "usr/lib64", "lib/*-linux-*", "usr/lib/*-linux-*")


def folders_in(variable: str) -> list[Path]:
    value = os.environ.get(variable, "")
    return [Path(folder.strip('"')) for folder in value.split(os.pathsep)] if value else []


def matching(folder: Path, *patterns: str) -> list[Path]:
    try:
        return [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    except OSError:
        return []


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, also false in a folder that may not be entered."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def windows_folders() -> list[Path]:
    windows = Path(os.environ.get("SYSTEMROOT", "C:/Windows"))
    return [windows / "System32", windows / "SysWOW64", windows]


def library_candidates(
    name: str, first: Iterable[Path] = (), then: Iterable[Path] = ()
) -> Iterator[Path]:
    """The files called `name`, in the loader's order. `then` follows the user's search path."""
    if system.system_name() == "windows":
        paths = [f / name for f in (*first, *windows_folders(), Path(), *folders_in("PATH"))]
    else:
        paths = [folder / name for folder in (*first, *folders_in("LD_LIBRARY_PATH"), *then)]
        # The loader's cache ends in the plain paths of the libraries that it knows.
        cached = re.findall(r"/[^\0]+", system.system_text("etc/ld.so.cache"))
        paths += [Path(path) for path in cached if path.endswith(f"/{name}")]
        paths += [folder / name for folder in matching(system.ROOT, *_DEFAULT_FOLDERS)]
    return filter(is_file, paths)


def find_library(name: str) -> Path | None:
    return next(library_candidates(name), None)


def toolkit_folders() -> list[Path]:
    named = [os.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")]
    usual = matching(system.ROOT, "usr/local/cuda*", "opt/cuda*")
    usual += matching(program_files(), "NVIDIA GPU Computing Toolkit/CUDA/v*")
    return [*map(Path, filter(None, named)), *usual]


def program_files() -> Path:
    return Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))
