"""Rejoins lines that a terminal, PowerShell or a mail program broke at its width.

A layer table's rows are also all one length, so a width is believed only when some line of that
length ends inside a known word or message, or when unlike lines all stop there.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from triage.intake.limits import BLOCK_BYTES
from triage.intake.vocabulary import WORD, vocabulary

_WIDTHS = range(40, 301)
_USUAL_WIDTHS = (80, 120)
_END_LINES = 200  # Of a long block, only so many at each end are examined.
_MAIL_MARGINS = range(68, 79)
_GOES_ON = re.compile(r"[a-z]+[ ,.]|[=(\[]")
_LAST_WORD = re.compile(r"(?<![A-Za-z_])([A-Za-z][A-Za-z_]*)([:,]? ?)\Z")
_NEVER_CONTINUES = re.compile(
    r"\s*(?:$|```|~~~|\|.*\|\s*$|[+*][-=+* ]{8}|[IWEF]\d{4} |\[ WARN|\* [A-Z]|\d\d?/\d\d?: )"
)
_BROKEN_VALUE = re.compile(r".[,:;)]|[\d.]\d+(?:,|\.\d)")
_FILE_NAME = re.compile(r"\.(?:cfg|data|names|weights|txt|jpe?g|png|cu?|cpp|h|o)\W?$")
_FRAGMENT = re.compile(r"[-+]?[a-z_/](?:\S*[^\s:])?")
_FIRST_WORD = re.compile(r"^ ?([A-Za-z$./]*)")
_OPENS_A_LINE = re.compile(r"[A-Z][A-Za-z]{2,}|[a-z]{3,}(?=:)")


@dataclass(frozen=True, slots=True)
class Wrapping:
    column: int | None = None  # Lines are cut here, even within a word.
    margin: int | None = None  # A word that would pass this begins a new line.


def unwrapped_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """A log is wrapped throughout or not at all, so only its first block is examined."""
    wrapping = None
    held = ""
    for block in blocks:
        wrapping = wrapping or _detect(block.split("\n"))
        if wrapping == Wrapping():
            yield block
            continue
        if held:
            # The last lines may go on in this block.
            lines = held.split("\n")
            end = _last_sure_break(lines, wrapping) if len(held) < 4 * BLOCK_BYTES else len(lines)
            yield _rejoin(lines[:end], wrapping) + "\n" * (0 < end < len(lines))
            block = "\n".join(lines[end:]) + block
        held = block
    if held and wrapping:
        yield _rejoin(held.split("\n"), wrapping)


def rejoin_full_lines(lines: Sequence[str], full: Sequence[bool]) -> list[str]:
    """For a screenshot, where the picture shows which lines reach the window's edge."""
    glues = (
        _glue(line, after) if is_full else None
        for (line, after), is_full in zip(pairwise(lines), full, strict=False)
    )
    return _join(lines, glues)


def _detect(lines: list[str]) -> Wrapping:
    longest = max(map(len, lines))
    if len(lines) > 2 * _END_LINES:
        lines = [*lines[:_END_LINES], "", *lines[-_END_LINES:]]
    breaks = [(line, after) for line, after in pairwise(lines) if len(line) in _WIDTHS and after]
    cut = Counter(len(line) for line, after in breaks if _splits_a_word(line, after))
    if cut:
        return Wrapping(column=cut.most_common(1)[0][0])
    full = [(line, after) for line, after in breaks if _is_full(line, after, longest)]
    if any(len(line) < longest and _splits_a_message(line, after) for line, after in full):
        return Wrapping(margin=longest)
    widest = [(line, after) for line, after in full if len(line) == longest]
    unlike = {_FIRST_WORD.findall(line)[0] for line, _ in widest} - {""}
    if len(unlike) > 2 or any(_looks_cut(line, after) for line, after in widest):
        return Wrapping(column=longest)
    return Wrapping(margin=_mail_margin(lines, breaks))


def _mail_margin(lines: list[str], breaks: list[tuple[str, str]]) -> int | None:
    """A mail program breaks only at spaces, so a long path or symbol may pass its margin."""
    margin = max((len(line) for line in lines if " " in line.strip()), default=0)
    if margin not in _MAIL_MARGINS:
        return None
    full = [(line, after) for line, after in breaks if _is_full(line, after, margin)]
    run_on = {line[:6] for line, after in full if _GOES_ON.match(after)}
    splits = any(_splits_a_message(line, after) for line, after in full)
    return margin if len(run_on) > 2 or (splits and run_on) else None


def _looks_cut(line: str, after: str) -> bool:
    """For one of the longest lines, which needs less proof."""
    tail, head = line.rpartition(" ")[2], after.partition(" ")[0]
    if _splits_a_message(line, after) or _BROKEN_VALUE.match(line[-1] + after):
        return True
    if "/" in tail and _FILE_NAME.search(tail + head) and not _FILE_NAME.search(tail):
        return not head.endswith(":")
    if len(line) not in _USUAL_WIDTHS or not _FRAGMENT.fullmatch(head):
        return False
    # After a command, darknet prints its cfg's name.
    return len(head) < 3 or not (head in line or head in vocabulary().words)


def _is_full(line: str, after: str, margin: int) -> bool:
    return len(line.rstrip()) + 1 + len(after.partition(" ")[0]) >= margin >= len(line)


def _words_at(line: str, after: str) -> tuple[str, str, str]:
    """The word before a break, what follows it on its line, and the word after the break."""
    last = _LAST_WORD.search(line[-48:])
    first = last and re.match(r"[A-Za-z_]+", after)
    return (last[1].lower(), last[2], first[0].lower()) if last and first else ("", "", "")


def _splits_a_word(line: str, after: str) -> bool:
    tail, gap, head = _words_at(line, after)
    if gap or len(tail + head) < 4 or (line[-1].islower() and after[0].isupper()):
        return False
    words = vocabulary().words
    both_whole = min(len(tail), len(head)) > 1 and tail in words and head in words
    return tail + head in words and not both_whole


def _splits_a_message(line: str, after: str) -> bool:
    tail, _, head = _words_at(line, after.lstrip(" "))
    return bool(tail) and (tail, head) in vocabulary().pairs


def _rejoin(lines: list[str], wrapping: Wrapping) -> str:
    glues = (_glue_for(line, after, wrapping) for line, after in pairwise(lines))
    return "\n".join(_join(lines, glues))


def _last_sure_break(lines: list[str], wrapping: Wrapping) -> int:
    ends = range(len(lines) - 2, 0, -1)
    return next((end for end in ends if _glue_for(lines[end - 1], lines[end], wrapping) is None), 0)


def _glue_for(line: str, after: str, wrapping: Wrapping) -> str | None:
    """What stood where `line` was broken, or None if it really ends there."""
    if len(line) == wrapping.column:
        return _glue(line, after)
    lost_its_space = len(line) + 1 == wrapping.column and after[:1].isalnum()
    if lost_its_space or (wrapping.margin and _is_full(line, after, wrapping.margin)):
        if _glue(line, after) is None:
            return None
        token = line.rpartition(" ")[2] + after.partition(" ")[0]
        return "" if line.endswith(" ") or len(token) > len(line) == wrapping.margin else " "
    return None


def _glue(line: str, after: str) -> str | None:
    if _NEVER_CONTINUES.match(after) or line.endswith(("|", "-+")):
        return None
    if _splits_a_message(line, after):
        return "" if line.endswith(" ") or after.startswith(" ") else " "
    opening = _OPENS_A_LINE.match(after)
    if opening and line[-1] not in " /\\(\"'-_" and not _splits_a_word(line, after):
        word = WORD.match(after)
        return None if word and word[0].lower() in vocabulary().words else ""
    return ""


def _join(lines: Sequence[str], glues: Iterable[str | None]) -> list[str]:
    """A rejoined line stands where it began, and leaves empty lines after it."""
    pieces = [[line] for line in lines]
    start = 0
    for index, glue in enumerate(glues, 1):
        if glue is None:
            start = index
        else:
            pieces[start] += glue, pieces[index].pop()
    return ["".join(piece) for piece in pieces]
