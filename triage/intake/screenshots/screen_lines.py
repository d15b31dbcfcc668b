"""A screenshot becomes the lines that its terminal was showing."""

import re
from itertools import pairwise
from statistics import median, median_low

from PIL import Image

from triage.intake.console.wrapping import rejoin_full_lines
from triage.intake.screenshots.false_confidence import is_text, with_doubts
from triage.intake.screenshots.gaps import Band, with_narrow_gaps
from triage.intake.screenshots.misreadings import mended_line, mended_word
from triage.intake.screenshots.picture import prepared
from triage.intake.screenshots.tesseract import Word, recognise
from triage.intake.vocabulary import WORD, vocabulary

Span = tuple[int, int]  # Where a line's ink starts and ends.

_TABLE_ROW = re.compile(
    r"(?:conv|max|route|upsample|shortcut|res)\w*\b.*(?:->|=>|BF)", re.IGNORECASE
)
_CHART = re.compile(r"iteration number|press .{1,3} to save|current avg loss", re.IGNORECASE)
_FEWEST_KNOWN_WORDS = 4
_FEWEST_COLUMNS = 60
_PAPER = 200  # Anything darker is ink.
_WINDOW_EDGE = 6  # Characters: the margin and a scroll bar.


def read_screenshot(name: str, data: bytes) -> str | None:
    """Empty for a training chart, and None for any other picture that shows no console text."""
    picture = prepared(name, data)
    text = _text(name, picture) if picture else ""
    if _CHART.search(text):
        return ""
    return text if _is_console_text(text) else None


def _text(name: str, picture: Image.Image) -> str:
    picture, bands = with_narrow_gaps(picture)
    rows = [row for row in recognise(name, picture) if is_text(row)]
    pitches = [(w.right - w.left) / (len(w.text) - 0.2) for row in rows for w in row if w.text[3:]]
    if not pitches:
        return ""
    pitch = max(median(pitches), 1)  # The width of one column.
    lines = [_line(row, pitch, picture) for row in with_doubts(rows, pitch)]
    spans = [_span_on_screen(row, bands) for row in rows]
    return "\n".join(map(mended_line, _unwrapped(lines, spans, pitch, picture.width)))


def _span_on_screen(row: list[Word], bands: list[Band]) -> Span:
    bottom = min(word.bottom for word in row)
    shifts = (band.narrowed_by for band in bands if band.bottom >= bottom)
    return row[0].left, row[-1].right + next(shifts, 0)


def _line(row: list[Word], pitch: float, picture: Image.Image) -> str:
    """Tesseract puts spaces around narrow characters, and for underscores."""
    in_table = bool(_TABLE_ROW.search(" ".join(word.text for word in row)))
    baseline = median_low(word.bottom for word in row)
    line = mended_word(row[0], in_table)
    for before, word in pairwise(row):
        text, gap = mended_word(word, in_table), word.left - before.right
        if gap < 2 * pitch and _has_underscore(picture, (before.right, word.left), baseline, pitch):
            line = f"{line.removesuffix('_')}_{text.removeprefix('_')}"
        elif gap < 0.85 * pitch and not (line[-1:].isalnum() and text[:1].isalnum()):
            line += text
        else:
            line += f" {text}"
    return line


def _has_underscore(
    picture: Image.Image, gap: tuple[int, int], baseline: int, pitch: float
) -> bool:
    """Whether a stroke near the baseline crosses the middle of the gap."""
    middle, reach = sum(gap) // 2, round(pitch * 0.4) + 1
    area = picture.crop((middle - reach, baseline - reach, middle + reach, baseline + reach + 3))
    pixels = area.tobytes()
    return any(
        max(pixels[at : at + area.width]) < _PAPER for at in range(0, len(pixels), area.width)
    )


def _unwrapped(lines: list[str], spans: list[Span], pitch: float, width: int) -> list[str]:
    left, right = min(start for start, _ in spans), max(end for _, end in spans)
    if width - right > _WINDOW_EDGE * pitch or right - left < _FEWEST_COLUMNS * pitch:
        return lines
    gaps = [(right - end) / pitch for _, end in spans]
    # A space in the last column, or in the next line's first, leaves no ink.
    spaced = [
        " " * (start - left > 0.7 * pitch) + line + " " * (0.7 < gap < 1.5)
        for line, (start, _), gap in zip(lines, spans, gaps, strict=True)
    ]
    return [line.strip() for line in rejoin_full_lines(spaced, [gap < 1.5 for gap in gaps])]


def _is_console_text(text: str) -> bool:
    words = WORD.findall(text.lower())
    known = {word for word in words if len(word) > 3 and word in vocabulary().words}
    has_phrase = len(known) > 1 and not vocabulary().pairs.isdisjoint(pairwise(words))
    return has_phrase or len(known) >= _FEWEST_KNOWN_WORDS
