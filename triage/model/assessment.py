"""What the rules conclude from a report."""

from dataclasses import dataclass, field
from typing import Literal

from triage.model.report import Evidence, Message, Report

Verdict = Literal["diagnosed", "needs-info", "no-failure"]


@dataclass(frozen=True, slots=True)
class Step:
    """`text` may hold `code` and [label](https://...) links; everything else in it is plain."""

    text: str
    command: str | None = None
    shell: str | None = None  # What runs `command`. None if that is text for a file.


@dataclass(frozen=True, slots=True)
class Diagnosis:
    cause: str
    title: str
    area: str
    rule: str
    summary: str
    fix: tuple[Step, ...]
    evidence: tuple[Evidence, ...]
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ChecklistItem:
    id: str
    label: str
    given: bool = False
    value: str | None = None
    command: str | None = None  # Prints the item, in the reporter's shell.


@dataclass(frozen=True, slots=True)
class Trial:
    """Why one rule fired or fell short."""

    rule: str
    outcome: str
    evidence: Evidence | None
    signals: dict[str, str | None]


@dataclass(slots=True)
class Assessment:
    verdict: Verdict
    report: Report
    environment: dict[str, str | None]
    diagnoses: list[Diagnosis] = field(default_factory=list)
    possibilities: list[Diagnosis] = field(default_factory=list)
    notes: list[Diagnosis] = field(default_factory=list)
    previews: list[Diagnosis] = field(default_factory=list)  # Recorded, never shown to reporters.
    checklist: list[ChecklistItem] = field(default_factory=list)
    unexplained: list[Message] = field(default_factory=list)  # Errors that no rule accounts for.
    trials: list[Trial] = field(default_factory=list)
    doctor: Step | None = None  # Where the log does not show the cause, and doctor could.

    @property
    def missing(self) -> list[str]:
        return [item.id for item in self.checklist if not item.given]
