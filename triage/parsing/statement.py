"""A statement on a real line."""

from dataclasses import dataclass, replace
from functools import cache

from triage.model.numbers import to_number
from triage.model.passage import DOUBTFUL_DIGIT
from triage.model.report import Evidence, Origin, Parsed
from triage.parsing.scanner.scan import Match

MAX_EVIDENCE_TEXT = 300
MAX_DIGITS = 18
_SUBJECTS = ("subject", "path", "image")
_QUOTES = "\"'`"


@dataclass(slots=True)
class Statement:
    match: Match
    line: str
    number: int
    source: str
    origin: Origin

    @property
    def name(self) -> str:
        return self.match.kind.name

    @property
    def text(self) -> str:
        return self.line[self.match.start : self.match.end]

    def evidence(self, origin: Origin | None = None) -> Evidence:
        """`origin` applies to console text only: an image stays an image, a sentence prose."""
        origin = origin if origin and self.origin == "log" else self.origin
        return Evidence(self.source, self.number, self.text[:MAX_EVIDENCE_TEXT], origin)

    def has(self, field: str) -> bool:
        return field in self.match.fields

    def get(self, field: str) -> str | None:
        """The field's text, unless it is absent or holds a digit that was not read for sure."""
        spans = self.match.fields.get(field)
        if spans is None:
            return None
        text = self.line[spans[0][0] : spans[0][1]]
        return None if DOUBTFUL_DIGIT in text else text

    def every(self, field: str) -> list[str]:
        return [self.line[start:end] for start, end in self.match.fields.get(field, ())]

    def any_form(self, field: str) -> str | None:
        """The field under its own name or with a suffix, as FILE or FILE_WINDOWS."""
        for name, spans in self.match.fields.items():
            if field_name(name) == field:
                return self.line[spans[0][0] : spans[0][1]]
        return None

    def subject(self) -> str | None:
        """The file, library or symbol that it is about."""
        found = next(filter(None, map(self.any_form, _SUBJECTS)), "")
        return found.strip(_QUOTES) or None

    def parsed(self) -> list[Parsed]:
        """This statement and any inside it, as rules read them."""
        texts = {field_name(terminal): self.get(terminal) for terminal in self.match.fields}
        fields = {name: text.strip().strip(_QUOTES) for name, text in texts.items() if text}
        said = self.subject() or self.any_form("message") or self.text
        inner = replace(self, match=self.match.inner).parsed() if self.match.inner else []
        return [Parsed(self.name, said, fields), *inner]

    def integer(self, field: str) -> int | None:
        return to_integer(self.get(field))

    def decimal(self, field: str) -> float | None:
        return to_number(self.get(field))


@cache
def field_name(terminal: str) -> str:
    """A suffix tells the forms of one field apart: PATH_QUOTED and PATH_BARE are both `path`."""
    return terminal.lower().partition("_")[0]


def to_integer(text: str | None) -> int | None:
    digits = (text or "").strip().removeprefix("-")
    return int(text or "") if digits.isdecimal() and len(digits) <= MAX_DIGITS else None
