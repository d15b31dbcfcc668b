"""Replaces a file so that, whenever we are stopped, it is either all old or all new."""

import glob
import os
import stat
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
FEW = 100  # Files.
_WRITERS = 4  # Most of a write is waiting for the disk.
_UNFINISHED = ".triage-unfinished"


def write_each(write: Callable[[T, bool], None], files: Sequence[T]) -> None:
    """`write` is told whether to flush: a few files are flushed one by one, and many together.
    When this returns or raises, no write is under way."""

    def write_some(start: int) -> None:
        for file in files[start : start + FEW]:
            write(file, len(files) <= FEW)

    pool = ThreadPoolExecutor(_WRITERS)
    try:
        list(pool.map(write_some, range(0, len(files), FEW)))
    finally:
        pool.shutdown(cancel_futures=True)
    if len(files) > FEW and hasattr(os, "sync"):
        os.sync()


def replace_file(path: str, content: bytes, flush: bool) -> None:
    """It keeps its permissions and, if we may set that, its owner."""
    unfinished = os.path.join(os.path.dirname(path), f"{_UNFINISHED}-{threading.get_native_id()}")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    try:
        with open(unfinished, "xb") as file:
            if old:
                with suppress(OSError):  # Google Drive and FAT have no permissions.
                    os.chmod(unfinished, stat.S_IMODE(old.st_mode))
                    if hasattr(os, "chown"):
                        os.chown(unfinished, old.st_uid, old.st_gid)
            file.write(content)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        os.replace(unfinished, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(unfinished)
        raise OSError(error.errno, error.strerror, path) from None


def clear_unfinished(folder: str) -> None:
    """What `kill -9` left in the middle of a write."""
    for name in glob.glob(f"{_UNFINISHED}-*", root_dir=folder):
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))
