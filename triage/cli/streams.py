"""Watches a stream while it is read: to echo it, or to show how far a long read has got."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from triage.intake.source import Post, Source

LONG_READ = 20_000_000  # Bytes.
LAST_OUTPUT = 16_384
_REDRAW_SECONDS = 0.2


class _Watched(io.RawIOBase):
    def __init__(self, stream: IO[bytes], watch: Callable[[bytes], None]) -> None:
        self._stream, self._watch = stream, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 returns what has arrived, so a pipe is echoed as it comes.
        data: bytes = getattr(self._stream, "read1", self._stream.read)(len(buffer))
        buffer[: len(data)] = data
        self._watch(data)
        return len(data)


def echoed(source: Source, last_output: bytearray) -> Source:
    """Copies the source to the terminal. Standard error keeps standard output for the answer."""

    def echo(data: bytes) -> None:
        last_output[:] = (last_output + data)[-LAST_OUTPUT:]
        with suppress(OSError):  # To stop reading would end the training that writes to us.
            sys.stderr.buffer.write(data)
            sys.stderr.buffer.flush()

    return _watched(source, echo, lambda: None)


def with_progress(source: Source) -> Source:
    size = 0
    with suppress(OSError):  # Reading it will say what is wrong.
        size = Path(source.name).stat().st_size
    if size < LONG_READ or not sys.stderr.isatty():
        return source
    done, drawn_at = 0, 0.0

    def draw(data: bytes) -> None:
        nonlocal done, drawn_at
        done += len(data)
        if time.monotonic() - drawn_at > _REDRAW_SECONDS:
            drawn_at = time.monotonic()
            print(
                f"\rReading {size / 1e6:,.0f} MB: {min(done / size, 1):4.0%}",
                end="",
                file=sys.stderr,
                flush=True,
            )

    return _watched(source, draw, lambda: print("\r" + " " * 32 + "\r", end="", file=sys.stderr))


def _watched(source: Source, watch: Callable[[bytes], None], finish: Callable[[], None]) -> Source:
    opener = source.content
    if isinstance(opener, Post):
        return source

    @contextmanager
    def open_watched() -> Iterator[IO[bytes]]:
        with opener() as stream:
            try:
                yield io.BufferedReader(_Watched(stream, watch))
            finally:
                finish()

    return replace(source, content=open_watched)
