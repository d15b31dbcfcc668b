"""Where each fork looks for an image's label file, and what it accepts in one."""

import os
import re
from collections.abc import Iterable, Iterator

_ONE = 1 + 2**-24  # The most that is still 1 as a C float.
_NUMBER = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_BOX = re.compile(r"\s*([+-]?[0-9]{1,9})" + rf"\s+({_NUMBER})" * 4 + r"(?!\S)", re.ASCII)
_USUAL_BOX = re.compile(r"([0-9]{1,9})(?: 0\.0*[1-9][0-9]*){4}")  # Needs no arithmetic.
_OUTLINE = re.compile(r"[0-9]{1,9}(?:\s+(?:0?\.[0-9]+|[01](?:\.0*)?)){6,}", re.ASCII)
NAMED_BOX = re.compile(rf"([^\d\s+-].{{0,200}}?)((?:\s+{_NUMBER}){{4}})")
UNREADABLE = ("malformed", "named", "commas", "outline")  # Darknet reads no further in that file.
_MAX_LINE = 2000
_ALEXEYAB_FOLDERS = re.compile(
    r"(?<=[/\\])(?:images(?=[/\\](?:train|val)201[47][/\\])|JPEGImages(?=[/\\]))"
)
_ALEXEYAB_ENDING = re.compile(r"\.(jpe?g|JPE?G|png|PNG|bmp|BMP|ppm|PPM|tiff|TIFF)$")
_PJREDDIE_REPLACEMENTS = (
    *((folder, "labels") for folder in ("images", "JPEGImages", "raw")),
    *((ending, ".txt") for ending in (".jpg", ".png", ".JPG", ".JPEG")),
)


def label_path(image: str, fork: str | None) -> str | None:
    """None if the fork does not know the image's ending. An unknown fork is taken as AlexeyAB's."""
    if fork == "hank":
        return beside(image)
    if fork == "pjreddie":
        for old, new in _PJREDDIE_REPLACEMENTS:
            image = image.replace(old, new, 1)
    else:
        image = _ALEXEYAB_ENDING.sub(".txt", _ALEXEYAB_FOLDERS.sub("labels", image, count=1))
    return image if image.endswith(".txt") else None


def beside(image: str) -> str:
    return f"{image.rpartition('.')[0] or image}.txt"


def other_places(image: str) -> list[str]:
    """Where other forks and other tools keep it."""
    head, found, tail = beside(image).rpartition("images")
    return [beside(image), f"{head}labels{tail}"] if found else [beside(image)]


def voc_places(image: str) -> list[str]:
    """Where LabelImg and Pascal VOC keep its XML file."""
    own = beside(image).removesuffix("txt") + "xml"
    folder, name = os.path.split(own)
    above = os.path.dirname(folder)  # noqa: PTH120
    others = ("Annotations", "annotations", "labels")
    return [own, *(os.path.join(above, other, name) for other in others)]  # noqa: PTH118


def class_ids(first_words: Iterable[str]) -> frozenset[int]:
    return frozenset(int(word) for word in first_words if re.fullmatch("[0-9]{1,9}", word))


def read_boxes(text: str, classes: int | None) -> Iterator[tuple[int, str, str | None]]:
    """Each box's line number, its line, and the kind of its fault if it has one."""
    for number, line in enumerate(text.split("\n"), 1):
        line, at = line.strip(), 0
        if (usual := _USUAL_BOX.fullmatch(line)) and (classes is None or int(usual[1]) < classes):
            yield number, line, None
            continue
        # To darknet, a line break is only white space: several boxes may share a line.
        while at < len(line):
            box = _BOX.match(line, at, at + _MAX_LINE)
            if box is None:
                yield number, line, _line_fault(line)
                break
            if at == 0 and is_outline(line):
                yield number, line, "outline"
                break
            at = box.end()
            if at == len(line) or _BOX.match(line, at, at + _MAX_LINE):
                yield number, line, _box_fault(box, classes)


def is_outline(line: str) -> bool:
    """A class and three or more points, which cannot be read as several boxes."""
    words = line.split()
    is_boxes = len(words) % 5 == 0 and all(word.isdigit() for word in words[::5])
    return len(words) % 2 == 1 and not is_boxes and _OUTLINE.fullmatch(line.strip()) is not None


def _line_fault(line: str) -> str:
    if len(line) < _MAX_LINE and NAMED_BOX.fullmatch(line):
        return "named"
    return "commas" if re.fullmatch(r"[0-9.\s]+[,;][0-9.,;\s]+", line) else "malformed"


def _box_fault(box: re.Match[str], classes: int | None) -> str | None:
    class_id, place = int(box[1]), [float(value) for value in box.groups()[1:]]
    if class_id < 0 or (classes is not None and class_id >= classes):
        return "class_id"
    if max(place) >= 2:
        return "pixels"
    return None if min(place) > 0 and max(place) <= _ONE else "coordinates"
