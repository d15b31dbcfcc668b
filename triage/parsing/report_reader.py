"""Folds a stream of passages into a Report."""

from collections.abc import Iterable
from itertools import count

from triage.darknet.gpu.catalogue import find_gpu
from triage.model.passage import Passage, Unread
from triage.model.report import Evidence, MessageKind, Origin, Report
from triage.parsing.layout import Layout, Layouts, Piece, lone_index, shapes_of
from triage.parsing.messages import MAX_TEXT, keep_line, keep_statement
from triage.parsing.reader_registry import READERS
from triage.parsing.readers.cfg_settings import read_whole_cfg
from triage.parsing.readers.command_lines import continue_command
from triage.parsing.readers.fork_marks import note_format
from triage.parsing.readers.tools import stated_facts
from triage.parsing.report_state import Reading
from triage.parsing.scanner.scan import Match
from triage.parsing.skimming import skim
from triage.parsing.statement import MAX_EVIDENCE_TEXT, Statement
from triage.prose.asides import mark_asides
from triage.prose.cues import says_solved
from triage.prose.line_kinds import LineKind
from triage.prose.setup_hints import read_hints
from triage.prose.stated_facts import read_stated_facts

MAX_UNREAD = 20
_LONG_BLOCK = 100_000  # Characters.
_READ_FIRST = 200  # Lines that are read in full before a flood is skimmed.
LAYOUTS = Layouts()


def read_report(passages: Iterable[Passage | Unread]) -> Report:
    reader = _Reader()
    report = reader.reading.report
    for passage in passages:
        if isinstance(passage, Passage):
            reader.read(passage)
        elif len(report.unread) < MAX_UNREAD:
            report.unread.append(passage)
    reader.reading.close_run()
    read_hints(report)
    read_stated_facts(report, find_gpu)
    mark_asides(report)
    report.intent = "solved" if says_solved(report) else "unstated"
    return report


def restore_statements(report: Report) -> None:
    """For a stored report, whichever release stored it: its lines are kept, their fields not."""
    lines = (m for run in report.runs for m in run.messages if m.kind != "sentence")
    for message in lines:
        pieces = LAYOUTS[shapes_of(message.text)[0]].pieces
        if lead := next((piece.lead for piece in pieces if piece.lead and piece.kept), None):
            message.parsed = Statement(lead, message.text, 0, "", "log").parsed()


def _is_log(shapes: list[bytes]) -> bool:
    """A program speaks in it and no person does, so its wordy lines are the program's too."""
    layouts = [LAYOUTS[shape] for shape in shapes]
    printed = any(p.lead for layout in layouts if not layout.line_kind for p in layout.pieces)
    return printed and all(layout.line_kind < LineKind.PERSON for layout in layouts)


class _Reader:
    def __init__(self) -> None:
        self.reading = Reading()
        self._passage = Passage("", 0, "", "console")
        self._origin: Origin = "log"
        self._in_a_log = False
        self._last_console_line = -9

    def read(self, passage: Passage) -> None:
        self._enter(passage)
        if read_whole_cfg(self.reading, passage):
            return
        if passage.kind == "console" and len(passage.text) > _LONG_BLOCK:
            self._in_a_log = False
            self._read_long(passage.text, passage.line)
            return
        shapes = shapes_of(passage.text)
        is_bare = passage.kind == "mixed" and not self.reading.report.title
        self._in_a_log = is_bare and _is_log(shapes)
        self._read_lines(zip(count(passage.line), passage.text.split("\n"), shapes))

    def _read_long(self, text: str, first: int) -> None:
        reading = self.reading
        if reading.order < _READ_FIRST and not reading.open.progress.is_routine:
            *lines, text = text.split("\n", _READ_FIRST)
            self._read_lines(zip(count(first), lines, shapes_of("\n".join(lines))))
            first += len(lines)
        progress = reading.open.progress
        if (skimmed := skim(text, LAYOUTS, progress.is_routine)) is None:
            if len(text) > 2 * _LONG_BLOCK and (cut := text.rfind("\n", 0, len(text) // 2)) > 0:
                self._read_long(text[:cut], first)  # One half may be all routine.
                self._read_long(text[cut + 1 :], first + text.count("\n", 0, cut + 1))
            else:
                self._read_lines(zip(count(first), text.split("\n"), shapes_of(text)))
            return
        progress.count(skimmed.passed_over)
        for place, line in skimmed.lines:
            before = reading.order
            self._read_lines([(first + place, line, shapes_of(line)[0])])
            if reading.order > before and (message := reading.open.last_message):
                message.count += skimmed.repeats.get(place, 0)
        if skimmed.dropped:
            reading.hit_cap("lines")

    def _read_lines(self, lines: Iterable[tuple[int, str, bytes]]) -> None:
        reading, source, origin = self.reading, self._passage.source, self._origin
        for number, line, shape in lines:
            if "\r" in line:
                for part, part_shape in zip(line.split("\r"), shape.split(b"\r"), strict=True):
                    self._read_line(part, number, LAYOUTS[part_shape])
                continue
            layout = LAYOUTS[shape]
            if layout.routine is None:
                self._read_line(line, number, layout)
                continue
            for match in layout.routine:
                self._last_console_line = number
                name = match.kind.name
                if name not in reading.open.seen:
                    self._dispatch(Statement(match, line, number, source, origin))
                elif read := READERS.get(name):
                    read(reading, Statement(match, line, number, source, origin))

    def _enter(self, passage: Passage) -> None:
        reading, report = self.reading, self.reading.report
        if passage.part != reading.run.part:
            reading.begin_run(passage.part)
        elif passage.source != self._passage.source and reading.open.printed:
            reading.begin_run()
        if passage.kind == "title" and not report.title:
            report.title = passage.text.strip()[:MAX_TEXT]
        if passage.kind == "image" and passage.source not in report.images_read:
            report.images_read.append(passage.source)
        if (passage.source, passage.kind) != (self._passage.source, self._passage.kind):
            self._last_console_line = -9
        self._passage = passage
        self._origin = "image" if passage.kind == "image" else "log"

    def _read_line(self, line: str, number: int, layout: Layout) -> None:
        if self.reading.open.command_goes_on == number:
            continue_command(self.reading, line, number)
            return
        if self._passage.kind == "title" or self._is_spoken(layout.line_kind, number):
            self._keep_unknown("sentence", line.strip(), number)
            for piece in layout.pieces:
                self._read_quoted(piece, line, number)
            return
        for piece in layout.pieces:
            if piece.matches or number - self._last_console_line == 1:
                self._last_console_line = number
            self._read_piece(piece, line, number)

    def _is_spoken(self, line_kind: LineKind, number: int) -> bool:
        if self._in_a_log:
            needed = LineKind.PERSON
        else:
            needed = LineKind.FLUENT if number - self._last_console_line <= 1 else LineKind.WORDY
        return self._passage.kind == "mixed" and line_kind >= needed

    def _read_quoted(self, piece: Piece, line: str, number: int) -> None:
        """Statements inside a sentence count, but as the reporter's words."""
        for match in piece.matches:
            statement = self._statement(match, line, number, "prose")
            self._dispatch(statement)
            if match.kind.category in ("error", "warning") or match.kind.name.endswith("_location"):
                keep_statement(self.reading, statement, statement.text)
                self.reading.open.message_follows = False

    def _read_piece(self, piece: Piece, line: str, number: int) -> None:
        text = line[piece.start : piece.end].strip()
        if piece.lead is None or piece.lead.kind.category != "routine":
            self._note_index(piece, line)
        for match in piece.matches:
            self._dispatch(self._statement(match, line, number, self._origin))
        if not piece.kept:
            return
        if piece.lead:
            statement = self._statement(piece.lead, line, number, self._origin)
            keep_statement(self.reading, statement, text)
        else:
            spoken = self._is_spoken(piece.line_kind, number)
            self._keep_unknown("sentence" if spoken else "output", text, number)

    def _note_index(self, piece: Piece, line: str) -> None:
        end = piece.matches[0].start if piece.matches else piece.end
        index = lone_index(line[piece.start : min(end, piece.start + 60)])
        if index is not None and index == self.reading.expected_index:
            self.reading.open.next_index = index

    def _keep_unknown(self, kind: MessageKind, text: str, number: int) -> None:
        origin = "prose" if kind == "sentence" else self._origin
        # A paragraph, or a log pasted as one line, is kept in lengths that rules can search.
        for start in range(0, len(text), MAX_TEXT - 200):
            length = text[start : start + MAX_TEXT]
            evidence = Evidence(self._passage.source, number, length[:MAX_EVIDENCE_TEXT], origin)
            keep_line(self.reading, kind, length, evidence)
            if start + MAX_TEXT >= len(text):
                break

    def _statement(self, match: Match, line: str, number: int, origin: Origin) -> Statement:
        return Statement(match, line, number, self._passage.source, origin)

    def _dispatch(self, statement: Statement) -> None:
        reading = self.reading
        if read := READERS.get(statement.name):
            read(reading, statement)
        elif statement.match.kind.category == "fact":
            stated_facts(reading, statement)
        if statement.origin != "prose":
            reading.open.seen.add(statement.name)
        # "GPU isn't used" is also plain English.
        if statement.origin != "prose" or statement.name != "cpu_only":
            note_format(reading, statement)
