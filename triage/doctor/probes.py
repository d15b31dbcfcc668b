"""The order of the probes: the machine, then the program, then the training set-up."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from triage.darknet.findings.on_machine import ProgramNotBuilt, ToolkitForNextBuild
from triage.darknet.signals.contents import about_building
from triage.doctor.binary.build_files import find_build_file
from triage.doctor.binary.program import Program, find_program, read_program
from triage.doctor.binary.program_checks import check_build_file, check_program, state_program
from triage.doctor.examination import Examination, probed
from triage.doctor.machine.gpus import examine_gpus
from triage.doctor.machine.library_paths import is_file, is_folder
from triage.doctor.machine.nvml import Gpu
from triage.doctor.machine.system import examine_system
from triage.doctor.machine.toolchain import examine_toolchain
from triage.doctor.project.arguments import assign_roles
from triage.doctor.project.dataset import Progress
from triage.doctor.project.project_checks import Project
from triage.engine.case import Case
from triage.errors import InputError
from triage.model.report import Report


def examine(
    files: Iterable[Path] = (),
    darknet: Path | None = None,
    detect: bool = False,
    progress: Progress = lambda done, total: None,
) -> Examination:
    """`darknet` is the program or its checkout. With `detect`, what only training needs is left."""
    roles = assign_roles(files)
    examination = examine_machine_and_program(darknet)
    Project(examination, roles, "detect" if detect else "either").examine(progress)
    return examination


def examine_machine_and_program(darknet: Path | None) -> Examination:
    program = _given_program(darknet) if darknet else _usual_program()
    examination = Examination()
    gpus = _examine_machine(examination)
    if program:
        state_program(examination, program)
        check_program(examination, program, gpus)
    elif darknet:
        examination.saw("Program", f"none built in {darknet}")
        examination.find(ProgramNotBuilt(), probed(darknet, "contains no darknet program"))
    else:
        examination.saw("Program", "none here or on PATH; name it with --darknet")
    if build := find_build_file(program.path.parent if program else darknet or Path()):
        check_build_file(examination, build, gpus)
    if gpus and examination.fact("cuda_toolkit") and not (program and program.uses_gpu):
        gcc = (examination.fact("compiler") or "").partition("gcc ")[2]
        examination.find(ToolkitForNextBuild(gcc=gcc or None))
    return examination


def examine_for_build(in_checkout: bool) -> Examination:
    """The machine and the build files. A program that is there is older than the build."""
    examination = Examination()
    _examine_machine(examination)
    if in_checkout and (build := find_build_file(Path())):
        examination.saw("Build", str(build.path), program=build.program)
    return examination


def add_machine_facts(report: Report) -> None:
    """For a log made on this machine. What the log itself shows still comes first."""
    examination = Examination()
    _examine_machine(examination)
    program = _usual_program()
    if program and _may_have_printed(program, report):
        state_program(examination, program)
    if build := find_build_file(program.path.parent if program else Path()):
        examination.saw("Build", str(build.path), build_system=build.system)
    report.facts |= examination.report.facts


def _examine_machine(examination: Examination) -> list[Gpu]:
    release = version("darknet-triage")
    examination.state("doctor", release, probed("triage doctor", release))
    examine_system(examination)
    gpus = examine_gpus(examination)
    examine_toolchain(examination)
    return gpus


def _given_program(darknet: Path) -> Program | None:
    if is_folder(darknet):
        if not os.access(darknet, os.X_OK):
            raise InputError(f"{darknet}: Permission denied")
        return read_program(path) if (path := find_program(darknet)) else None
    return read_program(
        darknet if is_file(darknet) else Path(shutil.which(str(darknet)) or darknet)
    )


def _usual_program() -> Program | None:
    with suppress(InputError):  # Such as a script of that name, which nobody asked about.
        return read_program(path) if (path := find_program()) else None
    return None


def _may_have_printed(program: Program, report: Report) -> bool:
    """Not a build's log, which the program predates, nor another fork's."""
    for run in report.runs:
        named = run.facts.get("program")
        if named and program.name and not program.name.startswith(named.value):
            return False
        if run.errors and about_building(Case(report, run)):
            return False
    return True
