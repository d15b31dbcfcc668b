"""How a program ended, in the words that a shell would print and the rules know."""

import errno
import re
import signal
from dataclasses import dataclass

from triage.darknet.findings.on_machine import OutputBreaksOff
from triage.model.report import Evidence, Report

_WINDOWS_CRASHES = {
    0xC0000005: "Access violation",
    0xC000001D: "Illegal instruction",
    0xC000007B: "The application was unable to start correctly",
    0xC0000094: "Floating point exception",  # As Unix also calls a division of whole numbers by 0.
    0xC00000FD: "Segmentation fault: stack overflow",
    0xC0000135: "The application was unable to start correctly",  # A DLL is missing.
    0xC0000139: "The application was unable to start correctly",
    0xC0000374: "corrupted double-linked list",  # The heap is damaged.
    0xC0000409: "Aborted (core dumped)",
}
_WINDOWS_CONTROL_C = 0xC000013A
_ASKED_TO_STOP = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_BUILD_LINE = re.compile(rb"(?m)^(gcc|g\+\+|nvcc|make|\[ *\d+%\]|-- )")
_LAST_WORDS = re.compile(
    rb"(?i)saving weights.*_final\.weights|predicted in|mean average precision|mAP@|detection time"
    rb"|stream closed|anchors ?=|enter image path|max batch limit|train from the beginning|\^C"
)


@dataclass(frozen=True, slots=True)
class Ending:
    status: int  # For us to exit with.
    line: str = ""  # What a shell would have printed.
    stopped: bool = False  # By its user.

    @property
    def failed(self) -> bool:
        return self.status != 0 and not self.stopped


def ending_of(code: int, interrupted: bool) -> Ending:
    """`code` is Python's: minus the signal on Unix, and a 32-bit status on Windows."""
    if code < 0:
        stopped = -code in (getattr(signal, name, None) for name in _ASKED_TO_STOP)
        words = (signal.strsignal(-code) or f"Signal {-code}").partition(":")[0]
        return Ending(128 - code, "" if stopped else words, stopped)
    if code < 2**31:
        return Ending(code, stopped=interrupted)
    signed = code - 2**32  # The same bits, which is all that `exit` can pass on.
    if code == _WINDOWS_CONTROL_C:
        return Ending(signed, stopped=True)
    return Ending(
        signed, f"{_WINDOWS_CRASHES.get(code, 'darknet.exe has stopped working')} (0x{code:08X})"
    )


def never_started(program: str, error: OSError) -> Ending:
    if error.errno == errno.ENOENT:
        has_folder = re.search(r"[/\\]", program)
        return Ending(127, f"{program}: {error.strerror if has_folder else 'command not found'}")
    binary = "cannot execute binary file: " * (error.errno == errno.ENOEXEC)
    return Ending(126, f"{program}: {binary}{error.strerror}")


def note_if_broken_off(report: Report, last_output: bytes) -> None:
    """Darknet has started, and not printed what it prints last. A pipe does not show a crash."""
    runs = report.runs[-1:]
    started = any(r.networks or r.training.iterations or "program" in r.facts for r in runs)
    if started and not _BUILD_LINE.search(last_output) and not _LAST_WORDS.search(last_output):
        last_line = last_output.rstrip().rpartition(b"\n")[2].decode(errors="replace").strip()
        report.intent = "failure"
        report.findings.append(
            OutputBreaksOff().at(Evidence("stdin", None, last_line[:200], "probe"))
        )
