"""What the Makefile or CMakeCache.txt near a program says that the next build would hold."""

import re
from dataclasses import dataclass
from pathlib import Path

from triage.doctor.examination import probed
from triage.doctor.machine.library_paths import is_file
from triage.doctor.machine.system import system_text
from triage.model.report import Evidence

_ASSIGNMENT = re.compile(r"\s*(?:override\s+)?(\w+)\s*([:+?]?)=(.*)")
_CONDITION = re.compile(r"\s*if(n?)eq\s*\(\s*\$\((\w+)\)\s*,\s*(\w*)\s*\)")
_CODE = re.compile(r"code=(\S+)|(?:-arch|--gpu-architecture)[= ](sm|compute)_(\d+[af]?)")
_CACHED = ("DARKNET_CUDA_ARCHITECTURES", "CMAKE_CUDA_ARCHITECTURES", "CUDA_ARCHITECTURES")


@dataclass(frozen=True, slots=True)
class BuildFile:
    system: str  # make or cmake
    path: Path
    gpu: bool
    architectures: str  # Empty when they are left to the build, as by `native`.
    setting: Evidence | None
    program: str | None  # The fork that it belongs to.


def find_build_file(folder: Path) -> BuildFile | None:
    """CMake also writes a Makefile, and puts the program up to two folders below its cache."""
    makefile = folder / "Makefile"
    text = system_text(makefile.absolute())
    if re.search(r"(?m)^\s*GPU\s*\??=", text):
        return _read_makefile(makefile, text)
    above = folder.resolve().parents[:2]
    for place in (folder, folder / "build", folder / "build_release", *above):
        if is_file(cache := place / "CMakeCache.txt"):
            text = system_text(cache.absolute())
            if re.search(r"(?im)^CMAKE_PROJECT_NAME:\w+=.*darknet|CUDA_ARCHITECTURES:", text):
                return _read_cache(cache, text)
    return None


def _read_makefile(path: Path, text: str) -> BuildFile:
    variables: dict[str, str] = {}
    conditions: list[bool] = []  # One that we cannot judge counts as false.
    setting = None
    for number, line in _joined_lines(text):
        if re.match(r"\s*if(n?eq|n?def)\b", line):
            test = _CONDITION.match(line)
            equal = test and variables.get(test[2], "") == test[3]
            conditions.append(test is not None and equal != bool(test[1]))
        elif conditions and line.split()[:1] == ["else"]:
            conditions[-1] = not conditions[-1]
        elif conditions and line.split()[:1] == ["endif"]:
            conditions.pop()
        elif all(conditions) and (assignment := _ASSIGNMENT.match(line)):
            name, operator, value = assignment.groups()
            if operator == "?" and name in variables:
                continue
            before = variables.get(name, "") if operator == "+" else ""
            variables[name] = f"{before} {value}".strip()
            if name == "ARCH" and not (before and setting):
                setting = probed(path, " ".join(line.split()), number)
    targets: list[str] = []
    for codes, kind, target in _CODE.findall(variables.get("ARCH", "")):
        targets += re.findall(r"(?:sm|compute)_\d+[af]?", codes)
        targets += [f"{kind}_{target}", f"compute_{target}"] if target else []
    gpu = variables.get("GPU") == "1"
    fork = "darknet-alexeyab" if "CUDNN_HALF" in variables else None
    if "examples" in variables.get("VPATH", ""):
        fork = "darknet-pjreddie"
    return BuildFile("make", path, gpu, " ".join(dict.fromkeys(targets)), setting, fork)


def _joined_lines(text: str) -> list[tuple[int, str]]:
    """Make joins continued lines before it drops comments."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if lines and lines[-1][1].endswith("\\"):
            lines[-1] = (lines[-1][0], f"{lines[-1][1][:-1]} {line}")
        else:
            lines.append((number, line))
    return [(number, line.partition("#")[0]) for number, line in lines]


def _read_cache(path: Path, text: str) -> BuildFile:
    entries = {
        found[1]: (found[2].strip(), probed(path, line, number))
        for number, line in enumerate(text.split("\n"), 1)
        if (found := re.match(r"(\w+):\w+=(.*)", line))
    }
    values = {name: value for name, (value, _) in entries.items()}
    compiler = values.get("CMAKE_CUDA_COMPILER", "NOTFOUND")
    gpu = "NOTFOUND" not in compiler and values.get("ENABLE_CUDA", "").upper() not in ("OFF", "0")
    # hank-ai's fork overrides CMake's variable, and its own is cached only when it was given.
    fork = "darknet-hank" if "DARKNET_TRY_CUDA" in values else None
    names = _CACHED[:1] if fork else _CACHED
    value, setting = next((entries[name] for name in names if values.get(name)), ("", None))
    targets = [
        f"{kind}_{target}"
        for target, only in re.findall(r"(\d{2,}[af]?)(-real|-virtual)?", value.replace(".", ""))
        for kind, left_out_by in (("sm", "-virtual"), ("compute", "-real"))
        if only != left_out_by
    ]
    return BuildFile("cmake", path, gpu, " ".join(targets), setting, fork)
