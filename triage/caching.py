"""Keeps what is slow to build in the user's own cache folder, never the shared temporary one."""

import contextlib
import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import lark
from platformdirs import user_cache_path

T = TypeVar("T")


def cached(name: str, depends_on: str, build: Callable[[], T], keep: int = 20) -> T:
    """`build()`, or its result from an earlier process. A broken cache only costs time.

    Of the results with this name, the newest `keep` stay.
    """
    key = f"{depends_on}{lark.__version__}{sys.version}".encode()
    try:
        path = user_cache_path("darknet-triage") / f"{name}-{hashlib.sha256(key).hexdigest()[:16]}"
    except RuntimeError:  # There is no home folder.
        return build()
    with contextlib.suppress(Exception):
        data = memoryview(path.read_bytes())
        if data[:4] == _checksum(data[4:]):  # A damaged pickle may load, and fail later.
            stored: T = pickle.loads(data[4:])
            return stored
    value = build()
    with contextlib.suppress(OSError):
        _write_whole(path, pickle.dumps(value))
        namesakes = path.parent.glob(f"{name}-{'?' * 16}")
        for old in sorted(namesakes, key=lambda each: -each.stat().st_mtime)[keep:]:
            old.unlink()
    return value


def _write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    with draft.open("wb") as file:
        file.writelines([_checksum(data), data])
    draft.replace(path)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
