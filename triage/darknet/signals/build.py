"""The libraries and tools that the reporter builds with, and the commands to build again."""

import re
from dataclasses import replace

from triage.darknet.build_commands import Build
from triage.darknet.gpu import architectures, releases
from triage.darknet.signals.gpu_architectures import (
    arch_chosen,
    arch_cmake,
    arch_gencode,
    arch_needs_other_toolkit,
    arch_rejected,
)
from triage.darknet.signals.gpu_card import is_shown
from triage.darknet.signals.gpu_software import (
    cuda_last_for_gpu,
    cuda_max_gcc,
    cuda_nvcc,
    cuda_version,
    cudnn_enabled,
    cudnn_too_new_for_fork,
)
from triage.darknet.signals.setup import build_likely, program_fork, system_shell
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
_LOWEST_OF_PJREDDIE, _LOWEST_OF_ALEXEYAB = Version((3, 0)), Version((5, 0))
_GCC_LIMIT = re.compile(r"later than (\d+(?:\.\d)?)|(\d\.\d+) and up", re.IGNORECASE)
# Limits that are not the name of a gcc package, with the newest package that is within them.
_PACKAGE_WITHIN = {"5.3": "4.9", "4.9 and up": "4.8", "4.10 and up": "4.9"}


@signal("opencv.version", Version, asks="opencv_version")
def opencv_version(case: Case) -> Version | None:
    """The OpenCV that darknet was built with, or that the reporter has installed."""
    return Version.parse(case.fact("opencv"))


def build_of(case: Case, **switches: int) -> Build:
    """The reporter's build, as far as the report shows it, with these switches changed."""
    return _build(case, _usable_switches(case) | switches, _own_list(case))


@signal("build.make", str)
def build_make(case: Case) -> str:
    """`make` with the switches that the report shows to be on, such as `make GPU=1 OPENCV=1`, and
    an `ARCH` if the toolkit would reject the Makefile's."""
    return Verbatim(build_of(case).make())


@signal("build.make_alexeyab", str)
def build_make_alexeyab(case: Case) -> str:
    """The same for a fresh clone of AlexeyAB's darknet."""
    return Verbatim(_build(case, _shown_switches(case), [_LOWEST_OF_ALEXEYAB]).make())


@signal("build.clean", str, internal=True)
def build_clean(case: Case) -> str:
    """What removes an earlier build by make."""
    return Verbatim(build_of(case).make_clean())


@signal("build.from_clean", str, internal=True)
def build_from_clean(case: Case) -> str:
    """`build.make`, after cleaning."""
    return Verbatim(build_of(case).make_from_clean())


@signal("build.again", str, internal=True)
def build_again(case: Case) -> str:
    """The same, or CMake's commands if that is what the reporter builds with."""
    return Verbatim(build_of(case).again())


@signal("build.with_opencv", str, internal=True)
def build_with_opencv(case: Case) -> str:
    """`build.again` with OpenCV on."""
    return Verbatim(build_of(case).with_opencv())


@signal("build.with_library", str, internal=True)
def build_with_library(case: Case) -> str:
    """`build.from_clean`, also making libdarknet.so."""
    return Verbatim(build_of(case, LIBSO=1).make_from_clean())


@signal("build.without_cudnn", str, internal=True)
def build_without_cudnn(case: Case) -> str:
    """`build.from_clean` for the GPU without cuDNN."""
    return Verbatim(build_of(case, GPU=1, CUDNN=0, CUDNN_HALF=0).make_from_clean())


@signal("build.with_gpu", str, internal=True)
def build_with_gpu(case: Case) -> str:
    """`build.from_clean` for the GPU, with the Makefile's own `ARCH`."""
    return Verbatim(replace(build_of(case, GPU=1), arch="").make_from_clean())


@signal("build.for_this_gpu", str, internal=True)
def build_for_this_gpu(case: Case) -> str:
    """A whole new build, by make or CMake, with code for the reporter's GPU."""
    build = build_of(case, GPU=1)
    if build.system == "make":
        return Verbatim(replace(build, arch=arch_gencode(case)).make_from_clean())
    native = build.fork == "hank" and not arch_chosen(case)
    listed = "native" if native else arch_cmake(case)
    return Verbatim(build.cmake_for_gpu(listed, cudnn=cudnn_enabled(case) is not False))


@signal("build.drops_cudnn", bool, internal=True)
def build_drops_cudnn(case: Case) -> bool:
    """These commands switch cuDNN off, as the fork cannot compile with the machine's."""
    return _usable_switches(case).get("CUDNN") == 0


@signal("build.calls_removed_function", bool, internal=True)
def build_calls_removed_function(case: Case) -> bool:
    """This is pjreddie's source, and it may meet CUDA 13, which has no `cudaThreadSynchronize`."""
    if program_fork(case) != "pjreddie":
        return False
    if arch_needs_other_toolkit(case) and cuda_last_for_gpu(case) is None:
        return True
    if version := cuda_version(case):
        return version.major >= 13 and not arch_needs_other_toolkit(case)
    return arch_rejected(case) is not None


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


def _build(case: Case, switches: dict[str, int], listed: list[Version]) -> Build:
    arch = _arch_in_place_of(case, listed) if "GPU" in switches else ""
    # On Windows, make runs in a Unix-like shell, whatever prompt the log shows.
    shell = "bash" if build_likely(case) == "make" else system_shell(case)
    return Build(program_fork(case), build_likely(case), shell, switches, arch)


def _arch_in_place_of(case: Case, listed: list[Version]) -> str:
    """An `ARCH` that the toolkit takes; empty if it takes the Makefile's, or nothing says."""
    toolkit = releases.toolkit(_toolkit(case))
    if toolkit is None or all(capability in toolkit.targets for capability in listed):
        return ""
    if arch_chosen(case) and not arch_needs_other_toolkit(case):
        return arch_gencode(case)
    if toolkit.version.major >= 12:
        return "-arch=native"
    return architectures.gencode([_LOWEST_OF_ALEXEYAB])
