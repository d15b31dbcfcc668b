"""What darknet would be built with: nvcc, cuDNN, the compiler, CMake and OpenCV."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from triage.doctor.examination import Examination
from triage.doctor.machine import system
from triage.doctor.machine.library_paths import (
    folders_in,
    is_file,
    matching,
    program_files,
    toolkit_folders,
)

TIMEOUT_SECONDS = 10
_CUDNN_PARTS = ("CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL")
_OPENCV_PARTS = ("CV_VERSION_MAJOR", "CV_VERSION_MINOR", "CV_VERSION_REVISION")


def examine_toolchain(examination: Examination) -> None:
    _examine_nvcc(examination)
    _examine_cudnn(examination)
    compiler = _compiler()
    examination.saw("Compiler", compiler or "none found", compiler=compiler)
    cmake = _printed(r"cmake version ([\d.]+)", shutil.which("cmake"), "--version")
    examination.saw("CMake", cmake or "none found", cmake=cmake)
    opencv = _opencv()
    examination.saw("OpenCV", opencv or "none found", opencv=opencv)


def _examine_nvcc(examination: Examination) -> None:
    """The first is the one that a build would use."""
    on_path = folders_in("PATH")
    found: dict[Path, Path] = {}
    for folder in (*on_path, *(toolkit / "bin" for toolkit in toolkit_folders())):
        for nvcc in filter(is_file, (folder / "nvcc", folder / "nvcc.exe")):
            # A relative folder on PATH could be the project's, whose programs are never run.
            if nvcc.is_absolute():
                found.setdefault(nvcc.resolve(), nvcc)
    for nvcc in found.values():
        release = _printed(r"release (\d+\.\d+)", nvcc, "--version")
        place = f"{nvcc}{'' if nvcc.parent in on_path else ' (not on PATH)'}"
        first = None if examination.fact("cuda_toolkit") else release
        examination.saw("nvcc", f"{release or 'does not run'}, {place}", cuda_toolkit=first)
    if not found:
        examination.saw("nvcc", "none found")


def _examine_cudnn(examination: Examination) -> None:
    folders = [toolkit / "include" for toolkit in toolkit_folders()]
    folders += matching(system.ROOT, "usr/local/include", "usr/include", "usr/include/*-linux-*")
    folders += matching(program_files(), "NVIDIA/CUDNN/v*/include", "NVIDIA/CUDNN/v*/include/*")
    folders += [folder / "include" for folder in folders_in("CUDNN")]
    for folder in folders:
        for header in matching(folder, "cudnn_version*.h", "cudnn.h", "cudnn_v[0-9].h"):
            if version := _defined(header, _CUDNN_PARTS):
                examination.saw("cuDNN", f"{version}, {header}", cudnn=version)
                return
    examination.saw("cuDNN", "none found")


def _compiler() -> str | None:
    if system.system_name() == "windows":
        installer = Path(os.environ.get("PROGRAMFILES(X86)", "C:/Program Files (x86)"))
        vswhere = installer / "Microsoft Visual Studio/Installer/vswhere.exe"
        query = ("-latest", "-products", "*", "-property", "catalog_productLineVersion")
        if year := _printed(r"(\d+)", vswhere, *query):
            return f"msvc {year}"
    # On macOS, gcc is another name for clang.
    for program in ("gcc", "clang", "cc"):
        if found := _printed(r"\b((?:gcc|clang) version \d+\.\d+)", shutil.which(program), "-v"):
            return found.replace(" version", "")
    return None


def _opencv() -> str | None:
    pkg_config = shutil.which("pkg-config")
    for package in ("opencv4", "opencv"):
        if version := _printed(r"\A(\d+\.\d+\.\d+)", pkg_config, "--modversion", package):
            return version
    prefixes = matching(system.ROOT, "usr/local", "usr", "opt/homebrew")
    prefixes += [p for folder in folders_in("OPENCV_DIR") for p in (folder, folder.parent.parent)]
    patterns = ("include/opencv*/opencv2/core/version.hpp", "include/opencv2/core/version.hpp")
    headers = (header for prefix in prefixes for header in matching(prefix, *patterns))
    return next(filter(None, (_defined(header, _OPENCV_PARTS) for header in headers)), None)


def _defined(header: Path, parts: tuple[str, ...]) -> str | None:
    numbers = dict(re.findall(r"#\s*define\s+(\w+)\s+(\d+)", system.system_text(header)))
    return ".".join(numbers[part] for part in parts) if numbers.keys() >= set(parts) else None


def _printed(pattern: str, program: str | Path | None, *arguments: str) -> str | None:
    """The pattern's group in what a tool prints; None if it is absent, broken or hangs."""
    if program is None:
        return None
    try:
        output = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "LC_ALL": "C"},
            timeout=TIMEOUT_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(pattern, output.decode(errors="replace"))
    return found[1] if found else None
