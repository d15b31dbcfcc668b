"""The lists of images: what is not a path, paths that lead nowhere, and lists that are lacking."""

import os
import re
from collections.abc import Callable, Iterator

from triage.doctor.examination import counted
from triage.doctor.mending.data_edits import files_nearby, new_beside_data, with_setting
from triage.doctor.mending.finding_files import Files
from triage.doctor.mending.set_up import LISTS, SetUp
from triage.doctor.project import labels
from triage.doctor.project.images import IMAGE_NAME, OTHER_NAME, image_fault
from triage.edits.edit import Edit
from triage.edits.text_lines import Lines, as_bytes

_BETWEEN_PATHS = re.compile(r"(?i)(?:(?<=\.jpg)|(?<=\.png)|(?<=\.bmp)|(?<=\.jpeg))[,;\s]+")


def _lists(set_up: SetUp) -> Iterator[tuple[str, Lines]]:
    for key in LISTS if set_up.trains else ():
        if (path := set_up.named(key)) and (lines := set_up.lines(path)):
            yield path, lines


def _fault(set_up: SetUp, image: str) -> str | None:
    """Edits change no image, so each is looked at once."""
    key = (image_fault, path := set_up.at(image))
    if key not in set_up.memory:
        fault = image_fault(path, with_opencv=True) if "\0" not in path else ("missing", "")
        set_up.memory[key] = 0, fault and fault[0]
    kind: str | None = set_up.memory[key][1]
    return kind


def _rewritten(
    set_up: SetUp, what: str, rewrite: Callable[[str], list[str] | None]
) -> Iterator[Edit]:
    """`rewrite` gives the lines that take a line's place, or None to keep it."""
    for path, lines in _lists(set_up):
        for number, line in lines.numbered():
            if (not line.strip() or _fault(set_up, line)) and (new := rewrite(line)) is not None:
                lines.replace(number, *new)
        if lines.changed and (content := lines.content()).strip():
            yield Edit(what.format(path), {path: content})


def _not_images(set_up: SetUp) -> Iterator[Edit]:
    def kept(line: str) -> list[str] | None:
        return [] if not line.strip() or OTHER_NAME.search(line.strip()) else None

    yield from _rewritten(
        set_up, "Remove blank lines, and files that are not images, from {}.", kept
    )


def _separators(set_up: SetUp) -> Iterator[Edit]:
    def plain(line: str) -> list[str] | None:
        paths = [path.strip().strip("\"'") for path in _BETWEEN_PATHS.split(line.strip())]
        paths = [path if os.name == "nt" else re.sub(r"\\+", "/", path) for path in paths if path]
        paths = [os.path.expanduser(path) for path in paths]
        return paths if paths and all(_fault(set_up, path) != "missing" for path in paths) else None

    yield from _rewritten(set_up, "Write each path in {} plainly, one on a line.", plain)


def _moved_images(set_up: SetUp) -> Iterator[Edit]:
    for path, lines in _lists(set_up):
        listed = [(number, line) for number, line in lines.numbered() if line.strip()]
        missing = [(number, line) for number, line in listed if _fault(set_up, line) == "missing"]
        found = {number: _image_meant(files_nearby(set_up), line) for number, line in missing}
        places = {number: place for number, place in found.items() if place}
        for number, place in places.items():
            lines.replace(number, place)
        if places:
            whole = len(set(places.values())) == len({line for _, line in listed})
            doubt = "" if whole else "They have the same names, but may be other images."
            what = f"Point {counted(len(places), 'line')} of {path} at where the images are."
            yield Edit(what, {path: lines.content()}, doubt=doubt)


def _image_meant(files: Files, line: str) -> str | None:
    written = line.strip().strip("\"'")
    images = [path for path in files.like(written) if IMAGE_NAME.search(path)]
    name = re.split(r"[/\\]", written)[-1]
    return files.best(written, [path for path in images if path.endswith(name)] or images)


def _lost_images(set_up: SetUp) -> Iterator[Edit]:
    for path, lines in _lists(set_up):
        listed = [(number, line) for number, line in lines.numbered() if line.strip()]
        lost = [number for number, line in listed if _fault(set_up, line)]
        if 0 < 2 * len(lost) < len(listed):
            for number in lost:
                lines.replace(number)
            what = f"Take {counted(len(lost), 'missing or damaged image')} off {path}."
            yield Edit(what, {path: lines.content()}, doubt="It is better to restore them.")


def _folder_for_list(set_up: SetUp) -> Iterator[Edit]:
    for key in LISTS if set_up.trains else ():
        folder = set_up.named(key)
        if not (folder and os.path.isdir(folder)):
            continue
        start = set_up.settings()[key].value
        images = [os.path.join(start, path) for path in Files(folder) if IMAGE_NAME.search(path)]
        if images and (path := new_beside_data(set_up, f"{key}-images.txt")):
            what = f"List the {counted(len(images), 'image')} of {start} in {path}, for {key}=."
            yield Edit(what, {set_up.at(path): _as_list(images), **with_setting(set_up, key, path)})


def _empty_list(set_up: SetUp) -> Iterator[Edit]:
    path = set_up.named("train") if set_up.trains and set_up.detects_boxes else None
    if not path or set_up.entries("train") or os.path.isdir(path):
        return
    if not os.path.isdir(os.path.dirname(path) or "."):
        return
    images = (image for image in files_nearby(set_up) if IMAGE_NAME.search(image))
    held_back = set(map(os.path.normpath, set_up.entries("valid")))
    labelled = [
        image
        for image in images
        if any(os.path.isfile(set_up.at(place)) for place in labels.other_places(image))
    ]
    if unused := [image for image in labelled if image not in held_back] or labelled:
        what = f"Fill {path} with {counted(len(unused), 'labelled image')} from this folder."
        yield Edit(what, {path: _as_list(unused)}, doubt="You may not want to train on them all.")


def _as_list(images: list[str]) -> bytes:
    return as_bytes("".join(f"{image}\n" for image in sorted(images)))


MENDERS = (_folder_for_list, _empty_list, _not_images, _separators, _moved_images, _lost_images)
