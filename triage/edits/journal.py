"""Keeps what each fix replaced, in `.triage-undo/` of the folder where it was run."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from triage.edits.draft import Change
from triage.errors import TriageError

FOLDER = Path(".triage-undo")
_DATABASE = FOLDER / "originals.db"
_IGNORE = FOLDER / ".gitignore"
# The lock is held until the connection closes, so two fixes never write at once.
_OPENING = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS fixes (id INTEGER PRIMARY KEY, finished INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS files (fix INTEGER, path BLOB, before BLOB, after_digest BLOB);
CREATE TABLE IF NOT EXISTS folders (fix INTEGER, path BLOB);
COMMIT;
"""


@dataclass(frozen=True, slots=True)
class Original:
    path: str
    before: bytes | None  # None if the fix made the file.
    after_digest: bytes


@dataclass(frozen=True, slots=True)
class Fix:
    id: int
    finished: bool
    files: list[Original]
    folders: list[str]


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._here = database, os.path.join(os.path.realpath("."), "")

    def begin(self, changes: list[Change], folders: list[str]) -> Fix:
        """When this returns, the originals are safe on the disk."""
        files = [Original(each.path, each.before, digest(each.after)) for each in changes]
        with self._database as database:
            fix = database.execute("INSERT INTO fixes (finished) VALUES (0)").lastrowid or 0
            rows = (
                (fix, self._stored(file.path), file.before, file.after_digest) for file in files
            )
            database.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", rows)
            made = ((fix, self._stored(folder)) for folder in folders)
            database.executemany("INSERT INTO folders VALUES (?, ?)", made)
        return Fix(fix, False, files, folders)

    def mark(self, fix: Fix, finished: bool) -> None:
        with self._database as database:
            database.execute("UPDATE fixes SET finished = ? WHERE id = ?", (finished, fix.id))

    def last(self) -> Fix | None:
        ask = self._database.execute
        for fix, finished in ask("SELECT id, finished FROM fixes ORDER BY id DESC").fetchall():
            rows = ask("SELECT path, before, after_digest FROM files WHERE fix = ?", (fix,))
            files = [Original(self._path(path), *rest) for path, *rest in rows]
            folders = ask("SELECT path FROM folders WHERE fix = ?", (fix,))
            return Fix(fix, bool(finished), files, [self._path(path) for (path,) in folders])
        return None

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM fixes").fetchone()[0])

    def forget(self, fix: Fix) -> None:
        with self._database as database:
            database.execute("DELETE FROM files WHERE fix = ?", (fix.id,))
            database.execute("DELETE FROM folders WHERE fix = ?", (fix.id,))
            database.execute("DELETE FROM fixes WHERE id = ?", (fix.id,))

    def _stored(self, path: str) -> bytes:
        """Relative, so that a copy of the project undoes its own files."""
        return os.fsencode(path.removeprefix(self._here))

    def _path(self, stored: bytes) -> str:
        return os.path.join(self._here, os.fsdecode(stored))


def has_journal() -> bool:
    return _DATABASE.exists()


@contextmanager
def open_journal() -> Iterator[Journal]:
    """Raises TriageError. A journal that is left empty is removed."""
    is_empty = not has_journal()
    try:
        FOLDER.mkdir(mode=0o700, exist_ok=True)
        with suppress(OSError):
            _IGNORE.write_text("*\n")
        with closing(sqlite3.connect(_DATABASE, timeout=0)) as database:
            database.executescript(_OPENING)
            journal = Journal(database)
            try:
                yield journal
            finally:
                is_empty = not journal.count()
    except sqlite3.Error as error:
        if "locked" in str(error):
            is_empty = False
            raise TriageError("another `triage fix` is running in this folder") from None
        raise TriageError(f"the originals cannot be kept in {FOLDER}: {error}") from None
    finally:
        with suppress(OSError):
            if is_empty:
                _DATABASE.unlink(missing_ok=True)
                _IGNORE.unlink(missing_ok=True)
                FOLDER.rmdir()
