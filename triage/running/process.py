"""Starts a program, and passes its input, output and signals through unchanged."""

import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Listener = Callable[[int, bytes], None]  # Gets 1 or 2, for standard output or error, and the bytes.
_PASSED_ON = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGBREAK")
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_QUIET_SECONDS = 0.3  # After the end, a child that the program left behind is not waited for.


class _Channel(threading.Thread):
    """Carries one of the program's streams to ours."""

    def __init__(self, target: int, listen: Listener, as_terminal: bool) -> None:
        super().__init__(daemon=True)
        self._target, self._listen = target, listen
        self._ours, self.theirs = _terminal() if as_terminal else os.pipe()
        self._waiting_since: float | None = None
        self.copy_size()

    def run(self) -> None:
        while data := self._read():
            with suppress(OSError):  # If our reader has gone, the training still goes on.
                _write_all(self._target, data)
            with suppress(Exception):
                self._listen(self._target, data)
        os.close(self._ours)

    def _read(self) -> bytes:
        self._waiting_since = time.monotonic()
        try:
            return os.read(self._ours, 65536)
        except OSError:  # A terminal's way to say that it is closed.
            return b""
        finally:
            self._waiting_since = None

    def finish(self) -> None:
        while self.is_alive():
            self.join(0.05)
            if (since := self._waiting_since) and time.monotonic() - since > _QUIET_SECONDS:
                return

    def copy_size(self) -> None:
        if sys.platform != "win32":
            import termios

            with suppress(OSError, termios.error):
                termios.tcsetwinsize(self._ours, termios.tcgetwinsize(self._target))


class Process:
    def __init__(self, command: list[str], env: dict[str, str], listen: Listener, buffers: bool):
        """A program that `buffers` holds its output back unless it sees a terminal, and loses it
        in a crash, so it always gets one. Raises OSError."""
        # One channel keeps the order of two streams that go to the same place.
        targets = (1,) if _same_place(1, 2) else (1, 2)
        self._channels = [_Channel(fd, listen, buffers or os.isatty(fd)) for fd in targets]
        self.interrupted = False
        out, err = self._channels[0].theirs, self._channels[-1].theirs
        try:
            self._process = subprocess.Popen(command, env=env, stdout=out, stderr=err)
        finally:
            for channel in self._channels:
                os.close(channel.theirs)
                channel.start()

    def wait(self) -> int:
        """Its status, or minus the signal that ended it."""
        with self._signals_passed_on():
            status = self._process.wait()
            for channel in self._channels:
                channel.finish()
        return status

    def stop(self) -> None:
        self._process.terminate()

    @contextmanager
    def _signals_passed_on(self) -> Iterator[None]:
        wanted = dict.fromkeys(_PASSED_ON, self._pass_on) | {"SIGWINCH": self._resize}
        numbers = {
            getattr(signal, name): act for name, act in wanted.items() if hasattr(signal, name)
        }
        before = {
            number: signal.signal(number, act)
            for number, act in numbers.items()
            if signal.getsignal(number) is not signal.SIG_IGN  # As under nohup.
        }
        try:
            yield
        finally:
            for number, act in before.items():
                signal.signal(number, act)

    def _pass_on(self, number: int, _: object) -> None:
        name = signal.Signals(number).name
        self.interrupted = self.interrupted or not name.startswith("SIGUSR")
        if not (name in _FROM_KEYBOARD and _has_the_keyboard()):  # Then it has had its own.
            self._process.send_signal(number)

    def _resize(self, number: int, _: object) -> None:
        for channel in self._channels:
            channel.copy_size()


def _terminal() -> tuple[int, int]:
    """One that leaves the bytes as they are; a pipe where none is to be had."""
    if sys.platform != "win32":
        import termios

        with suppress(OSError):
            ours, theirs = os.openpty()
            settings = termios.tcgetattr(theirs)
            settings[1] &= ~termios.OPOST
            termios.tcsetattr(theirs, termios.TCSANOW, settings)
            return ours, theirs
    return os.pipe()


def _has_the_keyboard() -> bool:
    if sys.platform == "win32":
        return True
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _same_place(one: int, other: int) -> bool:
    with suppress(OSError):
        both_shown = os.isatty(one) and os.isatty(other)
        return both_shown if sys.platform == "win32" else os.path.sameopenfile(one, other)
    return False


def _write_all(target: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(target, data) :]
        except BlockingIOError:
            select.select([], [target], [])
