"""What people write in a .data file that darknet does not read as they meant it."""

import os
import re
from pathlib import Path

from triage.doctor.machine.library_paths import is_file
from triage.model.report import Fact

PATH_KEYS = ("train", "valid", "names", "labels", "backup")
KEYS = frozenset({"classes", *PATH_KEYS, "eval", "top", "results", "map"})
OTHER_NAMES = {"nc": "classes", "val": "valid", "validation": "valid", "name": "names"}
WITH_COLON = re.compile(r"(?m)^([ \t]*)([a-z]+)[ \t]*:[ \t]*(?=[^=\n]*$)")
_NAMES_INSIDE = re.compile(r"(?m)^names[ \t]*:[ \t]*(\[|\{|#.*$|$)")


def is_for_ultralytics(text: str) -> bool:
    """There the names themselves follow `names:`."""
    return _NAMES_INSIDE.search(text) is not None


def with_equal_signs(text: str) -> str:
    def mended(line: re.Match[str]) -> str:
        key = OTHER_NAMES.get(line[2], line[2])
        return f"{line[1]}{key} = " if key in KEYS else line[0]

    return WITH_COLON.sub(mended, text)


def as_written(setting: Fact) -> str:
    """With the spaces that darknet drops."""
    return setting.evidence.text.partition("=")[2].strip()


def plain_path(written: str) -> str:
    """Without the quotes and the comment, and with `~` spelt out."""
    bare = re.sub(r"\s+#.*", "", written).strip().strip("\"'“”‘’")
    return os.path.expanduser(bare) if re.match(r"~[/\\]", bare) else bare  # noqa: PTH111


def working_folder(data: Path, settings: dict[str, Fact]) -> Path:
    """Darknet takes relative paths from the folder that it runs in, which may not be ours."""
    named = [settings.get(key) for key in ("train", "valid", "names", "labels")]
    paths = [path for fact in named if fact and not (path := Path(fact.value)).is_absolute()]
    folders = [Path(), *Path(os.path.abspath(data)).parents]  # noqa: PTH100 (keeps links)
    return max(folders, key=lambda each: sum(is_file(each / path) for path in paths))
