"""The user's files as they would be after some edits. Nothing here writes to the disk."""

import os
from dataclasses import dataclass
from functools import cache

from triage.edits.edit import Edit


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    before: bytes | None  # None for a new file.
    after: bytes


class Draft:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self._on_disk = cache(read_if_there)
        self._edited: dict[str, bytes] = {}
        self._real_folder = cache(os.path.realpath)
        self.real = cache(self._real)

    def _real(self, path: str) -> str:
        """A link is followed, so that it stays a link, and a file with two names is edited once."""
        folder, name = os.path.split(path)
        return (
            os.path.realpath(path)
            if os.path.islink(path)
            else os.path.join(self._real_folder(folder), name)
        )

    def read(self, path: str) -> bytes | None:
        """None if there is no such file, or it cannot be read."""
        try:
            real = self.real(path)
            return self._edited[real] if real in self._edited else self._on_disk(real)
        except (OSError, ValueError):
            return None

    def has_file(self, path: str) -> bool:
        return os.path.isfile(path) or ("\0" not in path and self.real(path) in self._edited)

    def has_folder(self, path: str) -> bool:
        made = (self.real(edit.folder) for edit in self.edits if edit.folder)
        return os.path.isdir(path) or self.real(path) in made

    def locked(self, edit: Edit) -> str | None:
        """A file or folder that this edit would have to change, and may not."""
        paths = {self.real(path) for path in [*edit.files, *filter(None, [edit.folder])]}
        folders = set(map(_existing_part, {os.path.dirname(path) for path in paths}))
        return next((path for path in sorted(paths | folders) if _is_locked(path)), None)

    def preview(self, edit: Edit) -> list[Change]:
        return [Change(path, self.read(path), after) for path, after in edit.files.items()]

    def take(self, edit: Edit) -> None:
        self.edits.append(edit)
        self._edited |= {self.real(path): after for path, after in edit.files.items()}

    def changes(self) -> list[Change]:
        """Raises OSError for a file that is there and cannot be read."""
        every = (Change(path, self._on_disk(path), after) for path, after in self._edited.items())
        return [change for change in every if change.before != change.after]

    def new_folders(self) -> list[str]:
        """Outermost first."""
        wanted = {os.path.dirname(path) for path in self._edited}
        wanted |= {self.real(edit.folder) for edit in self.edits if edit.folder}
        missing = set()
        for folder in wanted:
            while not os.path.lexists(folder) and folder not in missing:
                missing.add(folder)
                folder = os.path.dirname(folder)
        return sorted(missing)


def read_if_there(path: str) -> bytes | None:
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        if os.path.lexists(path):
            raise OSError(0, "not a plain file", path)
        return None
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _existing_part(folder: str) -> str:
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder


def _is_locked(path: str) -> bool:
    """Root may write to anything, but the owner's wish counts for root too."""
    try:
        return not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))
    except FileNotFoundError:
        return False
    except OSError:
        return True
