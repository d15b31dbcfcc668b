"""The report while it is being read: which run the text belongs to, and what is still open."""

from dataclasses import dataclass, field

from triage.model.report import Fact, FactName, Layer, Location, Message, Report, Run
from triage.parsing.kept_messages import Journal
from triage.parsing.progress import Progress
from triage.parsing.statement import Statement

KEPT_RUNS = 10  # From the start, and as many from the end.
MAX_LOCATIONS = 12


@dataclass(slots=True)
class OpenRun:
    run: Run
    journal: Journal = field(default_factory=Journal)
    progress: Progress = field(default_factory=Progress)
    seen: set[str] = field(default_factory=set)  # The names of its statements.
    printed: bool = False  # The program has shown more than its banner.
    last_message: Message | None = None
    last_error: Message | None = None
    last_error_order: int = 0
    locations: list[Location] = field(default_factory=list)  # Waiting for their error.
    location_line: Message | None = None
    message_follows: bool = False  # The next line is an error's text, whatever it says.
    command_goes_on: int | None = None  # The number of the line that continues the command.
    next_index: int | None = None  # A row's index, parted from the rest of its row.
    caffe_layer: Layer | None = None


class Reading:
    def __init__(self) -> None:
        self.report = Report()
        self.open = OpenRun(Run())
        self.order = 0
        self.scratch: dict[str, str] = {}  # For what takes several statements to say.
        self.last_setting: Statement | None = None

    @property
    def run(self) -> Run:
        return self.open.run

    @property
    def layers(self) -> list[Layer]:
        """The rows of the table that is being printed."""
        return self.run.networks[-1].layers if self.run.networks else []

    @property
    def expected_index(self) -> int:
        return self.layers[-1].index + 1 if self.layers else 0

    def begin_run(self, part: int | None = None) -> None:
        part = self.run.part if part is None else part
        self.close_run()
        self.open = OpenRun(Run(part))

    def close_run(self) -> None:
        run, runs = self.run, self.report.runs
        self._settle_locations()
        run.messages = self.open.journal.messages()
        run.training = self.open.progress.summary()
        for kind in sorted(self.open.journal.capped):
            self.hit_cap({"error": "errors", "warning": "warnings"}.get(kind, "lines"))
        if not self.open.printed and runs and self._describes(runs[-1]):
            return
        if run.messages or self.open.printed:
            runs.append(run)
        if len(runs) > 2 * KEPT_RUNS:
            del runs[KEPT_RUNS]
            self.hit_cap("runs")

    def hit_cap(self, what: str) -> None:
        if what not in self.report.capped:
            self.report.capped.append(what)

    def learn(self, name: FactName, value: str | None, statement: Statement) -> None:
        """A fact about this run, unless it is only quoted in a sentence. The first word stands."""
        facts = self.report.facts if statement.origin == "prose" else self.run.facts
        if value and name not in facts:
            facts[name] = Fact(value, statement.evidence())

    def learn_from_tool(self, name: FactName, value: str | None, statement: Statement) -> None:
        """A fact about the machine, and so about every run."""
        if value and name not in self.report.facts:
            self.report.facts[name] = Fact(value, statement.evidence("tool"))

    def _settle_locations(self) -> None:
        """A location whose error never came belongs to the last one, or is all that is shown."""
        state = self.open
        if state.locations and state.last_error:
            add_locations(state.last_error, state.locations)
        elif state.locations and (line := state.location_line):
            line.kind, line.detail, line.locations = "error", line.text, state.locations

    def _describes(self, earlier: Run) -> bool:
        """A command or banner with no output after it tells more of the run above it."""
        run = self.run
        clash = (run.command and earlier.command) or any(
            name in earlier.facts and earlier.facts[name].value != fact.value
            for name, fact in run.facts.items()
        )
        if clash or earlier.part != run.part or len(earlier.messages) > 600:
            return False
        earlier.command = earlier.command or run.command
        earlier.facts = run.facts | earlier.facts
        earlier.messages += run.messages
        return True


def add_locations(error: Message, locations: list[Location]) -> None:
    error.locations = list(dict.fromkeys([*error.locations, *locations]))[:MAX_LOCATIONS]
