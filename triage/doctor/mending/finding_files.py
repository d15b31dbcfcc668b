"""Looks for a file that is not where a .data file or a list says."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq

MOST_FILES = 1_000_000
_DEEPEST = 6
_SKIPPED = re.compile(r"\..*|__MACOSX|3rdparty|vcpkg|node_modules|site-packages|CMakeFiles")


class Files:
    """Those below a folder, by their names without the ending, in lower case."""

    def __init__(self, root: str) -> None:
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in islice(_below(root, ""), MOST_FILES):
            self._by_stem[_stem(path.rpartition("/")[2])].append(path)

    def __iter__(self) -> Iterator[str]:
        return (path for paths in self._by_stem.values() for path in paths)

    def like(self, path: str) -> list[str]:
        """Those with that name and any ending; the folders that match best come first."""
        name = re.split(r"[/\\]", path)[-1]
        found = self._by_stem.get(_stem(name), [])
        return sorted(found, key=lambda other: -_shared_folders(path, other))

    def best(self, path: str, candidates: list[str]) -> str | None:
        """The first, unless the next matches as well."""
        scores = [_shared_folders(path, other) for other in candidates[:2]]
        return candidates[0] if len(set(scores)) == len(scores) > 0 else None


def _below(root: str, folder: str) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(os.path.join(root, folder)), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if _SKIPPED.fullmatch(entry.name):
            continue
        if not os.path.isdir(entry) if entry.is_symlink() else not entry.is_dir():
            yield folder + entry.name
        elif folder.count("/") < _DEEPEST:
            yield from _below(root, f"{folder}{entry.name}/")


def _stem(name: str) -> str:
    """Also without the second ending that Windows hides."""
    return re.sub(r"(\.[a-z][a-z0-9]{1,4}){1,2}$", "", name.lower())


def _shared_folders(one: str, other: str) -> int:
    folders = (reversed(re.split(r"[/\\]+", path.lower())[:-1]) for path in (one, other))
    return len([*takewhile(bool, map(eq, *folders))])
