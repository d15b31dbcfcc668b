"""Finds darknet, and reads which fork it is and what it was built with."""

import mmap
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from triage.doctor.binary.fatbin import Code, read_modules
from triage.doctor.binary.formats import Linkage, read_linkage
from triage.doctor.binary.libraries import Library, host_processor, nearby, resolve
from triage.doctor.machine.library_paths import is_file, matching
from triage.doctor.machine.system import system_name
from triage.model.version import Version

_USUAL_PLACES = ("", "*/", "*/Release/", "*/src-cli/", "*/src-cli/Release/", "build/darknet/x64/")
# Text that a fork prints, most particular first: hank-ai's also holds AlexeyAB's.
_FORKS = {
    b"darknet_fatal_error": "darknet-hank",
    b"Total BFLOPS": "darknet-alexeyab",  # Since May 2018.
    b" BFLOPs": "darknet-pjreddie",
    b"First section must be [net]": "darknet",
}
_WITHOUT_OPENCV = (b"ot compiled with OpenCV", b"OpenCV isn't used")
_OWN_LIBRARY = re.compile(r"(lib)?(dark(net)?|yolo_cpp_dll)\b", re.IGNORECASE)
# A DLL's name has no dots. The long part is the last in 2.4.13 and 3.4.16, the middle in 4.10.0.
_OPENCV_VERSION = re.compile(
    r"\.so\.(\d)\.(\d+)\.(\d+)|(?<!\d)(?:([23])(\d)(\d\d?)|(\d)(\d\d?)(\d))d?\.dll"
)
_GPU_LIBRARY = re.compile(r"(lib)?(cudart|cublas|curand|cudnn)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Program:
    path: Path
    linkage: Linkage
    libraries: list[Library]  # Only the direct ones, unresolved, when it cannot run here.
    parts: list[Path]  # The program and darknet's own library, which a thin program calls.
    name: str | None
    modules: list[frozenset[Code]]
    says_no_opencv: bool

    @property
    def native(self) -> bool:
        return _runs_here(self.linkage)

    @property
    def codes(self) -> frozenset[Code]:
        return frozenset().union(*self.modules)

    @property
    def uses_gpu(self) -> bool | None:
        if self.modules or self.library(_GPU_LIBRARY.pattern):
            return True
        # Another program, a thin one without its library, or a build for AMD's GPUs.
        return None if self.name is None or self.library("(lib)?amdhip") else False

    @property
    def uses_opencv(self) -> bool | None:
        return True if self.library("(lib)?opencv") else False if self.says_no_opencv else None

    @property
    def cuda(self) -> str | None:
        """By its PTX, which the driver must understand; else by the runtime that it loads."""
        releases = filter(None, (Version.parse(code.toolkit) for code in self.codes))
        if newest := max(releases, default=None):
            return str(newest)
        runtime = self._file_name("(lib)?cudart")
        # From CUDA 11 on, only the installed file's full name shows the minor version.
        found = re.search(r"\.so\.(\d+\.\d+(?=\.)|(?!11)\d+\.\d+|\d+)", runtime)
        if windows := re.search(r"_(1[1-9])0?\.dll|_(\d+)(\d)\.dll", runtime):
            return ".".join(filter(None, windows.groups()))
        return found[1] if found else None

    @property
    def cudnn(self) -> str | None:
        found = re.search(r"(?:\.so\.|64_)(\d+(?:\.\d+)*)", self._file_name("(lib)?cudnn"))
        return found[1] if found else None

    @property
    def opencv(self) -> str | None:
        found = _OPENCV_VERSION.search(self._file_name("(lib)?opencv"))
        return ".".join(filter(None, found.groups())) if found else None

    def library(self, pattern: str) -> Library | None:
        """A library that darknet itself needs, rather than one of its libraries."""
        own = (library for library in self.libraries if library.needed_by in self.parts)
        return next((each for each in own if re.match(pattern, each.name, re.IGNORECASE)), None)

    def _file_name(self, pattern: str) -> str:
        library = self.library(pattern)
        return "" if not library else library.path.resolve().name if library.path else library.name


def find_program(folder: Path | None = None) -> Path | None:
    """The newest darknet in a checkout; by default in the current folder, or else on PATH."""
    names = ("darknet.exe", "darknet_no_gpu.exe", "darknet")
    for name in names if system_name() == "windows" else reversed(names):
        found = (
            path for place in _USUAL_PLACES for path in matching(folder or Path(), place + name)
        )
        # Of other folders than a build's, such as a second checkout, we know nothing.
        if built := [path for path in found if is_file(path) and _is_in_build(path, folder)]:
            return max(built, key=lambda path: path.stat().st_mtime)
    installed = None if folder else shutil.which("darknet")
    return Path(installed) if installed else None


def _is_in_build(program: Path, checkout: Path | None) -> bool:
    top = program.relative_to(checkout or Path()).parts[0]
    cache = (checkout or Path()) / top / "CMakeCache.txt"
    return top == program.name or top.startswith("build") or is_file(cache)


def read_program(path: Path) -> Program:
    linkage = read_linkage(path)
    libraries = _libraries(path, linkage)
    parts = [path]
    for library in [each for each in libraries if _OWN_LIBRARY.match(Path(each.name).name)]:
        if library.path:
            parts.append(library.path)
        elif copy := _beside(library.name, path):
            parts.append(copy)
            known = {each.name for each in libraries}
            libraries += [e for e in _libraries(copy, read_linkage(copy)) if e.name not in known]

    modules: list[frozenset[Code]] = []
    held: set[bytes] = set()
    for part in parts:
        with part.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            modules += read_modules(data)
            held |= {text for text in (*_FORKS, *_WITHOUT_OPENCV) if data.find(text) >= 0}
    name = next((fork for text, fork in _FORKS.items() if text in held), None)
    no_opencv = not held.isdisjoint(_WITHOUT_OPENCV)
    return Program(path, linkage, libraries, parts, name, modules, no_opencv)


def _beside(name: str, program: Path) -> Path | None:
    unversioned = matching(program.parent, "libdarknet.so")
    return nearby(name, program) or next(iter(unversioned), None)


def _libraries(path: Path, linkage: Linkage) -> list[Library]:
    if _runs_here(linkage):
        return resolve(path, linkage)
    return [Library(name, path, None) for name in linkage.needed]


def _runs_here(linkage: Linkage) -> bool:
    # Only a 64-bit processor is compared, as those also run their 32-bit forerunners' programs.
    hosts = {"x86_64", "aarch64"}
    differs = {linkage.processor, host_processor()} == hosts
    return linkage.system == system_name() and not (differs and linkage.system == "linux")
