"""What the engine is told of the programs that it diagnoses, besides their signals."""

from collections.abc import Callable
from dataclasses import dataclass

from triage.engine.case import Case
from triage.model.report import Finding


@dataclass(frozen=True, slots=True)
class Domain:
    check: Callable[[Case], list[Finding]]  # Finds faults in the files that a report holds.
    environment: dict[str, str]  # The signal behind each key of an assessment's environment.
