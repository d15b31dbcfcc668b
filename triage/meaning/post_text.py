"""The parts of a post that are compared with the examples."""

import re
from dataclasses import dataclass

from triage.model.report import Report
from triage.prose.claims import asserted

MAX_CHARACTERS = 800
MAX_SENTENCES = 8
_MAX_SENTENCE = 240
_POLITENESS = re.compile(
    r"@[\w-]+|https?://\S+|\b(hi|hello|hey|dear|sir|guys|everyone|thx|regards|please|pls"
    r"|thanks?( you)?( (very|so) much)?( in advance)?)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。\uff1f\uff01])")
_LONG_ENOUGH = re.compile(r"\S+\s+\S+\s+\S|[^\W\x00-\xff]{4}")


@dataclass(frozen=True, slots=True)
class PostText:
    title: str  # Or else its first sentence.
    whole: str
    sentences: list[str]
    reported: str  # All of it, less what is only feared or is past.


def text_of(report: Report) -> PostText:
    said = [m for run in report.runs for m in run.messages if m.kind == "sentence"]
    title = _plain(report.title)
    body = [text for message in said if (text := _plain(message.text)) and text != title]
    parts = (part for text in body for part in _SENTENCE_END.split(text))
    sentences = [part[:_MAX_SENTENCE] for part in parts if _LONG_ENOUGH.search(part)]
    if len(sentences) > MAX_SENTENCES:  # People come to the point first, or last.
        sentences[MAX_SENTENCES // 2 : -MAX_SENTENCES // 2] = []
    return PostText(
        title=(title or next(iter(sentences + body), ""))[:_MAX_SENTENCE],
        whole=" ".join([f"{title}."] * bool(title) + body)[:MAX_CHARACTERS],
        sentences=sentences,
        reported="\n".join(map(asserted, said)),
    )


def _plain(text: str) -> str:
    text = text.encode(errors="replace").decode()
    return " ".join(_POLITENESS.sub(" ", text).split()).strip(" ,.!:")
