"""Tells a post from a log, and reads either."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from triage.errors import InputError
from triage.intake.console.cleaning import as_printed, readable_blocks
from triage.intake.posts.copied_threads import find_thread
from triage.intake.posts.post_passages import Upload, has_title, read_page
from triage.model.passage import Passage

_LONGEST_UNMARKED_POST = 64 * 1024
_BLOCKS_A_PASSAGE = 4
_NOT_A_SETTING = re.compile(r"^[ \t]*+(?![#;]|\[\w+\]|\w+[ \t]*=|$)", re.MULTILINE)


def read_text(name: str, blocks: Iterable[str], part: int) -> Iterator[Passage | Upload]:
    readable = readable_blocks(blocks)
    first = list(islice(readable, 2))
    if len(first) < 2 and not "".join(first).strip():
        raise InputError(f"{name} is empty")
    if len(first) < 2 and _may_be_a_post(first[0]):
        yield from read_page(name, first[0], part)
    else:
        yield from read_log(name, chain(first, readable), part)


def read_log(name: str, readable: Iterable[str], part: int) -> Iterator[Passage]:
    line = 1
    for block in _joined(as_printed(readable)):
        if block:
            yield Passage(name, line, block.removesuffix("\n"), "console", part)
            line += block.count("\n")


def _joined(blocks: Iterable[str]) -> Iterator[str]:
    """The parser pays for each shape of line once a passage, so long passages are quicker."""
    held: list[str] = []
    for block in blocks:
        held.append(block)
        if len(held) == _BLOCKS_A_PASSAGE or not block.endswith("\n"):
            yield "".join(held)
            held.clear()
    yield "".join(held)


def _may_be_a_post(text: str) -> bool:
    """Colour and encoding play no part here, so that they can never change a diagnosis."""
    if has_title(text) or "```" in text:
        return True
    if len(text) > _LONGEST_UNMARKED_POST:
        return find_thread(text) is not None
    return bool(_NOT_A_SETTING.search(text))
