"""Mends Tesseract's usual misreadings, and marks the digits that cannot be relied on.

A word changes only into a known word that looks the same or, where Tesseract was unsure, that
differs in one letter. So a reporter's real typo survives.
"""

import re
from functools import cache, partial

from triage.intake.console.typography import plain_characters
from triage.intake.screenshots.tesseract import Word
from triage.intake.vocabulary import vocabulary
from triage.model.passage import DOUBTFUL_DIGIT

_SURE = 96  # Percent.
_SHORTEST_GUESS = 6

_AS_DIGIT = str.maketrans("@©®ØOQoilIS", "00000001115")
_ZERO_LIKE = "@©®ØOQ"
_NUMBER = re.compile(
    r"(?:(?<![A-Za-z\d@©®Ø])|(?<=[\d ]x))[\d@©®ØOQoilIS]+(?:\.[\d@©®ØOQoilIS]+)*"
    r"(?:(?![A-Za-z\d])|(?=x(?![g-z])))"
)
_LONE_ZERO = re.compile(rf"[(\[`'‘“#=]?[{_ZERO_LIKE}]{{1,2}}[:,.)\]'’]*")
_TIMES = re.compile(r"(?<![A-Za-z])(?:[xX×]{2}|[X×%]|\.x)(?![A-Za-z])")
_ROW_CELLS = re.compile(r"[\dxX×%/ilIO@S]+")
_LETTERS = re.compile(rf"[A-Za-z01|@©®{DOUBTFUL_DIGIT}]{{3,}}+(?!\d)")
_LOOK_ALIKE = str.maketrans("1i|0@©®e", "lllooooc")
_ECHO = re.compile(r"(?<!^)([a-z])\1", re.IGNORECASE)

_DIGITS = rf"[\d{DOUBTFUL_DIGIT}]+"
_SHAPE = rf"{_DIGITS} ?x ?{_DIGITS} ?x ?{_DIGITS}"
_CONVOLUTION = re.compile(rf"({_DIGITS} (?:conv {_DIGITS}|max)) (.+?) ({_SHAPE} ?->.*)")
_KERNEL = re.compile(rf"(?:/ ?{_DIGITS} )?{_DIGITS} ?x ?{_DIGITS} ?/ ?{_DIGITS}(?:\(\d+\))?")
_SYMBOLS = (
    (re.compile(r"(?<=\b[GR])[I1l](?=X \S)"), "T"),
    (re.compile(r"""(?<= )(["'])["'](?=\w)"""), r"\1"),
    (re.compile(r"""(?:^[AN*"'^~]|(?<=\w)[*"^~])[CG]c?$"""), "^C"),
    (re.compile(r"(?<=[\]e]: )[*xk#]{2,5}(?= \[| No rule)"), "***"),
    (re.compile(rf"^[1l{DOUBTFUL_DIGIT}]{{1,2}}(?=\d{{4}} \S\S:\S\S:)"), "I"),  # Caffe's log.
    (re.compile(r"(?<=\d) ?(?:=-?|--)> ?(?=\d+ ?x)"), " -> "),
)


def mended_word(word: Word, in_table: bool) -> str:
    """Letters become digits before the doubts are marked, while positions still match."""
    text = word.text
    if (in_table and _ROW_CELLS.fullmatch(text)) or _LONE_ZERO.fullmatch(text):
        text = text.translate(_AS_DIGIT)
    text = _NUMBER.sub(_as_number, text)
    text = "".join(map(_unless_doubtful, text, word.text, word.confidences))
    text = plain_characters(text).replace("—", "-")
    guess = min(word.confidences) < _SURE and "/" not in text
    return _TIMES.sub("x", text) if in_table else _LETTERS.sub(partial(_known_word, guess), text)


def mended_line(line: str) -> str:
    if (row := _CONVOLUTION.fullmatch(line)) and not _KERNEL.fullmatch(row[2]):
        # Widely spaced single characters read worst of all; the row's shapes are still of use.
        line = f"{row[1]} {DOUBTFUL_DIGIT}x{DOUBTFUL_DIGIT}/{DOUBTFUL_DIGIT} {row[3]}"
    for misreading, meant in _SYMBOLS:
        line = misreading.sub(meant, line)
    return line


def _as_number(found: re.Match[str]) -> str:
    digits = sum(map(str.isdigit, found[0]))
    letters = sum(map(str.isalpha, found[0]))
    zeros = sum(map(found[0].count, _ZERO_LIKE))
    is_number = digits > 0 and letters - zeros <= digits and not found[0].endswith(".o")
    return found[0].translate(_AS_DIGIT) if is_number else found[0]


def _unless_doubtful(character: str, as_read: str, confidence: float) -> str:
    """A slashed zero has no other reading among digits; a stroke beside a 1 may be its echo."""
    if not character.isdigit() or as_read in _ZERO_LIKE:
        return character
    return character if character == as_read and confidence >= _SURE else DOUBTFUL_DIGIT


def _known_word(guess: bool, found: re.Match[str]) -> str:
    word = found[0]
    if word.lower() in _parts() or sum(map(str.isalpha, word)) <= len(word) / 2:
        return word
    # Unsure of a letter's case, Tesseract may give both.
    single = _ECHO.sub(lambda pair: pair[0] if len(set(pair[0])) == 1 else pair[0][1], word)
    looks = (_look(single.replace(DOUBTFUL_DIGIT, letter)) for letter in "ol")
    known = next(filter(None, map(_by_look().get, looks)), None)
    if known is None and guess:
        known = next(filter(None, map(_by_blank().get, _with_a_blank(word.lower()))), None)
    if known is None:
        return word
    if not any(map(str.islower, single.replace("l", ""))):
        return known.upper()
    return known if word[0].islower() or word[0] in "1|" else known.capitalize()


def _look(word: str) -> str:
    return word.lower().replace("rn", "m").translate(_LOOK_ALIKE)


@cache
def _parts() -> frozenset[str]:
    return frozenset(part for word in vocabulary().words for part in word.split("_"))


@cache
def _by_look() -> dict[str, str]:
    return {_look(word): word for word in sorted(_parts())}


@cache
def _by_blank() -> dict[str, str]:
    words = (word for word in sorted(_parts()) if len(word) >= _SHORTEST_GUESS)
    return {blanked: word for word in words for blanked in _with_a_blank(word)}


def _with_a_blank(word: str) -> list[str]:
    return [f"{word[:at]}?{word[at + 1 :]}" for at in range(len(word))]
