"""Writes a draft, wholly or not at all, and takes a written one back."""

import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from triage.edits.draft import Change, Draft, read_if_there
from triage.edits.journal import FOLDER, Fix, Journal, Original, digest
from triage.edits.safe_writes import clear_unfinished, replace_file, write_each
from triage.errors import TriageError


@dataclass(slots=True)
class Undone:
    restored: list[str] = field(default_factory=list)
    # Files that were changed again after the fix, each with a copy of its original if it had one.
    left_alone: dict[str, str | None] = field(default_factory=dict)


def apply(draft: Draft, journal: Journal) -> int:
    """How many files were written. Half of a renumbering is worse than none, so on any fault the
    files written so far are restored, and TriageError is raised."""
    changes = draft.changes()
    fix = journal.begin(changes, draft.new_folders())
    touched: list[Original] = []

    def write(pair: tuple[Change, Original], flush: bool) -> None:
        change, original = pair
        if read_if_there(change.path) != change.before:
            raise TriageError(f"{change.path} has changed since it was read")
        touched.append(original)
        replace_file(change.path, change.after, flush)

    try:
        for folder in fix.folders:
            os.mkdir(folder)
        write_each(write, list(zip(changes, fix.files, strict=True)))
    except (OSError, TriageError) as error:
        _restore(replace(fix, files=touched), journal)
        raise TriageError(f"{_reason(error)}. Nothing was changed") from None
    except KeyboardInterrupt:
        _restore(replace(fix, files=touched), journal)
        raise
    journal.mark(fix, finished=True)
    return len(changes)


def undo(fix: Fix, journal: Journal) -> Undone:
    journal.mark(fix, finished=False)  # If we are stopped now, the files are half restored.
    return _restore(fix, journal)


def _restore(fix: Fix, journal: Journal) -> Undone:
    undone = Undone()
    try:
        for folder in {os.path.dirname(file.path) for file in fix.files}:
            clear_unfinished(folder)
        # New files go first: on a full disk, that makes room.
        files = sorted(fix.files, key=lambda file: file.before is not None)
        write_each(partial(_restore_file, undone), files)
    except OSError as error:
        advice = "The originals are safe. Correct that, then run `triage fix --undo`"
        raise TriageError(f"{_reason(error)}. {advice}") from None
    for folder in reversed(fix.folders):
        with suppress(OSError):  # It has been put to use since.
            os.rmdir(folder)
    journal.forget(fix)
    return undone


def _restore_file(undone: Undone, file: Original, flush: bool) -> None:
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
    undone.restored.append(file.path)


def _copy_of(file: Original) -> str:
    name = os.path.basename(file.path)[-100:]
    with tempfile.NamedTemporaryFile(
        prefix="", suffix=f"-{name}", dir=FOLDER, delete=False
    ) as copy:
        copy.write(file.before or b"")
    return os.path.relpath(copy.name)


def _reason(error: OSError | TriageError) -> str:
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)
