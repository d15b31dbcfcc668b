"""What a build tool's or a loader's complaint is about, however it was worded or retyped."""

from triage.engine.case import Case, signal
from triage.prose.retyped_errors import is_library_file, missing_file, rejects_code

BUILD_TOOLS = {"make", "compiler", "nvcc", "linker", "cmake", "msbuild", "vcpkg"}


@signal("error.missing", str)
def error_missing(case: Case) -> str:
    """The header or library that the line says cannot be found, such as `cudnn.h`, `-lcuda` or
    `pthreadVC2.dll`; empty if there is none."""
    message = case.message
    if message is None or message.kind == "warning":
        return ""
    subject = message.subject or ""
    if message.source in ("compiler", "linker", "loader") and is_library_file(subject):
        return subject
    return missing_file(message.text)


@signal("error.rejects_code", bool)
def error_rejects_code(case: Case) -> bool:
    """The line is a compiler's or linker's error, or retypes one. A warning is not."""
    message = case.message
    if message is None or message.kind == "warning":
        return False
    if message.kind == "error":
        return message.source in ("compiler", "linker", "nvcc")
    return rejects_code(message.text)


@signal("error.only_warns", bool)
def error_only_warns(case: Case) -> bool:
    """The line is a warning, one of CMake's `--` lines, or the text under a `CMake Warning`."""
    message = case.message
    if message is None:
        return False
    if message.kind == "warning" or message.text.startswith("-- "):
        return True
    headers = [
        earlier.kind
        for earlier in case.run.messages
        if earlier.order <= message.order and earlier.text.startswith(("CMake W", "CMake E"))
    ]
    return headers[-1:] == ["warning"]


@signal("build.failed", bool)
def build_failed(case: Case) -> bool:
    """The post that holds this run also holds an error from a build tool."""
    runs = (run for run in case.report.runs if run.part == case.run.part)
    return any(error.source in BUILD_TOOLS for run in runs for error in run.errors)
