"""What the rules conclude from a report."""

from dataclasses import dataclass, field
from typing import Literal

from triage.model.meaning import NearExample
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
    question: str = ""  # What would tell a possibility from the others.


@dataclass(frozen=True, slots=True)
class Answer:
    topic: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    test: tuple[Step, ...]  # For a complaint: what decides between its causes.
    sources: tuple[str, ...]

    @property
    def text(self) -> str:
        steps = [*enumerate(self.steps, 1), *(("To find the cause", s) for s in self.test)]
        lines = (
            (f"{lead}{'.' if isinstance(lead, int) else ':'} {step.text}", step.command)
            for lead, step in steps
        )
        return "\n".join([self.summary, *(line for pair in lines for line in pair if line)])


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
    answers: list[Answer] = field(default_factory=list)  # Likely, and never stated as fact.
    answer_leads: bool = False  # The first answer is the reply, and the rest is folded.
    nearest: list[NearExample] = field(default_factory=list)  # Only beside `trials`.
    by_model: bool = False  # A language model chose the answer or the possibility that leads.

    @property
    def advice(self) -> str | None:
        """The id of the rule or the answer that leads the reply."""
        if self.answer_leads:
            return self.answers[0].topic
        return next((found.rule for found in self.diagnoses + self.possibilities), None)

    @property
    def missing(self) -> list[str]:
        return [item.id for item in self.checklist if not item.given]
