"""The .data file: its form, the files that it names, and the backup folder."""

import difflib
import os
import re
from collections.abc import Iterator

from triage.doctor.mending.finding_files import Files
from triage.doctor.mending.set_up import SetUp, until_edited
from triage.doctor.project import data_file
from triage.doctor.project.data_file import KEYS, OTHER_NAMES, PATH_KEYS, as_written, plain_path
from triage.doctor.project.project_checks import DEFAULT_BACKUP
from triage.edits.edit import Edit
from triage.edits.text_lines import as_bytes, as_text

_NEEDED_KEYS = ("classes", "train", "valid", "names", "backup")
_OF_STOCK_FILES = re.compile(r"/backup/?|/home/pjreddie/.*")


@until_edited
def files_nearby(set_up: SetUp) -> Files:
    """Edits add no image, so the folders are read again only if the root has moved."""
    key = (Files, set_up.root())
    if key not in set_up.memory:
        set_up.memory[key] = 0, Files(set_up.root())
    files: Files = set_up.memory[key][1]
    return files


def with_setting(set_up: SetUp, key: str, value: object) -> dict[str, bytes]:
    """The .data file with that line changed, or added."""
    path = set_up.given("data") or ""
    if not (lines := set_up.lines(path)):
        return {}
    if setting := set_up.settings().get(key):
        number = setting.evidence.line or 1
        if key in PATH_KEYS:  # Darknet would take a comment for a part of the path.
            lines.replace(number, re.sub(r"(=[ \t]*).*", lambda s: f"{s[1]}{value}", lines[number]))
        else:
            lines.set_value(number, value)
    else:
        lines.add_after(lines.numbered()[-1][0], f"{key} = {value}")
    return {path: lines.content()}


def _colons(set_up: SetUp) -> Iterator[Edit]:
    path = set_up.given("data")
    text = as_text(set_up.draft.read(path) or b"") if path else ""
    meant = data_file.with_equal_signs(text)
    if path and meant != text and not data_file.is_for_ultralytics(text.replace("\r", "")):
        yield Edit(f"Write the lines of {path} as key = value.", {path: as_bytes(meant)})


def _keys(set_up: SetUp) -> Iterator[Edit]:
    path = set_up.given("data")
    for key in set_up.settings().keys() - KEYS:
        settings, lines = set_up.settings(), set_up.lines(path)
        near = difflib.get_close_matches(key.lower(), _NEEDED_KEYS, n=1, cutoff=0.8)
        meant = OTHER_NAMES.get(key) or next(iter(near), None)
        if path and lines and meant and meant not in settings and not re.match(rf"{meant}\d", key):
            number = settings[key].evidence.line or 1
            lines.replace(number, lines[number].replace(key, meant, 1))
            yield Edit(f"Write {meant} for {key} in {path}.", {path: lines.content()})


def _plain_paths(set_up: SetUp) -> Iterator[Edit]:
    for key in PATH_KEYS:
        written = as_written(set_up.settings()[key]) if key in set_up.settings() else ""
        plain = plain_path(written)
        if os.name != "nt":
            plain = re.sub(r"\\+", "/", plain) if not re.match(r"\w:", plain) else plain
        if plain and plain != written and not os.path.exists(set_up.at(written)):
            what = (
                f"Write the path after {key}= plainly, because darknet reads it exactly as written."
            )
            yield Edit(what, with_setting(set_up, key, plain))


def _moved_files(set_up: SetUp) -> Iterator[Edit]:
    for key in ("names", "labels", *(("train", "valid") if set_up.trains else ())):
        setting, data = set_up.settings().get(key), set_up.given("data") or ""
        if not setting or _is_there(set_up, set_up.at(setting.value)):
            continue
        written = as_written(setting)
        if (content := set_up.draft.read(set_up.at(written))) is not None:
            yield from _without_spaces(set_up, key, written, content)
            continue
        name = re.split(r"[/\\]", written)[-1].lower()
        named = (path for path in files_nearby(set_up).like(written) if _has_name(path, name))
        found = [path for path in named if " " not in path]
        beside = [path for path in found if _same_folder(set_up.at(path), data)]
        if path := files_nearby(set_up).best(written, beside or found):
            doubt = (
                ""
                if len(found) == len(beside) == 1
                else "It has the same name, but it may be a different file."
            )
            what = f"Point {key}= at {path}, since {written} does not exist."
            yield Edit(what, with_setting(set_up, key, path), doubt=doubt)


def _without_spaces(set_up: SetUp, key: str, written: str, content: bytes) -> Iterator[Edit]:
    inside = os.path.relpath(set_up.at(written), set_up.root()) if os.name != "nt" else written
    if " " not in inside:
        yield Edit(f"Shorten {key}= to a path without spaces.", with_setting(set_up, key, inside))
    elif copy := new_beside_data(set_up, os.path.basename(written).replace(" ", "_")):
        what = f"Copy {written} to {copy}, because darknet removes the spaces in a path."
        files = {set_up.at(copy): content, **with_setting(set_up, key, copy)}
        yield Edit(what, files, doubt="Darknet would not see later changes to the first file.")


def new_beside_data(set_up: SetUp, name: str) -> str | None:
    """A path for a new file, as the .data file would name it."""
    folder = os.path.relpath(os.path.dirname(set_up.given("data") or "") or ".", set_up.root())
    path = os.path.normpath(os.path.join("" if " " in folder else folder, name))
    return None if _is_there(set_up, set_up.at(path)) else path


def _backup_folder(set_up: SetUp) -> Iterator[Edit]:
    setting = set_up.settings().get("backup")
    value = setting.value if setting else DEFAULT_BACKUP
    folder = set_up.at(value)
    if not set_up.trains or set_up.draft.has_folder(folder) or os.path.lexists(folder):
        return
    not_theirs = _OF_STOCK_FILES.fullmatch(value)
    plain = setting and as_written(setting) == value and not re.match(r"\w:", value)
    if not not_theirs and (plain or os.name == "nt") and _is_within_reach(set_up, folder):
        yield Edit(f"Make the backup folder {os.path.normpath(folder)}.", folder=folder)
    elif not os.path.isfile(own := set_up.at("backup")):
        doubt = "" if not_theirs else f"{value} may be on a drive that is not connected now."
        what = "Save the weights in the folder backup."
        yield Edit(what, with_setting(set_up, "backup", "backup"), own, doubt)


def _is_within_reach(set_up: SetUp, folder: str) -> bool:
    """A folder made where a drive should be mounted would hide that it is not."""
    full = os.path.abspath(folder)
    homes = (
        os.path.join(os.path.abspath(each), "") for each in (set_up.root(), os.path.expanduser("~"))
    )
    on_drive = re.search(r"/g?drive/|/media/|/mnt/", full)
    above = os.path.dirname(full)
    return (os.path.isdir(above) and above != "/") or (
        not on_drive and full.startswith(tuple(homes))
    )


def _is_there(set_up: SetUp, path: str) -> bool:
    return os.path.lexists(path) or set_up.draft.has_file(path)


def _has_name(path: str, name: str) -> bool:
    return path.lower().rpartition("/")[2] in (name, f"{name}.txt")


def _same_folder(one: str, other: str) -> bool:
    return len({os.path.realpath(os.path.dirname(path)) for path in (one, other)}) == 1


MENDERS = (_colons, _keys, _plain_paths, _moved_files, _backup_folder)
