"""Replaces a file so that, whenever we are stopped, it is either all old or all new."""

import os
import stat
from contextlib import suppress

_UNFINISHED = ".triage-unfinished"


def replace_file(path: str, content: bytes, flush: bool) -> None:
    """It keeps its permissions and, if we may set that, its owner."""
    unfinished = _unfinished_beside(path)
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
    except BaseException:
        clear_unfinished(path)
        raise


def clear_unfinished(path: str) -> None:
    """What `kill -9` left in the middle of a write."""
    with suppress(OSError):
        os.unlink(_unfinished_beside(path))


def _unfinished_beside(path: str) -> str:
    return os.path.join(os.path.dirname(path), _UNFINISHED)
