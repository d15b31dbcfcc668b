"""Writes darknet's label files from Pascal VOC's XML files, which stay."""

from collections.abc import Iterator
from xml.etree import ElementTree

from triage.doctor.examination import counted
from triage.doctor.mending import boxes
from triage.doctor.mending.label_edits import ids_by_name, unlabelled
from triage.doctor.mending.set_up import SetUp
from triage.doctor.project import labels
from triage.edits.edit import Edit

_CORNERS = ("xmin", "ymin", "xmax", "ymax")


def convert(set_up: SetUp) -> Iterator[Edit]:
    ids, files = ids_by_name(set_up), {}
    for image, path in unlabelled(set_up):
        contents = (set_up.draft.read(set_up.at(place)) for place in labels.voc_places(image))
        xml = next(filter(None, contents), None)
        size = boxes.image_size(set_up.at(image)) if xml else None
        if xml and size and (label := _label(xml, size, ids)) is not None:
            files[path] = label.encode()
    if files:
        yield Edit(f"Write {counted(len(files), 'label file')} from Pascal VOC's XML.", files)


def _label(xml: bytes, size: boxes.Size, ids: dict[str, int]) -> str | None:
    """None if a name is unknown, or the file was made for an image of another size."""
    lines = []
    try:
        root = ElementTree.fromstring(xml)
        stated = tuple(float(root.findtext(f"size/{side}") or 0) for side in ("width", "height"))
        for thing in root.findall("object"):
            left, top, right, bottom = (float(thing.findtext(f"bndbox/{c}", "")) for c in _CORNERS)
            if not boxes.is_inside(corners := (left, top, right, bottom), size):
                return None
            class_id = ids[thing.findtext("name", "").strip().lower()]
            lines.append(f"{boxes.label_line(class_id, corners, size)}\n")
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    return "".join(lines) if root.tag == "annotation" and stated in (size, (0, 0)) else None
