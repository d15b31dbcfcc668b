"""Where Tesseract's confidence is misplaced."""

from dataclasses import replace
from statistics import fmean

from triage.intake.screenshots.tesseract import Word

_TEXTURE = 94  # Percent. Grass or wallpaper reads as characters with about 90; text has 99.
_CLEAR = 98
_ZERO_MAY_LOOK_LIKE = "689"
_MOST_UNCLEAR = 0.13
_FEWEST_UNCLEAR = 2
_SIDE_BEARINGS = 0.9  # How much narrower than its columns a word's ink may be.


def is_text(row: list[Word]) -> bool:
    confidences = [confidence for word in row for confidence in word.confidences]
    return bool(confidences) and (len(confidences) < 3 or fmean(confidences) > _TEXTURE)


def with_doubts(rows: list[list[Word]], pitch: float) -> list[list[Word]]:
    blurred = _ZERO_MAY_LOOK_LIKE if _zeros_are_blurred(rows) else ""
    return [
        [_doubting("0123456789" if _has_extra(word, pitch) else blurred, word) for word in row]
        for row in rows
    ]


def _zeros_are_blurred(rows: list[list[Word]]) -> bool:
    """Small or blurred, a slashed zero is read as 6 or 8: sometimes confidently, but not always."""
    unclear = [
        confidence < _CLEAR
        for row in rows
        for word in row
        for character, confidence in zip(word.text, word.confidences, strict=True)
        if character in f"0{_ZERO_MAY_LOOK_LIKE}"
    ]
    return sum(unclear) >= max(_FEWEST_UNCLEAR, _MOST_UNCLEAR * len(unclear))


def _has_extra(word: Word, pitch: float) -> bool:
    """Whether a number has more digits than fit its width."""
    return (
        word.text.isdigit() and len(word.text) > (word.right - word.left) / pitch + _SIDE_BEARINGS
    )


def _doubting(digits: str, word: Word) -> Word:
    pairs = zip(word.text, word.confidences, strict=True)
    return replace(word, confidences=tuple(0 if c in digits else sure for c, sure in pairs))
