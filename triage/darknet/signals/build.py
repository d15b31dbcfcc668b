"""The libraries and tools that the reporter builds with, and the commands to build again."""

import re
import shlex

from triage.darknet.gpu import architectures, releases
from triage.darknet.signals.gpu_architectures import (
    arch_chosen,
    arch_gencode,
    arch_needs_other_toolkit,
)
from triage.darknet.signals.gpu_card import is_shown
from triage.darknet.signals.gpu_software import (
    cuda_max_gcc,
    cuda_nvcc,
    cuda_version,
    cudnn_enabled,
    cudnn_too_new_for_fork,
)
from triage.darknet.signals.setup import program_fork
from triage.engine.case import Case, signal
from triage.engine.rules.shells import Verbatim
from triage.engine.symptom_signals import message_text, report_text
from triage.model.version import Version

# Each Makefile switch, with what shows it to be on: a compiler flag, a setting or a banner.
_SWITCHES = {
    "GPU": re.compile(r"-DGPU\b|\bGPU ?= ?1\b|CUDA(-version| Error):|_kernels\.|-lcuda\b|nvcc: "),
    "CUDNN": re.compile(r"-DCUDNN\b|\bCUDNN ?= ?1\b|cuDNN: \d|CUDNN_CONV|cudnn\w*\.h|-lcudnn"),
    "OPENCV": re.compile(r"-DOPENCV\b|\bOPENCV ?= ?1\b|OpenCV version:|opencv2/|-lopencv|IplImage"),
    "LIBSO": re.compile(r"\bLIBSO ?= ?1\b"),
}
_SWITCH_ORDER = ("GPU", "CUDNN", "CUDNN_HALF", "OPENCV", "LIBSO")
_LOWEST_OF_PJREDDIE, _LOWEST_OF_ALEXEYAB = Version((3, 0)), Version((5, 0))
_GCC_LIMIT = re.compile(r"later than (\d+(?:\.\d)?)|(\d\.\d+) and up", re.IGNORECASE)
# Limits that are not the name of a gcc package, with the newest package that is within them.
_PACKAGE_WITHIN = {"5.3": "4.9", "4.9 and up": "4.8", "4.10 and up": "4.9"}


@signal("opencv.version", Version, asks="opencv_version")
def opencv_version(case: Case) -> Version | None:
    """The OpenCV that darknet was built with, or that the reporter has installed."""
    return Version.parse(case.fact("opencv"))


@signal("build.make", str)
def build_make(case: Case) -> str:
    """`make` with the switches that the report shows to be on, such as `make GPU=1 OPENCV=1`, and
    an `ARCH` if the toolkit would reject the Makefile's."""
    return _make(case, _usable_switches(case), _own_list(case))


@signal("build.make_without_cudnn", str)
def build_make_without_cudnn(case: Case) -> str:
    """The same for a GPU build without cuDNN."""
    switches = _usable_switches(case) | {"GPU": 1, "CUDNN": 0, "CUDNN_HALF": 0}
    return _make(case, switches, _own_list(case))


@signal("build.make_alexeyab", str)
def build_make_alexeyab(case: Case) -> str:
    """The same for a fresh clone of AlexeyAB's darknet."""
    return _make(case, _shown_switches(case), [_LOWEST_OF_ALEXEYAB])


@signal("build.gpu_switches", str)
def build_gpu_switches(case: Case) -> str:
    """`GPU=1`, and the other switches of `build.make`."""
    return Verbatim(_spelt(_usable_switches(case) | {"GPU": 1}))


@signal("build.gcc_for_cuda", str, asks="cuda_version")
def build_gcc_for_cuda(case: Case) -> str | None:
    """The gcc to give nvcc, such as `8`, by the limit in nvcc's error or else the toolkit's."""
    text = message_text(case)
    if "parameter packs" in text:
        return "10"
    found = _GCC_LIMIT.search(text)
    if not found:
        newest = cuda_max_gcc(case)
        return str(newest) if newest else None
    limit, toolkit = found[1] or found[0].lower(), _toolkit(case)
    # CUDA 11.4 and 11.5 let gcc 11 through, and then fail on its headers.
    if limit == "11" and toolkit and toolkit.parts < (11, 6):
        return "10"
    return _PACKAGE_WITHIN.get(limit, found[1])


def _toolkit(case: Case) -> Version | None:
    return cuda_nvcc(case) or cuda_version(case)


def _shown_switches(case: Case) -> dict[str, int]:
    text = report_text(case)
    shown = {switch: 1 for switch, sign in _SWITCHES.items() if sign.search(text)}
    if cudnn_enabled(case):
        shown["CUDNN"] = 1
    if is_shown(case, "opencv"):
        shown["OPENCV"] = 1
    return shown | {"GPU": 1} if "CUDNN" in shown else shown


def _usable_switches(case: Case) -> dict[str, int]:
    """Those shown, less any that the reporter's fork lacks or cannot compile with."""
    switches = _shown_switches(case)
    if program_fork(case) == "pjreddie":
        switches.pop("LIBSO", None)
    if "GPU" in switches and cudnn_too_new_for_fork(case):
        switches["CUDNN"] = 0
    return switches


def _own_list(case: Case) -> list[Version]:
    """The capabilities in the reporter's Makefile: as shown, else the lowest of the stock list."""
    stock = _LOWEST_OF_PJREDDIE if program_fork(case) == "pjreddie" else _LOWEST_OF_ALEXEYAB
    return architectures.listed_capabilities(case.fact("architectures") or "") or [stock]


def _make(case: Case, switches: dict[str, int], listed: list[Version]) -> str:
    arch = _arch_in_place_of(case, listed) if "GPU" in switches else ""
    return Verbatim(" ".join(filter(None, ["make", _spelt(switches), arch])))


def _arch_in_place_of(case: Case, listed: list[Version]) -> str:
    """An `ARCH` that the toolkit takes; empty if it takes the Makefile's, or nothing says."""
    toolkit = releases.toolkit(_toolkit(case))
    if toolkit is None or all(capability in toolkit.targets for capability in listed):
        return ""
    if arch_chosen(case) and not arch_needs_other_toolkit(case):
        return f"ARCH={shlex.quote(arch_gencode(case))}"
    if toolkit.version.major >= 12:
        return "ARCH=-arch=native"
    return f"ARCH={shlex.quote(architectures.gencode([_LOWEST_OF_ALEXEYAB]))}"


def _spelt(switches: dict[str, int]) -> str:
    return " ".join(f"{name}={switches[name]}" for name in _SWITCH_ORDER if name in switches)
