"""Writes a step's `rerun`, `build` or `cfg` as the command that does it for this reporter."""

import re
import shlex
from collections.abc import Callable, Iterator

from triage.darknet.build import cmake, make, other_projects, plan, windows
from triage.darknet.command import mending
from triage.darknet.gpu import architectures
from triage.darknet.signals.build import build_with, drops_cudnn
from triage.darknet.signals.command import command_input, given_command
from triage.darknet.signals.files import known_files
from triage.darknet.signals.project import project_in_dockerfile, project_kind
from triage.darknet.signals.setup import program_fork, program_path, system_shell
from triage.engine.case import Case
from triage.engine.domain import Written
from triage.engine.rules.shells import WINDOWS_SHELLS

_BUILDERS = {
    "make": make.write,
    "cmake": cmake.write,
    "vcpkg": windows.by_script,
    "msvc": windows.by_visual_studio,
    "ros": other_projects.write,
    "dotnet": other_projects.write,
    "other": other_projects.write,
}
_SETTING = re.compile(r"\w+=[\w.,-]+")
# The last `filters=` above each detection layer.
_HEAD_FILTERS = r"^ *filters *=[^\r\n]*(?=[^[]*^\[(yolo|region|Gaussian_yolo)\])"
_VIDEO = re.compile(r"\.(mp4|avi|mov|mkv|webm)$|://", re.IGNORECASE)


def rerun(case: Case, words: list[str]) -> Written:
    """With no command to go by there is none to give, unless the step says what to run."""
    changes, given = mending.read_changes(words), given_command(case)
    if given.script and not changes.action:
        return Written(command=mending.mend_script(given.script, changes, system_shell(case)))
    if not (given.darknet.line.words or changes.action) or program_fork(case) == "caffe":
        return Written()
    if project_kind(case) and not given.darknet.line.words:
        return Written()
    return Written(command=mending.mend(given.darknet, changes, setting_of(case)))


def setting_of(case: Case) -> mending.Setting:
    files = known_files(case)
    trains = case.run.training.iterations or any(case.printed("learning_rate"))
    if _VIDEO.search(command_input(case) or ""):
        action = "demo"
    else:
        finished = files.get("weights", "").endswith(".weights") or "input" in files
        action = "test" if finished and not trains else "train"
    return mending.Setting(
        system_shell(case), program_fork(case), program_path(case), action, files
    )


def build(case: Case, words: list[str]) -> Written:
    wanted = build_with(case, plan.read_changes(words))
    if wanted.fork == "caffe" and wanted.tool == "cmake" and wanted.targets:
        how = (
            "In `CMakeLists.txt`, replace all the `-gencode` lines of `CUDA_NVCC_FLAGS` with this."
        )
        flags = architectures.cubin_flags(wanted.targets.capabilities)
        return Written(f"{how} Then run `cmake .. && make` in the build folder.", snippet=flags)
    written = _BUILDERS[wanted.tool](wanted)
    said = [written.how]
    if wanted.tool == "make" and drops_cudnn(case, wanted):
        said.append(
            "cuDNN is off, because pjreddie's source does not compile with cuDNN 8 or later."
        )
    if wanted.patches and wanted.tool == "make":
        said.append("`sed` updates that source, and keeps each old file as `.bak`.")
    if written.command and project_in_dockerfile(case):
        said.append("Put this in your Dockerfile, in place of the line that builds darknet.")
    return Written(" ".join(said), written.command, written.snippet)


def cfg(case: Case, words: list[str]) -> Written:
    """The step's text names the settings, so it is whole without the command."""
    file = known_files(case).get("cfg")
    words = [setting for word in words for setting in word.split()]  # A signal may give several.
    if not (file and all(map(_SETTING.fullmatch, words))) or system_shell(case) in WINDOWS_SHELLS:
        return Written()
    edits = [
        f"s/{_HEAD_FILTERS}/{word}/gm" if key == "filters" else f"s/^ *{key} *=.*/{word}/"
        for word in words
        for key in word.split("=")[:1]
    ]
    if any(word.startswith("filters=") for word in words):
        script = "; ".join(edit if edit.endswith("/gm") else f"{edit}gm" for edit in edits)
        command = f"perl -0777 -pi.bak -e '{script}' {file.typed}"
    else:
        command = f"sed -i.bak '{'; '.join(edits)}' {file.typed}"
    return Written("This command does it, and keeps the old file as `.bak`.", command)


WRITERS: dict[str, Callable[[Case, list[str]], Written]] = {
    "rerun": rerun,
    "build": build,
    "cfg": cfg,
}


def change_faults(kind: str, template: str) -> Iterator[str]:
    """The words that mean nothing. What a template computes can be judged only when it runs."""
    words = re.sub(r"\{%.*?%\}", " ", re.sub(r"\{\{.*?\}\}", "1", template, flags=re.S), flags=re.S)
    try:
        stated = [word for word in shlex.split(words) if word != "1"]
        if kind == "cfg":
            yield from (
                f"{word!r} is no `key=value`" for word in stated if not _SETTING.fullmatch(word)
            )
        else:
            (plan if kind == "build" else mending).read_changes(stated)
    except ValueError as error:
        yield str(error)
