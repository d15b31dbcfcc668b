"""The reporter's build: what it has, and what a rebuild must get past."""

import re

from triage.darknet.build.plan import SWITCHES, Build, Changes, Targets
from triage.darknet.build.typed import build_folder, last_build
from triage.darknet.command.splitting import Line
from triage.darknet.signals.build_errors import build_failed
from triage.darknet.signals.build_targets import (
    oldest_toolkit,
    targets_for_gpu,
    targets_past_obstacles,
    toolkit_version,
)
from triage.darknet.signals.command import command_of
from triage.darknet.signals.gpu_architectures import arch_needs_other_toolkit
from triage.darknet.signals.gpu_card import is_shown
from triage.darknet.signals.gpu_software import (
    cuda_last_for_gpu,
    cuda_max_gcc,
    cudnn_enabled,
    cudnn_too_new_for_fork,
)
from triage.darknet.signals.project import build_tool, project_kind
from triage.darknet.signals.setup import program_fork, system_os, system_shell, system_windows
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import message_text, report_text
from triage.model.version import Version

# Each Makefile switch, with what shows it to be on: a compiler flag, a setting or a banner.
_SIGNS = {
    "GPU": re.compile(
        r"-DGPU\b|\bGPU ?= ?1\b|CUDA(-version| Error):|_kernels\.|-lcuda\b|nvcc: |libcu[dbr]\w+\.so"
    ),
    "CUDNN": re.compile(r"-DCUDNN\b|\bCUDNN ?= ?1\b|cuDNN: \d|CUDNN_CONV|cudnn\w*\.(h|so)|-lcudnn"),
    "CUDNN_HALF": re.compile(r"-DCUDNN_HALF\b|\bCUDNN_HALF ?= ?1\b"),
    "OPENCV": re.compile(r"-DOPENCV\b|\bOPENCV ?= ?1\b|OpenCV version:|opencv2/|-lopencv|IplImage"),
    "AVX": re.compile(r"-mavx2\b|\bAVX ?= ?1\b"),
    "OPENMP": re.compile(r"-fopenmp\b|\bOPENMP ?= ?1\b"),
    "LIBSO": re.compile(r"\bLIBSO ?= ?1\b|darknet(_images|_video)?\.py|libdarknet\.so"),
    "ZED_CAMERA": re.compile(r"-DZED_STEREO\b|\bZED_CAMERA ?= ?1\b"),
}
_ONLY_OF_ALEXEYAB = ("CUDNN_HALF", "AVX", "LIBSO", "ZED_CAMERA")
_NEEDS = {"CUDNN": "GPU", "CUDNN_HALF": "CUDNN"}
_REMOVED_CALL = "sed -i.bak s/cudaThreadSynchronize/cudaDeviceSynchronize/ src/gemm.c"
_FOR_OPENCV_4 = (
    r"sed -i.bak 's/\(--[a-z]* opencv\)\b/\14/' Makefile",
    r"""sed -i.bak -e '5a #include "opencv2/core/core_c.h"\n"""
    r"""#include "opencv2/videoio/legacy/constants_c.h"\n#include "opencv2/highgui/highgui_c.h"' """
    "-e 's/ipl = m;/ipl = cvIplImage(m);/' src/image_opencv.cpp",
)
_GCC_LIMIT = re.compile(r"later than (\d+(?:\.\d)?)|(\d\.\d+) and up", re.IGNORECASE)
# Limits that are not the name of a gcc package, with the newest package that is within them.
_PACKAGE_WITHIN = {"5.3": "4.9", "4.9 and up": "4.8", "4.10 and up": "4.9"}


@signal("opencv.version", Version, asks="opencv_version")
def opencv_version(case: Case) -> Version | None:
    """The OpenCV that darknet was built with, or that the reporter has installed."""
    return Version.parse(case.fact("opencv"))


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
    limit, toolkit = found[1] or found[0].lower(), toolkit_version(case)
    # CUDA 11.4 and 11.5 let gcc 11 through, and then fail on its headers.
    if limit == "11" and toolkit and toolkit.parts < (11, 6):
        return "10"
    return _PACKAGE_WITHIN.get(limit, found[1])


def build_with(case: Case, changes: Changes, tool: str | None = None) -> Build:
    """The reporter's build with these changes, and with those that it would need next."""
    fork, tool = program_fork(case), tool or build_tool(case)
    # On Windows, make runs in a Unix-like shell, whatever prompt the log shows.
    shell = "bash" if tool == "make" and system_windows(case) else system_shell(case)
    typed = last_build(case.report, tool, shell)
    shown = _shown_switches(case, typed if tool == "make" else None)
    # An old checkout may have edits, so only hank-ai's is updated where it stands.
    if "alexeyab" in changes.wishes or ("update" in changes.wishes and fork != "hank"):
        changes.wishes = changes.wishes - {"update"} | {"clone"}
        if not project_kind(case):
            own, tool = tool, "vcpkg" if system_windows(case) else "make"
            fork, typed = "alexeyab", typed if tool == own else None
    if fork == "hank" and _runs_installed_copy(case):
        changes.wishes.add("install")
    switches = _usable(case, fork, shown | changes.switches)
    newly_on = {name for name, on in switches.items() if on and not shown.get(name)}
    anew = not changes.wishes.isdisjoint({"clone", "fresh"})
    untried = anew or "GPU" in newly_on or _stopped_before_linking(case)
    targets: Targets | None = None
    if "for-gpu" in changes.wishes:
        targets = targets_for_gpu(case)
    elif tool == "make" and switches.get("GPU"):
        has_list = typed is not None and any(word.startswith("ARCH=") for word in typed.words)
        targets = targets_past_obstacles(case, fork, untried, has_list)
    patches = _patches(case, switches, untried, newly_on) if fork == "pjreddie" else ()
    folder = build_folder(case.report, shell) if tool == "cmake" else None
    return Build(fork, tool, shell, typed, switches, changes, targets, patches, folder)


def drops_cudnn(case: Case, build: Build) -> bool:
    """cuDNN is off although the fix did not ask for that."""
    asked = "CUDNN" in build.changes.switches or not build.switches.get("GPU")
    return not asked and build.fork == "pjreddie" and _cudnn_is_too_new(case)


def _shown_switches(case: Case, typed: Line | None) -> dict[str, int]:
    text = report_text(case)
    shown = {switch: 1 for switch, sign in _SIGNS.items() if sign.search(text)}
    shown |= {"CUDNN": 1} if cudnn_enabled(case) else {}
    shown |= {"OPENCV": 1} if is_shown(case, "opencv") else {}
    shown |= {"GPU": 1} if "CUDNN" in shown else {}
    settings = (word.partition("=") for word in typed.words) if typed else ()
    return shown | {
        n: int(value) for n, _, value in settings if n in SWITCHES and value in ("0", "1")
    }


def _usable(case: Case, fork: str | None, switches: dict[str, int]) -> dict[str, int]:
    """Less any that the fork lacks, or that it cannot be built with here."""
    if fork == "pjreddie":
        switches = {name: on for name, on in switches.items() if name not in _ONLY_OF_ALEXEYAB}
        if switches.get("GPU") and _cudnn_is_too_new(case):
            switches["CUDNN"] = 0
    for name, needed in _NEEDS.items():
        if switches.get(name) and not switches.get(needed, 1):
            switches[name] = 0
    return switches


def _cudnn_is_too_new(case: Case) -> bool:
    oldest = oldest_toolkit(case)
    return cudnn_too_new_for_fork(case) or (oldest is not None and oldest.major >= 11)


def _stopped_before_linking(case: Case) -> bool:
    errors = (error for run in case.report.runs for error in run.errors)
    return build_failed(case) and not any(error.source == "linker" for error in errors)


def _runs_installed_copy(case: Case) -> bool:
    program = command_of(case).program
    in_place = program is not None and re.search(r"[/\\]", program) and "/usr/" not in program
    return not (build_failed(case) or in_place or system_os(case) == "macos")


def _patches(
    case: Case, switches: dict[str, int], untried: bool, newly_on: set[str]
) -> tuple[str, ...]:
    """pjreddie's source was last changed in 2018. Older toolkits accept these changes too."""
    patches: list[str] = []
    toolkit = toolkit_version(case)
    if arch_needs_other_toolkit(case):
        may_be_13 = cuda_last_for_gpu(case) is None
    else:
        may_be_13 = toolkit.major >= 13 if toolkit else untried or build_failed(case)
    patches += [_REMOVED_CALL] * bool(switches.get("GPU") and may_be_13)
    opencv, unbuilt = opencv_version(case), "OPENCV" in newly_on or _stopped_before_linking(case)
    if switches.get("OPENCV") and unbuilt and not (opencv and opencv.major < 4):
        guard = "" if opencv else "pkg-config --exists opencv4 && "
        patches += [guard + patch for patch in _FOR_OPENCV_4]
    return tuple(patches)
