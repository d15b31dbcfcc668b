"""The reporter's sentences in a plain form, so that rules can ask which ideas share one."""

import re

from triage.model.report import Message

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。\uff01\uff1f])")
_NEGATION = re.compile(
    r"\b(?:[a-z]+n['’`;]t|(?:do|does|did|is|was|are|could|ca|wo)nt|can ?not|never|no longer"
    r"|(?:could|do|does|did|will) not|(?:unable|not able|impossible|fail[a-z]{0,3}|refuses) to)\b"
)


def plain_claims(paragraphs: list[Message]) -> str:
    text = "\n".join(map(asserted, paragraphs)).lower()
    return _NEGATION.sub("not", _SENTENCE_END.sub("\n", text))


def asserted(paragraph: Message) -> str:
    text = paragraph.text
    for start, end in reversed(paragraph.asides):
        text = f"{text[:start]}\n{text[end:]}"
    return text
