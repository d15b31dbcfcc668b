"""Looking at the start of a byte stream, which may be a pipe, without using it up."""

import io
from collections.abc import Callable
from typing import IO

from triage.errors import InputError
from triage.intake.limits import BLOCK_BYTES, MB


class Stream:
    """`head` is its first block. Each read is reported to `count`, which may refuse it."""

    def __init__(
        self, name: str, raw: IO[bytes], count: Callable[[int], None] | None = None
    ) -> None:
        self.name = name
        self._raw = raw
        self._count = count
        self._unread = b""
        self.head = self._unread = self.read(BLOCK_BYTES)

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        """`size` bytes; fewer only at the end."""
        data, self._unread = self._unread[:size], self._unread[size:]
        while len(data) < size and (more := self._raw.read(size - len(data))):
            if self._count:
                self._count(len(more))
            data += more
        return data

    def read_whole(self, limit: int, what: str) -> bytes:
        data = self.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{self.name} is {what} of more than {limit // MB} MB")
        return data

    def peek_whole(self) -> IO[bytes] | None:
        """Another view of all of it, if it is in memory."""
        return io.BytesIO(self._raw.getvalue()) if isinstance(self._raw, io.BytesIO) else None

    def rewound(self) -> IO[bytes] | None:
        """The file behind this stream, if it allows seeking at no cost."""
        if self._count or not self._raw.seekable():
            return None
        self._raw.seek(0)
        return self._raw
