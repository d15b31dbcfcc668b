"""Writes a draft, wholly or not at all, and takes a written one back."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field

from triage.edits.draft import Change, Draft, read_if_there
from triage.edits.journal import FOLDER, Fix, Journal, Original, digest
from triage.edits.safe_writes import clear_unfinished, replace_file
from triage.errors import TriageError

FLUSHED_ONE_BY_ONE = 100  # More files than this are flushed together, at the end.


@dataclass(slots=True)
class Undone:
    restored: int = 0
    # Files that were changed again after the fix, each with a copy of its original if it had one.
    left_alone: dict[str, str | None] = field(default_factory=dict)


def apply(draft: Draft, journal: Journal) -> int:
    """How many files were written. Half of a renumbering is worse than none, so on any fault the
    files written so far are restored, and TriageError is raised."""
    changes = draft.changes()
    fix = journal.begin(changes, draft.new_folders())
    written = 0
    try:
        for folder in fix.folders:
            os.mkdir(folder)
        for change in changes:
            _write(change, flush=len(changes) <= FLUSHED_ONE_BY_ONE)
            written += 1
        _flush_together(len(changes))
    except (OSError, TriageError) as error:
        _restore(Fix(fix.id, False, fix.files[:written], fix.folders), journal)
        raise TriageError(f"{_reason(error)}. Nothing was changed") from None
    except KeyboardInterrupt:
        _restore(Fix(fix.id, False, fix.files[: written + 1], fix.folders), journal)
        raise
    journal.mark(fix, finished=True)
    return written


def undo(fix: Fix, journal: Journal) -> Undone:
    journal.mark(fix, finished=False)  # If we are stopped now, the files are half restored.
    return _restore(fix, journal)


def _write(change: Change, flush: bool) -> None:
    if read_if_there(change.path) != change.before:
        raise TriageError(f"{change.path} has changed since it was read")
    try:
        replace_file(change.path, change.after, flush)
    except OSError as error:
        raise OSError(error.errno, error.strerror, change.path) from None


def _restore(fix: Fix, journal: Journal) -> Undone:
    undone = Undone()
    try:
        for path in {os.path.dirname(file.path): file.path for file in fix.files}.values():
            clear_unfinished(path)
        # New files go first: on a full disk, that makes room.
        for file in sorted(fix.files, key=lambda file: file.before is not None):
            _restore_file(file, undone, flush=len(fix.files) <= FLUSHED_ONE_BY_ONE)
    except OSError as error:
        advice = "The originals are safe. Mend that, then run `triage fix --undo`"
        raise TriageError(f"{_reason(error)}. {advice}") from None
    for folder in reversed(fix.folders):
        with suppress(OSError):  # It has been put to use since.
            os.rmdir(folder)
    _flush_together(len(fix.files))
    journal.forget(fix)
    return undone


def _restore_file(file: Original, undone: Undone, flush: bool) -> None:
    is_plain = not os.path.islink(file.path) and not os.path.isdir(file.path)
    now = read_if_there(file.path) if is_plain else None
    if now == file.before:
        return
    if now is None or digest(now) != file.after_digest:
        undone.left_alone[file.path] = None if file.before is None else _copy_of(file)
        return
    if file.before is None:
        os.unlink(file.path)
    else:
        replace_file(file.path, file.before, flush)
    undone.restored += 1


def _copy_of(file: Original) -> str:
    name = os.path.basename(file.path)[-100:]
    with tempfile.NamedTemporaryFile(
        prefix="", suffix=f"-{name}", dir=FOLDER, delete=False
    ) as copy:
        copy.write(file.before or b"")
    return os.path.relpath(copy.name)


def _flush_together(files: int) -> None:
    if files > FLUSHED_ONE_BY_ONE and hasattr(os, "sync"):
        os.sync()


def _reason(error: OSError | TriageError) -> str:
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)
