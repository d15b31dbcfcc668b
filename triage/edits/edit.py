"""One change that a person can say yes or no to."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Edit:
    what: str  # A sentence.
    files: dict[str, bytes] = field(default_factory=dict)  # New contents, by path.
    folder: str | None = None  # To be made.
    doubt: str = ""  # What makes it a guess. A certain edit has none.
