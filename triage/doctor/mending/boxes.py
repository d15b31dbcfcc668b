"""Boxes in pixels, and darknet's fractions for them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import imagesize  # type: ignore[import-untyped]

Box = tuple[float, float, float, float]
Size = tuple[int, int]
_BOX_LINE = re.compile(
    r"(?m)^[ \t]*([0-9]+)" + r"[ \t]+(-?[0-9]+\.?[0-9]*)" * 4 + r"(?=[ \t]*\r?$)"
)
_SLACK = 1.5  # Pixels: tools count from 1, and round.
_FIRST_PIXEL = 2  # As doctor has it: a smaller value is a fraction that has gone astray.


@dataclass(frozen=True, slots=True)
class Reading:
    name: str
    corners: Callable[[float, float, float, float], Box]


# The first is the least likely to fit by chance.
_READINGS = (
    Reading("two corners", lambda left, top, right, bottom: (left, top, right, bottom)),
    Reading("centre and size", lambda x, y, w, h: (x - w / 2, y - h / 2, x + w / 2, y + h / 2)),
    Reading("top left corner and size", lambda left, top, w, h: (left, top, left + w, top + h)),
)


def image_size(path: str) -> Size | None:
    try:
        with open(path, "rb") as file:  # Given a name, the library would also fetch addresses.
            width, height = imagesize.get(file)
    except OSError:
        return None
    return (width, height) if min(width, height) > 0 else None


def in_pixels(text: str) -> list[Box]:
    boxes = map(_values, _BOX_LINE.finditer(text))
    return [box for box in boxes if max(box) >= _FIRST_PIXEL]


def readings_that_fit(files: list[tuple[list[Box], Size]]) -> list[Reading]:
    """Those by which every box lies inside its image."""
    return [
        reading
        for reading in _READINGS
        if all(is_inside(reading.corners(*box), size) for boxes, size in files for box in boxes)
    ]


def is_inside(corners: Box, size: Size) -> bool:
    left, top, right, bottom = corners
    spans = (left, right, size[0]), (top, bottom, size[1])
    return all(
        -_SLACK <= start < min(end, side) and 0 < end <= side + _SLACK for start, end, side in spans
    )


def as_fractions(text: str, reading: Reading, size: Size) -> str:
    def line(found: re.Match[str]) -> str:
        box = _values(found)
        return (
            label_line(found[1], reading.corners(*box), size)
            if max(box) >= _FIRST_PIXEL
            else found[0]
        )

    return _BOX_LINE.sub(line, text)


def label_line(class_id: object, corners: Box, size: Size) -> str:
    left, top, right, bottom = (
        min(max(at / side, 0), 1) for at, side in zip(corners, size * 2, strict=True)
    )
    values = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
    return " ".join([str(class_id), *(f"{value:.6f}" for value in values)])


def _values(found: re.Match[str]) -> Box:
    return float(found[2]), float(found[3]), float(found[4]), float(found[5])
