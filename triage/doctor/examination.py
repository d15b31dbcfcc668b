"""What the probes write into: a report for the rules, and a list of what was looked at."""

from dataclasses import dataclass, field, replace
from typing import cast

from msgspec import structs

from triage.darknet.findings.found import Found
from triage.model.report import Evidence, Fact, FactName, Origin, Report

MAX_QUOTED = 200


def probed(source: object, text: str, line: int | None = None) -> Evidence:
    """A probe's observation or, with `line`, that line of the user's file."""
    origin: Origin = "probe" if line is None else "log"
    return Evidence(_valid(source), line, _valid(text[:MAX_QUOTED]), origin)


def _valid(value: object) -> str:
    """A file's name may hold bytes that are not text."""
    return str(value).encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("s", "x")) else "s")


@dataclass(slots=True)
class Examination:
    report: Report = field(default_factory=Report)
    checked: list[tuple[str, str]] = field(default_factory=list)  # Topic, and what was seen.
    opened: list[str] = field(default_factory=list)  # The files that it was given, and read.
    unopened: list[str] = field(default_factory=list)  # Parts of a set-up that it did not read.
    sampled: bool = False  # Only some of the images and labels were read.

    def saw(self, topic: str, text: str, **facts: object) -> None:
        """Record a check, as evidence for the facts that it gave. None is no fact."""
        self.checked.append((topic, _valid(text)))
        for name, value in facts.items():
            if value is not None:
                self.state(cast(FactName, name), str(value), probed(topic, text))

    def state(self, name: FactName, value: str, evidence: Evidence) -> None:
        self.report.facts[name] = Fact(value, evidence)

    def fact(self, name: FactName) -> str | None:
        found = self.report.facts.get(name)
        return found.value if found else None

    def find(self, found: Found, *evidence: Evidence, count: int = 1) -> None:
        finding = found.at(*evidence)
        for name, value in finding.values.items():
            if isinstance(value, str | list):
                finding.values[name] = (
                    _valid(value) if isinstance(value, str) else [*map(_valid, value)]
                )
        self.report.findings.append(replace(finding, count=count))


def all_clear(examination: Examination) -> str:
    """The verdict when nothing was found, which must not cover what was not read."""
    if not examination.opened:
        return "This machine looks fine. No files were checked: add your .data file and cfg."
    if examination.unopened:
        return f"What was checked looks fine. Not checked: {', '.join(examination.unopened)}."
    return "No problem found."


@dataclass(slots=True)
class Tally:
    """Repeats of related faults. They become one finding, whose values count each kind."""

    kinds: dict[str, list[Evidence]] = field(default_factory=dict)

    def add(self, kind: str, evidence: Evidence) -> None:
        self.kinds.setdefault(kind, []).append(evidence)

    def record(self, examination: Examination, found: Found) -> None:
        if not self.kinds:
            return
        # Only the first few lines are shown, so each kind gets one of them.
        firsts = [lines[0] for lines in self.kinds.values()]
        others = [line for lines in self.kinds.values() for line in lines[1:]]
        found = structs.replace(found, **{kind: len(lines) for kind, lines in self.kinds.items()})
        examination.find(found, *firsts, *others, count=len(firsts) + len(others))
