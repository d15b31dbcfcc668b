"""The code that a binary holds for GPUs: whether it runs on one, and the flags that build it."""

import re
from collections.abc import Sequence

from triage.model.version import Version

# NVIDIA does not promise that a neighbour's cubin runs on these.
TEGRA = {Version(parts) for parts in ((3, 2), (5, 3), (6, 2), (7, 2), (8, 7), (10, 1), (11, 0))}
PLACEHOLDER = "XY"  # Stands in a flag for a capability that is not known.
_ENTRY = re.compile(r"\b(sm|compute)_(\d{2,3})([af]?)\b")


def capability_of(sm: int) -> Version:
    return Version(divmod(sm, 10))


def sm_number(capability: Version) -> str:
    return f"{capability.major}{capability.minor}"


def listed_capabilities(architectures: str) -> list[Version]:
    return sorted({capability_of(int(entry[1])) for entry in _ENTRY.findall(architectures)})


def cubin_runs(built_for: Version, gpu: Version) -> bool:
    if TEGRA & {built_for, gpu}:
        return built_for == gpu
    return built_for.major == gpu.major and built_for <= gpu


def covers(architectures: str, gpu: Version, with_ptx: bool = True) -> bool:
    """Whether a list such as "sm_50 compute_50 sm_90a" holds code that runs on the GPU."""
    for kind, number, suffix in _ENTRY.findall(architectures):
        built_for = capability_of(int(number))
        if kind == "compute" and not with_ptx:
            continue
        if suffix == "a":
            runs = built_for == gpu
        elif kind == "sm" or suffix == "f":
            runs = cubin_runs(built_for, gpu)
        else:
            runs = built_for <= gpu
        if runs:
            return True
    return False


def gencode(targets: Sequence[Version]) -> str:
    """nvcc's flags for a cubin and PTX of each target."""
    flags = (f"-gencode arch=compute_{v},code=[sm_{sm},compute_{v}]" for v, sm in _pairs(targets))
    return " ".join(flags)


def cubin_flags(targets: Sequence[Version]) -> str:
    """nvcc's flags for cubins alone, as Caffe's and caffe-yolov3's files have them."""
    return " ".join(f"-gencode arch=compute_{v},code=sm_{sm}" for v, sm in _pairs(targets))


def code_generation(targets: Sequence[Version]) -> str:
    return ";".join(f"compute_{virtual},sm_{sm}" for virtual, sm in _pairs(targets))


def cmake_list(targets: Sequence[Version]) -> str:
    return ";".join(virtual for virtual, _ in _pairs(targets))


def _pairs(targets: Sequence[Version]) -> list[tuple[str, str]]:
    """Each target's virtual and real number. There is no compute_21."""
    numbers = [sm_number(target) for target in targets] or [PLACEHOLDER]
    return [("20" if number == "21" else number, number) for number in numbers]
