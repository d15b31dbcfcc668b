"""Which program the reporter runs, and where."""

import re

from triage.engine.case import Case, signal
from triage.engine.symptom_signals import report_text
from triage.model.report import FactName

_OTHER_LINUX = re.compile(
    r"(?i)centos|fedora|red ?hat|\brhel|manjaro|arch ?linux|opensuse|\b(yum|dnf|pacman) "
)


def _uncited(case: Case, name: FactName) -> str | None:
    """These facts word the fix; they do not show the cause, so they are no evidence for it."""
    found = case.find(name)
    return found.value if found else None


@signal("program.name", str, asks="fork")
def program_name(case: Case) -> str | None:
    """`darknet-pjreddie`, `darknet-alexeyab`, `darknet-hank`, `darknet` or `caffe-yolov3`."""
    return _uncited(case, "program")


@signal("program.fork", str, asks="fork")
def program_fork(case: Case) -> str | None:
    """`pjreddie`, `alexeyab`, `hank` or `caffe`."""
    name = program_name(case) or ""
    return "caffe" if name == "caffe-yolov3" else name.partition("-")[2] or None


@signal("program.newer_than", str)
def program_newer_than(case: Case) -> str | None:
    """The log's format shows source from this date or later, as 2021-07-18."""
    return _uncited(case, "checkout_after")


@signal("program.older_than", str)
def program_older_than(case: Case) -> str | None:
    """The log's format shows source from before this date."""
    return _uncited(case, "checkout_before")


@signal("system.os", str, asks="os")
def system_os(case: Case) -> str | None:
    """`linux`, `windows` or `macos`."""
    return _uncited(case, "os")


@signal("system.windows", bool)
def system_windows(case: Case) -> bool:
    """The system is known to be Windows."""
    return system_os(case) == "windows"


@signal("system.apt", bool, internal=True)
def system_apt(case: Case) -> bool:
    """Nothing shows a system other than Debian's family, such as Ubuntu."""
    return system_os(case) in (None, "linux") and not _OTHER_LINUX.search(report_text(case))


@signal("system.platform", str)
def system_platform(case: Case) -> str:
    """`colab`, `jetson`, `raspberry-pi`, `wsl` or `docker`; empty when nothing suggests one."""
    return _uncited(case, "platform") or ""


@signal("system.shell", str)
def system_shell(case: Case) -> str:
    """`bash`, `cmd`, `powershell` or `colab`: the prompt's, else the system's usual one."""
    if system_platform(case) == "colab":
        return "colab"
    return _uncited(case, "shell") or ("cmd" if system_windows(case) else "bash")


@signal("program.path", str)
def program_path(case: Case) -> str:
    """How to start darknet in the reporter's shell, such as `./darknet` or `darknet.exe`."""
    if program_fork(case) == "hank":
        return "darknet"
    return {"cmd": "darknet.exe", "powershell": "./darknet.exe"}.get(
        system_shell(case), "./darknet"
    )


@signal("build.system", str, asks="build")
def build_system(case: Case) -> str | None:
    """`make`, `cmake`, `msvc` or `vcpkg`: as shown, else the only one that the fork has."""
    fork = program_fork(case) or ""
    if fork in ("hank", "caffe"):
        return "cmake"
    only_make = fork == "pjreddie" or system_platform(case) == "colab"
    return _uncited(case, "build_system") or ("make" if only_make else None)


@signal("build.likely", str)
def build_likely(case: Case) -> str:
    """`build.system`, or else the usual one: `msvc` on Windows and `make` elsewhere."""
    return build_system(case) or ("msvc" if system_windows(case) else "make")


@signal("program.needs_gpu", bool)
def program_needs_gpu(case: Case) -> bool | None:
    """The program's file, or its banner, shows a build for NVIDIA GPUs."""
    built = case.fact("built_with_gpu")
    return None if built is None else built == "1"
