"""Dotted versions and compute capabilities."""

import re
from dataclasses import dataclass

_DOTTED = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})*")


@dataclass(frozen=True, slots=True, order=True)
class Version:
    parts: tuple[int, ...]

    @classmethod
    def parse(cls, text: str | None) -> "Version | None":
        """The version that `text` starts with, if any."""
        found = _DOTTED.match(text or "")
        return cls(tuple(map(int, found[0].split(".")))) if found else None

    @property
    def major(self) -> int:
        return self.parts[0]

    @property
    def minor(self) -> int:
        return self.parts[1] if len(self.parts) > 1 else 0

    def compare(self, other: "Version") -> int:
        """-1, 0 or 1 at the precision both have, so that 10.2.89 equals 10.2."""
        shared = min(len(self.parts), len(other.parts))
        mine, theirs = self.parts[:shared], other.parts[:shared]
        return (mine > theirs) - (mine < theirs)

    def __str__(self) -> str:
        return ".".join(map(str, self.parts))
