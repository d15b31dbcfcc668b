"""Label files: where they lie, and the forms that other tools write them in."""

import os
import re
from collections.abc import Callable, Iterator

from triage.doctor.examination import counted
from triage.doctor.mending import boxes
from triage.doctor.mending.data_edits import files_nearby
from triage.doctor.mending.encoding_edits import as_plain_text
from triage.doctor.mending.set_up import SetUp, until_edited
from triage.doctor.project import labels
from triage.edits.edit import Edit
from triage.edits.text_lines import as_bytes, as_text

_LINE = re.compile(r"[^\r\n]+")
_ID = re.compile(rb"(?m)^([ \t]*)([0-9]{1,9})(?=\s)")
_SOUND = re.compile(rb"(?:[0-9]{1,9}(?: 0\.[0-9]+){4}(?:\r?\n|\Z))*")
_WITH_DECIMAL_COMMAS = re.compile(r"(\s*\S+)((?:\s+[0-9]+(?:,[0-9]+)?){4}\s*)")
_ID_WITH_POINT = re.compile(r"(\s*[0-9]+)[.,]0*(?=(\s+\S+){4}\s*$)")
_LABELIMG_CLASSES = 15  # It comes with these, so that a user's first class gets this id.


def unlabelled(set_up: SetUp) -> Iterator[tuple[str, str]]:
    """Each image that exists without its label file, and that file's path."""
    for image in set_up.images():
        name = set_up.label_path(image)
        if not name or (path := set_up.at(name)) in set_up.labels():
            continue
        if os.path.isfile(set_up.at(image)) and not os.path.lexists(path):
            yield image, path


def copy_from_elsewhere(set_up: SetUp) -> Iterator[Edit]:
    for search, doubt in (
        (_in_usual_place, ""),
        (_anywhere, "They have the same names, but they may be different files."),
    ):
        found = ((path, search(set_up, image)) for image, path in unlabelled(set_up))
        copies = {path: content for path, content in found if content is not None}
        if copies:
            what = f"Copy {counted(len(copies), 'label file')} to where darknet looks."
            yield Edit(what, copies, doubt=doubt)


def _in_usual_place(set_up: SetUp, image: str) -> bytes | None:
    contents = (set_up.draft.read(set_up.at(place)) for place in labels.other_places(image))
    return next((content for content in contents if content is not None), None)


def _anywhere(set_up: SetUp, image: str) -> bytes | None:
    """But for the label of another image, which has the same name in another folder."""
    alike = files_nearby(set_up).like(image)
    theirs = {
        place for path in alike if not path.endswith(".txt") for place in labels.other_places(path)
    }
    others = [path for path in alike if path.endswith(".txt") and path not in theirs]
    path = files_nearby(set_up).best(image, others)
    return set_up.draft.read(set_up.at(path)) if path else None


@until_edited
def _unusual(set_up: SetUp) -> dict[str, tuple[str, bytes]]:
    return {path: each for path, each in set_up.labels().items() if not _SOUND.fullmatch(each[1])}


def _by_lines(
    set_up: SetUp, what: str, rewrite: Callable[[str], str], doubt: str = ""
) -> Iterator[Edit]:
    old = {path: content for path, (_, content) in _unusual(set_up).items() if b"\0" not in content}
    new = {
        path: as_bytes(_LINE.sub(lambda line: rewrite(line[0]), as_text(content)))
        for path, content in old.items()
    }
    if files := {path: content for path, content in new.items() if content != old[path]}:
        yield Edit(f"{what}, in {counted(len(files), 'label file')}.", files, doubt=doubt)


def _encodings(set_up: SetUp) -> Iterator[Edit]:
    plain = {path: (old, as_plain_text(old)) for path, (_, old) in _unusual(set_up).items()}
    if files := {path: new for path, (old, new) in plain.items() if new != old}:
        yield Edit(f"Save {counted(len(files), 'label file')} as plain text.", files)


def _commas(set_up: SetUp) -> Iterator[Edit]:
    def plain(line: str) -> str:
        if box := _WITH_DECIMAL_COMMAS.fullmatch(line):
            line = box[1] + box[2].replace(",", ".")
        elif re.fullmatch(
            r"\s*[^,;\s]+(\s*,\s*[0-9.]+|\s*;\s*[0-9.,]+|\s+[0-9.]+){4}[,;]?\s*", line
        ):
            between = r"\s*;\s*" if ";" in line else r"\s*,\s*"
            line = re.sub(between, " ", line).replace(",", ".").rstrip()
        return id_[1] + line[id_.end() :] if (id_ := _ID_WITH_POINT.match(line)) else line

    yield from _by_lines(
        set_up, "Write a whole class id and four numbers with decimal points", plain
    )


def _class_names(set_up: SetUp) -> Iterator[Edit]:
    ids = ids_by_name(set_up)

    def numbered(line: str) -> str:
        box = labels.NAMED_BOX.fullmatch(line.strip()) if len(line) < 500 else None
        return (
            line.replace(box[1], str(ids[box[1].lower()]), 1)
            if box and box[1].lower() in ids
            else line
        )

    yield from _by_lines(set_up, "Replace each class name with its id", numbered)


def ids_by_name(set_up: SetUp) -> dict[str, int]:
    """Empty while the names file is itself in doubt."""
    names = [name.strip().lower() for name in set_up.entries("names")]
    lines = set_up.lines(set_up.named("names"))
    leading = [line for _, line in lines.numbered()][: len(names)] if lines else []
    sound = len(set(names)) == len(names) and all(line.strip() for line in leading)
    return {name: number for number, name in enumerate(names)} if sound else {}


def _outlines(set_up: SetUp) -> Iterator[Edit]:
    def boxed(line: str) -> str:
        if not labels.is_outline(line):
            return line
        words = line.split()
        xs, ys = ([float(word) for word in words[start::2]] for start in (1, 2))
        return boxes.label_line(words[0], (min(xs), min(ys), max(xs), max(ys)), (1, 1))

    doubt = "The lines look like Ultralytics' outlines, which darknet cannot learn."
    yield from _by_lines(set_up, "Write the box around each outline", boxed, doubt)


def _pixels(set_up: SetUp) -> Iterator[Edit]:
    texts = {path: (image, as_text(content)) for path, (image, content) in _unusual(set_up).items()}
    found = {path: boxes.in_pixels(text) for path, (_, text) in texts.items()}
    sizes = {path: boxes.image_size(set_up.at(texts[path][0])) for path in found if found[path]}
    known = {path: size for path, size in sizes.items() if size}
    readings = boxes.readings_that_fit([(found[path], size) for path, size in known.items()])
    for reading in readings if known else ():
        edits = len(set_up.draft.edits)
        files = {
            path: as_bytes(boxes.as_fractions(texts[path][1], reading, size))
            for path, size in known.items()
        }
        others = " or ".join(other.name for other in readings if other is not reading)
        doubt = (
            f"They could also be {others}." if others else "No other box format fits the images."
        )
        where = counted(len(files), "label file")
        what = f"Turn pixels, read as {reading.name}, into fractions in {where}."
        yield Edit(what, files, doubt=f"{doubt} Check a few with -show_imgs.")
        if len(set_up.draft.edits) > edits:
            return


def _ids_from_one(set_up: SetUp) -> Iterator[Edit]:
    votes = set_up.votes()
    ids, count = votes.label_ids, votes.names or votes.data or max(votes.heads, default=0)
    first = min(ids, default=0)
    all_read = all(_is_readable(content) for _, content in _unusual(set_up).values())
    if first in (1, _LABELIMG_CLASSES) and max(ids) - first < count <= max(ids) and all_read:
        files = {
            path: _ID.sub(lambda box: box[1] + b"%d" % (int(box[2]) - first), content)
            for path, (_, content) in set_up.labels().items()
            if content.strip()
        }
        what = f"Count the class ids from 0, not {first}, in {counted(len(files), 'label file')}."
        yield Edit(what, files, doubt="Or the ids are right, and a name is missing before yours.")


def _is_readable(content: bytes) -> bool:
    """A line that is mended later must not miss the renumbering."""
    return all(
        len(line.split()) in (0, 5) and (not line.split() or _ID.match(line))
        for line in content.splitlines()
    )


OF_CONTENTS = (_encodings, _commas, _class_names, _outlines, _pixels, _ids_from_one)
