"""Turns a program and its build files into facts and findings."""

import os
from pathlib import Path

from triage.darknet.findings.on_machine import (
    BuildListMissesGpu,
    BuildListRejected,
    DisplayAbsent,
    GpuAbsent,
    LibraryMissing,
    LibraryTooOld,
    OtherGpuNotCovered,
    ProgramIgnoresGpu,
    ProgramMixedCode,
    ProgramNotExecutable,
    ProgramOnGpu,
    ProgramOtherProcessor,
    ProgramOtherSystem,
)
from triage.darknet.gpu import releases
from triage.darknet.gpu.architectures import covers, listed_capabilities
from triage.doctor.binary.build_files import BuildFile
from triage.doctor.binary.fatbin import architectures
from triage.doctor.binary.libraries import Library, host_processor, nearby
from triage.doctor.binary.program import Program
from triage.doctor.examination import Examination, counted, probed
from triage.doctor.machine.nvml import Gpu
from triage.doctor.machine.system import display, system_name
from triage.model.version import Version

_DRIVER_LIBRARIES = ("libcuda.so.1", "libcuda.so", "nvcuda.dll")
_WITHOUT_RECENT_CUDNN = "darknet-pjreddie"  # A rebuild must not turn on the one installed.


def state_program(examination: Examination, program: Program) -> None:
    """What it was built with replaces what is merely installed."""
    gpu, opencv = program.uses_gpu, program.uses_opencv
    traits = [
        " with ".join(map(str, program.parts)),
        program.name or "fork not recognised",
        {True: f"CUDA {program.cuda or 'build'}", False: "CPU build", None: ""}[gpu],
        program.cudnn and f"cuDNN {program.cudnn}",
        {True: f"OpenCV {program.opencv or 'linked'}", False: "no OpenCV", None: ""}[opencv],
    ]
    if gpu or program.name == _WITHOUT_RECENT_CUDNN:
        examination.report.facts.pop("cudnn", None)
    examination.saw(
        "Program",
        ", ".join(filter(None, traits)),
        program=program.name,
        built_with_gpu=None if gpu is None else int(gpu),
        built_with_opencv=None if opencv is None else int(opencv),
        cuda_runtime=program.cuda,
        cudnn=program.cudnn,
        opencv=program.opencv,
    )
    if held := architectures(program.codes):
        examination.saw("GPU code", held, architectures=held)


def check_program(examination: Examination, program: Program, gpus: list[Gpu]) -> None:
    shown = probed(program.path, f"{program.linkage.system} {program.linkage.processor} program")
    if not program.native:
        needed = ", ".join(library.name for library in program.libraries) or "none"
        examination.saw("Libraries", f"needs {needed} (not looked for on this system)")
        same_system = program.linkage.system == system_name()
        kind = ProgramOtherProcessor if same_system else ProgramOtherSystem
        examination.find(kind(built_for=program.linkage.processor, host=host_processor()), shown)
    else:
        _check_libraries(examination, program)
        if not os.access(program.path, os.X_OK) and ".so" not in program.path.suffixes:
            denied = probed(program.path, "no permission to execute")
            examination.find(ProgramNotExecutable(path=str(program.path)), denied)
    if program.uses_opencv and not display():
        examination.find(DisplayAbsent(), probed("environment", "DISPLAY is not set"))
    if gpus and program.uses_gpu:
        examination.find(ProgramOnGpu())
        _check_every_pair(examination, program, gpus)
    elif gpus and program.uses_gpu is False:
        examination.find(ProgramIgnoresGpu(), probed(program.path, "holds no GPU code"))


def check_build_file(examination: Examination, build: BuildFile, gpus: list[Gpu]) -> None:
    listed = build.architectures
    state = f"GPU {'on' if build.gpu else 'off'}, {listed or 'architectures left to the build'}"
    fork = None if examination.fact("program") else build.program
    examination.saw("Build", f"{build.path}, {state}", build_system=build.system, program=fork)
    if fork == _WITHOUT_RECENT_CUDNN:
        examination.report.facts.pop("cudnn", None)
    if not (listed and build.setting and (build.gpu or gpus)):
        return
    if examination.fact("built_with_gpu") is None:
        examination.state("architectures", listed, build.setting)
    # Once there is a GPU program, the list may have been overridden on the command line.
    pending = build.gpu and examination.fact("built_with_gpu") != "1"
    values = str(build.path), listed, pending
    nvcc = releases.toolkit(Version.parse(examination.fact("cuda_toolkit")))
    # A toolkit newer than our table may know architectures that we do not.
    newest = nvcc is releases.toolkits()[-1]
    for target in listed_capabilities(listed):
        if nvcc and target not in nvcc.targets and not (newest and target > nvcc.targets[0]):
            examination.find(BuildListRejected(*values, str(target)), build.setting)
            return
    if gpus and not _covered(listed, gpus[0]):
        examination.find(BuildListMissesGpu(*values), build.setting)


def _check_libraries(examination: Examination, program: Program) -> None:
    missing = [library for library in program.libraries if library.path is None]
    names = ", ".join(library.name for library in missing)
    total = f"{len(program.libraries):,} needed"
    examination.saw("Libraries", f"{total}, missing {names}" if missing else f"{total}, all found")
    # The driver brings its own library, and its absence is already a finding.
    if any(finding.check == GpuAbsent.check() for finding in examination.report.findings):
        missing = [library for library in missing if library.name not in _DRIVER_LIBRARIES]
    old = [each for each in program.libraries if each.lacks]
    if old:
        lines = (probed(each.path, f"lacks {', '.join(each.lacks)}") for each in old)
        examination.find(LibraryTooOld(name=old[0].name, version=old[0].lacks[0]), *lines)
    if missing:
        examination.find(
            _with_whereabouts(missing, program.path),
            *(probed(each.needed_by, f"needs {each.name}: not found") for each in missing),
        )


def _with_whereabouts(missing: list[Library], program: Path) -> LibraryMissing:
    names = ", ".join(library.name for library in missing)
    for library in missing:
        if copy := nearby(library.name, program):
            return LibraryMissing(names, library.name, folder=str(copy.absolute().parent))
    other = nearby(missing[0].name, program, other_versions=True)
    return LibraryMissing(names, missing[0].name, other=str(other) if other else None)


def _check_every_pair(examination: Examination, program: Program, gpus: list[Gpu]) -> None:
    """The facts pair all of the program's code with the first GPU. These are the other pairs."""
    held = architectures(program.codes)
    if not held or not _covered(held, gpus[0]):
        return
    for gpu in gpus[1:]:
        if not _covered(held, gpu):
            shown = probed(f"GPU {gpu.index}", f"{gpu.name}, compute capability {gpu.capability}")
            examination.find(OtherGpuNotCovered(name=gpu.name, held=held), shown)
    lists = [architectures(module) for module in program.modules]
    if stale := [listed for listed in lists if not _covered(listed, gpus[0])]:
        text = f"{counted(len(stale), 'compiled file')} of {len(lists)} with only {stale[0]}"
        examination.find(ProgramMixedCode(held=stale[0]), probed(program.path, text))


def _covered(listed: str, gpu: Gpu) -> bool:
    capability = Version.parse(gpu.capability)
    return capability is None or covers(listed, capability)
