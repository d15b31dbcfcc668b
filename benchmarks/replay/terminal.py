"""Runs commands as a person would: in bash, at a terminal."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MOST_OUTPUT = 3_000_000  # Some failures print for ever.


@dataclass(frozen=True)
class Result:
    output: str
    status: int | None  # None if we stopped it.


def run(script: str, folder: Path, env: dict[str, str], seconds: int, until: str = "") -> Result:
    """`until` is a pattern for output after which there is no need to wait."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        ["bash", "-c", f"{script}\nexit $?"],  # With a last line, bash reports a crash.
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    )
    os.close(theirs)
    output, deadline, stopped = b"", time.monotonic() + seconds, True
    while len(output) < MOST_OUTPUT and not (until and re.search(until.encode(), output[-9000:])):
        if not select.select([ours], [], [], max(deadline - time.monotonic(), 0))[0]:
            break
        try:
            output += os.read(ours, 65536)
        except OSError:  # The last process has closed the terminal.
            stopped = False
            break
    if stopped and "triage run" in script:
        output += _interrupt(process, ours)
    if stopped:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    status = process.wait()
    os.close(ours)
    return Result(
        output.decode(errors="replace").replace("\r\n", "\n"), None if stopped else status
    )


def _interrupt(process: subprocess.Popen[bytes], ours: int) -> bytes:
    """Ctrl+C, and then time for the answer."""
    os.killpg(process.pid, signal.SIGINT)
    output = b""
    with suppress(OSError):
        while select.select([ours], [], [], 20)[0] and len(output) < 10 * MOST_OUTPUT:
            output += os.read(ours, 65536)
    return output
