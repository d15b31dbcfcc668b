"""What a reader makes of the reporter's own words."""

from dataclasses import dataclass

from triage.model.report import Evidence, Intent


@dataclass(frozen=True, slots=True)
class NearExample:
    likeness: float  # From 0 to 1.
    owner: str  # The answer, the rule or the kind of post that it stands for.
    text: str


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    # The ids of answers and of described causes that are likely enough to offer, likeliest first.
    likely: tuple[str, ...] = ()
    crashes: bool = False  # The words tell of more than a poor result.
    nearest: tuple[NearExample, ...] = ()
    by_model: bool = False  # A language model chose `likely`,
    quoted: Evidence | None = None  # because of this line.
