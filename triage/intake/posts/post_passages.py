"""A post, or a thread copied whole, becomes passages and the links to its uploads."""

import re
from collections.abc import Iterator
from itertools import groupby

from triage.intake.console.cleaning import as_printed
from triage.intake.posts.copied_threads import find_thread, reporters_comments
from triage.intake.posts.issue_templates import blank, without_templates
from triage.intake.posts.links import Link, take_links
from triage.intake.posts.markup import marked_lines, plain_line, without_comments
from triage.model.passage import Passage, PassageKind

Upload = tuple[int, int, Link]  # The part and the line that hold the link.

_TITLE = re.compile(r"# +(?!\w+ ?= ?\S+\s*$)\S")
_QUOTE = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
_OUR_REPLY = re.compile(r"<!-- ?darknet-triage|<sub>.{0,200}darknet-triage")


def has_title(text: str) -> bool:
    return bool(_TITLE.match(text.partition("\n")[0]))


def read_page(name: str, text: str, part: int) -> Iterator[Passage | Upload]:
    """Readable text that may begin with a title, and may hold a whole thread."""
    lines = text.split("\n")
    thread = find_thread(text)
    title = 0 if has_title(text) else thread.title if thread else None
    if title is not None:
        yield title_passage(name, title + 1, lines[title].removeprefix("# "), part)
        lines[title] = ""
    comments = reporters_comments(thread, lines) if thread else [(0, "\n".join(lines))]
    for number, (start, body) in enumerate(comments):
        yield from read_body(name, start + 1, body, part + number)


def title_passage(name: str, line: int, title: str, part: int) -> Passage:
    return Passage(name, line, plain_line(without_templates(title)).strip(), "title", part)


def read_body(name: str, line: int, body: str, part: int) -> Iterator[Passage | Upload]:
    if "darknet-triage" in body:
        body = _QUOTE.sub(
            lambda quote: blank(quote) if _OUR_REPLY.search(quote[0]) else quote[0], body
        )
    printed = "".join(as_printed([without_comments(body)]))
    own = without_templates(printed)
    lines = marked_lines(own.split("\n"))
    for fenced, group in groupby(lines, key=lambda marked: marked[1]):
        kept, uploads = [], list[Upload]()
        for number, (text, _) in enumerate(group, line):
            # Reporters drop screenshots, and write sentences, inside a template's fence too.
            if not fenced or "](http" in text:
                text, links = take_links(text)
                uploads += ((part, number, link) for link in links)
            kept.append(text if fenced else plain_line(text))
        if any(map(str.strip, kept)):
            held_sample = fenced and "RTX 2070" in printed and "RTX 2070" not in own
            kind: PassageKind = "console" if fenced and not held_sample else "mixed"
            yield Passage(name, line, "\n".join(kept), kind, part)
        yield from uploads
        line += len(kept)
