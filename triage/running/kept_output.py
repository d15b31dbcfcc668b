"""Keeps the start and the end of a program's output, however long it runs."""

import threading

from triage.intake.decoding import NOT_IN_TEXT

HEAD = TAIL = 1024**2  # Bytes.
_LONGEST_LINE = 65536


class KeptOutput:
    def __init__(self) -> None:
        self.size = 0
        self._head, self._tail = bytearray(), bytearray()
        self._open_lines: dict[int, bytes] = {}
        self._lock = threading.Lock()

    def add(self, stream: int, data: bytes) -> None:
        """Whole lines only, so that two streams do not break into each other's."""
        # Darknet prints whatever a damaged list holds, and the rest must still be read as a log.
        data = data.translate(None, NOT_IN_TEXT + b"\0")
        with self._lock:
            self.size += len(data)
            data = self._open_lines.pop(stream, b"") + data
            end = data.rfind(b"\n") + 1 or (len(data) if len(data) > _LONGEST_LINE else 0)
            self._open_lines[stream] = data[end:]
            (self._head if len(self._head) < HEAD else self._tail).extend(data[:end])
            if len(self._tail) > 2 * TAIL:
                del self._tail[: self._tail.find(b"\n", TAIL) + 1 or TAIL]

    def latest(self, size: int) -> bytes:
        with self._lock:
            kept = (self._head[-size:] + self._tail[-size:])[-size:]
        return bytes(kept if len(kept) < size else kept.partition(b"\n")[2])

    def whole(self) -> bytes:
        with self._lock:
            unfinished = (line + b"\n" for line in self._open_lines.values() if line)
            return b"".join([self._head, self._tail, *unfinished])
