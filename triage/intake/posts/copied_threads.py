"""Splits a thread that was copied from a web page, and keeps what its reporter wrote."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_NAME = r"@?(?P<name>[A-Za-z\d][\w-]{0,38}(?:\[bot\])?)"
_WHEN = (
    r"(?:(?:an?|\d+) \w+ ago|yesterday|last \w+"
    r"|(?:on )?(?:\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8} \d\d?)(?:,? \d{4})?)"
)
_COMMENTED = re.compile(rf"{_NAME}(?: bot)? (?:commented|(?=on )) ?{_WHEN}(?: [•·].{{0,60}})?")
_OPENED = re.compile(rf"(?:Open |Closed )?{_NAME} opened (?:this issue )?{_WHEN}.{{0,40}}")
_BRACKETED = re.compile(rf"\[{_NAME}\]")
_SIGNED = re.compile(rf"on {_WHEN}|All \d+ comments")
_CFG_LINE = re.compile(r"[#\[]|\w+ ?=")
_ISSUE_NUMBER = re.compile(r" #\d+$")
_HAS_SEPARATOR = re.compile(r" (?:commented|opened) |\]\s*\n\s*\n|\non \w| on \w+ \d")
_SHORTEST_QUOTE = 20


@dataclass(frozen=True, slots=True)
class Comment:
    author: str
    start: int  # Indexes of its lines.
    end: int


@dataclass(frozen=True, slots=True)
class Thread:
    title: int | None  # The index of its line.
    comments: list[Comment]  # The opening report comes first.


def find_thread(text: str) -> Thread | None:
    if not _HAS_SEPARATOR.search(text):
        return None
    lines = [line.strip() if len(line) < 200 else "…" for line in text.split("\n")]
    return _headed(lines) or _bracketed(lines, text) or _signed(lines)


def reporters_comments(thread: Thread, lines: list[str]) -> list[tuple[int, str]]:
    """The index of each one's first line, and its text."""
    own, others = [], list[str]()
    for comment in thread.comments:
        text = "\n".join(lines[comment.start : comment.end])
        if comment.author == thread.comments[0].author:
            own.append((comment.start, without_quotes_of(others, text)))
        else:
            others.append(text)
    return own


def without_quotes_of(others: Iterable[str], comment: str) -> str:
    """Blanks the lines of `comment` that repeat what other people wrote.

    A copied page loses its quote marks, so unmarked lines count too while they open the comment.
    """
    theirs = {_gist(line) for text in others for line in text.split("\n")}
    lines = comment.split("\n")
    opening = True
    for index, line in enumerate(lines):
        if gist := _gist(line):
            marked = line.lstrip().startswith(">")
            opening = opening and gist in theirs and (marked or " " in line[_SHORTEST_QUOTE:])
            if gist in theirs and (marked or opening):
                lines[index] = ""
    return "\n".join(lines)


def _gist(line: str) -> str:
    return "".join(filter(str.isalnum, line))


def _headed(lines: list[str]) -> Thread | None:
    """Above each comment: name commented 3 years ago."""
    heads = _matches(_COMMENTED, lines)
    if not heads:
        return None
    opened = _matches(_OPENED, lines[: heads[0][0]])
    comments = _below(heads, len(lines))
    above = _filled(lines, opened[0][0] if opened else heads[0][0])
    if opened:
        if opened[0][1] != comments[0].author:  # The opening post has no heading of its own.
            comments.insert(0, Comment(opened[0][1], opened[0][0] + 1, heads[0][0]))
        numbered = (index for index in above if _ISSUE_NUMBER.search(lines[index]))
        return Thread(next(numbered, above[0] if above else None), _trim(comments, lines))
    if len(above) > 1:  # Copied from within the opening post, whose author the replies address.
        addressed = re.search(r"@([\w-]+)", "\n".join(lines[heads[0][0] + 1 : comments[0].end]))
        return Thread(None, [Comment(addressed[1] if addressed else "", 0, heads[0][0]), *comments])
    return Thread(above[0] if above else None, _trim(comments, lines))


def _bracketed(lines: list[str], text: str) -> Thread | None:
    """Above each comment: [name], which a cfg section or a heading also looks like."""
    heads = [
        (index, name)
        for index, name in _matches(_BRACKETED, lines[:-2])
        if not lines[index + 1] and not _CFG_LINE.match(lines[index + 2])
    ]
    names = [name for _, name in heads]
    if len(set(names)) < 2 or len(above := _filled(lines, heads[0][0])) > 1:
        return None
    if names[0] not in names[1:] and f"@{names[0]}" not in text:
        return None
    return Thread(above[0] if above else None, _below(heads, len(lines)))


def _signed(lines: list[str]) -> Thread | None:
    """Below each comment: a name, then a date."""
    ends = [
        index - 1
        for index in range(1, len(lines))
        if _SIGNED.fullmatch(lines[index]) and re.fullmatch(_NAME, lines[index - 1])
    ]
    if len(ends) < 2:
        return None
    starts = [0, *(end + 2 for end in ends)]
    return Thread(None, [Comment(lines[b], a, b) for a, b in zip(starts, ends, strict=False)])


def _matches(separator: re.Pattern[str], lines: list[str]) -> list[tuple[int, str]]:
    found = map(separator.fullmatch, lines)
    return [(index, match["name"]) for index, match in enumerate(found) if match]


def _filled(lines: list[str], end: int) -> list[int]:
    return [index for index in range(end) if lines[index]]


def _below(heads: list[tuple[int, str]], length: int) -> list[Comment]:
    ends = [*(index for index, _ in heads[1:]), length]
    return [Comment(name, index + 1, end) for (index, name), end in zip(heads, ends, strict=True)]


def _trim(comments: list[Comment], lines: list[str]) -> list[Comment]:
    """A page may end by repeating its title, which is not a new report of that error."""
    last, end = comments[-1], _filled(lines, len(lines))[-1]
    if end > last.start and _ISSUE_NUMBER.sub("", lines[end]) == lines[0] != lines[end]:
        return [*comments[:-1], Comment(last.author, last.start, end)]
    return comments
