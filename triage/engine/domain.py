"""What the engine is told of the programs that it diagnoses, besides their signals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from triage.engine.case import Case
from triage.model.report import Finding, FindingValue


@dataclass(frozen=True, slots=True)
class Written:
    """How this reporter makes a step's changes."""

    how: str = ""  # Said after the step's own text.
    command: str = ""
    snippet: str = ""


@dataclass(frozen=True, slots=True)
class Domain:
    check: Callable[[Case], list[Finding]]  # Finds faults in the files that a report holds.
    typed_values: Callable[[Finding], Mapping[str, FindingValue]]
    text_values: Callable[[Finding], Mapping[str, str]]  # For a rule that says `on = "finding"`.
    environment: dict[str, str]  # The signal behind each key of an assessment's environment.
    writers: Mapping[str, Callable[[Case, list[str]], Written]]  # For each kind of change.
    step_shell: Callable[[Case], str]  # Where the steps' commands will be typed.
