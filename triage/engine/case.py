"""One symptom in its context: what a signal is computed from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from triage.model.report import Evidence, Fact, FactName, Finding, Message, Report, Run

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Signal:
    name: str
    type: type
    description: str
    asks: str | None  # The checklist item that would supply it.
    compute: Callable[["Case"], object]
    internal: bool  # For shipped rules only: a later release may change or drop it.


SIGNALS: dict[str, Signal] = {}


def signal(
    name: str, kind: type, asks: str | None = None, internal: bool = False
) -> Callable[[Callable[["Case"], T]], Callable[["Case"], T]]:
    """Register a function as a signal that rules may read. Its docstring is its description.

    It returns None when the report does not say. Calling it from another signal is memoised too.
    """

    def register(compute: Callable[["Case"], T]) -> Callable[["Case"], T]:
        description = " ".join((compute.__doc__ or "").split())
        SIGNALS[name] = Signal(name, kind, description, asks, compute, internal)

        def memoised(case: "Case") -> T:
            value: T = case.value(name)
            return value

        return memoised

    return register


@dataclass(slots=True)
class Case:
    report: Report
    run: Run
    message: Message | None = None
    finding: Finding | None = None
    # Shared by all the cases of one run.
    run_memo: dict[Callable[["Case"], Any], Any] = field(default_factory=dict)
    _memo: dict[str, tuple[Any, list[Evidence]]] = field(default_factory=dict)
    _citing: list[Evidence] = field(default_factory=list)

    def about(self, message: Message | None = None, finding: Finding | None = None) -> "Case":
        return Case(self.report, self.run, message, finding, self.run_memo)

    def value(self, name: str) -> Any:
        if name not in self._memo:
            outer, self._citing = self._citing, []
            self._memo[name] = (SIGNALS[name].compute(self), self._citing)
            self._citing = outer
        value, cited = self._memo[name]
        self._citing += cited
        return value

    @property
    def shell(self) -> str:
        """The one signal that the engine itself needs, to write commands."""
        return str(self.value("system.shell"))

    def evidence_for(self, name: str) -> list[Evidence]:
        return self._memo[name][1] if name in self._memo else []

    def cite(self, evidence: Evidence | None) -> None:
        """Offer a line as evidence for the signal being computed."""
        if evidence:
            self._citing.append(evidence)

    def once(self, compute: Callable[["Case"], T]) -> T:
        """A costly result that depends on the run and the report, but not on the symptom."""
        if compute not in self.run_memo:
            self.run_memo[compute] = compute(self)
        result: T = self.run_memo[compute]
        return result

    def printed(self, statement: str) -> Iterator[tuple[dict[str, str], Evidence]]:
        """The fields of each of the run's lines that holds this statement, with the line."""
        for message in self.run.messages:
            for parsed in message.parsed:
                if parsed.statement == statement:
                    yield parsed.fields, message.evidence

    def find(self, name: FactName) -> Fact | None:
        """From this run's log, else a run that fails alike, else tools and prose."""
        for run in self.once(_runs_failing_alike):
            if name in run.facts:
                return run.facts[name]
        return self.report.facts.get(name)

    def fact(self, name: FactName) -> str | None:
        """The value of `find(name)`, with its line cited."""
        found = self.find(name)
        self.cite(found.evidence if found else None)
        return found.value if found else None


def _runs_failing_alike(case: Case) -> list[Run]:
    runs, failure = case.report.runs, _first_failure(case.run)
    later = runs[next((at + 1 for at, run in enumerate(runs) if run is case.run), 0) :]
    alike = [run for run in runs if failure and _first_failure(run) == failure]
    return [case.run, *alike, *(run for run in later[:1] if _is_excerpt(case.run, of=run))]


def _first_failure(run: Run) -> str | None:
    errors = sorted(run.errors, key=lambda error: error.evidence.origin == "prose")
    return errors[0].detail.lower() if errors else None


def _is_excerpt(run: Run, of: Run) -> bool:
    """People quote the error first and paste the log below it, often cut before its end."""
    bare = not (run.networks or run.weights or "built_with_gpu" in run.facts)
    commands = {tuple(r.command.value.split()[1:]) for r in (run, of) if r.command}
    return bare and run.part == of.part and len(commands) < 2 and not of.errors
