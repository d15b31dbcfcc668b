"""Keeps a run's lines as messages, joining the several lines of one error into one."""

import re

from triage.model.report import Evidence, Location, Message, MessageKind
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import MAX_LOCATIONS, Reading, add_locations
from triage.parsing.statement import MAX_EVIDENCE_TEXT, Statement, to_integer

MAX_TEXT = 1200
_NEARBY = 6  # Lines this close to an error may be part of it.
_SOURCES = {"hank": "darknet", "glog": "caffe"}
_LOCATIONS = ("cuda_location", "darknet_location", "hank_location")
_STALE_ERRNO = re.compile(r"(?<!option):\s[^:=\[\]/]{1,60}$")
_ONLY_SAYS_IT_STOPPED = re.compile(r"""[`'"]?0['"]?(,.*)?|Abort.*|已放弃""")


def keep_line(reading: Reading, kind: MessageKind, text: str, evidence: Evidence) -> Message:
    """A line that no grammar knows."""
    message = _message(reading, kind, text, evidence)
    if kind == "output" and reading.open.message_follows:
        message.kind, message.source = "error", "darknet"
        message.detail = _STALE_ERRNO.sub("", text)
        return _keep_error(reading, message)
    return _keep(reading, message)


def keep_statement(reading: Reading, statement: Statement, text: str) -> Message:
    """`text` is the statement with whatever unknown text belongs beside it."""
    kept = _keep_statement(reading, statement, text)
    kept.parsed = kept.parsed or statement.parsed()  # A repeated line has them already.
    return kept


def _keep_statement(reading: Reading, statement: Statement, text: str) -> Message:
    evidence = Evidence(
        statement.source, statement.number, text[:MAX_EVIDENCE_TEXT], statement.origin
    )
    message = _message(reading, "output", text, evidence)
    category, prefix = statement.match.kind.category, statement.name.partition("_")[0]
    if category != "output" or not statement.match.kind.weak:  # `GPU=1` may be in anyone's line.
        message.source = _SOURCES.get(prefix, prefix)
    if statement.name in _LOCATIONS:
        return _keep_location(reading, statement, message)
    if category not in ("error", "warning"):
        return _keep(reading, message)
    message.detail = (statement.any_form("message") or statement.text).strip()
    message.subject = statement.subject()
    message.locations = _locations(statement)
    # These go through perror(), as does whatever follows a location.
    refusal = category == "error" and not (statement.any_form("message") or message.subject)
    if message.source == "darknet" and (refusal or reading.open.message_follows):
        message.detail = _STALE_ERRNO.sub("", message.detail)
    if category == "warning" and not reading.open.message_follows:
        message.kind = "warning"
        return _keep(reading, message)
    if message.source in ("assertion", "signal") and _ONLY_SAYS_IT_STOPPED.fullmatch(
        message.detail
    ):
        return _keep_ending(reading, message)
    message.kind = "error"
    return _keep_error(reading, message)


@reads("frame", "stack_frame")
def note_frame(reading: Reading, statement: Statement) -> None:
    """A backtrace's functions say where the error above it arose."""
    error, function = reading.open.last_error, statement.any_form("function")
    if error and function and len(error.locations) < MAX_LOCATIONS:
        add_locations(error, [Location(statement.any_form("file") or "", None, function[:120])])


def _message(reading: Reading, kind: MessageKind, text: str, evidence: Evidence) -> Message:
    reading.order += 1
    return Message(kind, text[:MAX_TEXT], evidence, reading.order)


def _keep(reading: Reading, message: Message) -> Message:
    reading.open.last_message = kept = reading.open.journal.add(message)
    return kept


def _locations(statement: Statement) -> list[Location]:
    file = statement.any_form("file")
    line, function = to_integer(statement.any_form("line")), statement.any_form("function")
    return [Location(file.strip(), line, function)] if file else []


def _keep_location(reading: Reading, statement: Statement, message: Message) -> Message:
    state = reading.open
    state.printed = True
    state.locations = [*state.locations, *_locations(statement)][-MAX_LOCATIONS:]
    state.message_follows = statement.name == "darknet_location"
    if statement.name != "cuda_location":
        message.source = "darknet"
    elif (library := statement.text.split()[0].lower()) != "cuda":
        message.source = library
    state.location_line = _keep(reading, message)
    return state.location_line


def _recent_error(reading: Reading) -> Message | None:
    error = reading.open.last_error
    return error if error and reading.order - reading.open.last_error_order <= _NEARBY else None


def _keep_error(reading: Reading, message: Message) -> Message:
    state, earlier = reading.open, _recent_error(reading)
    locations = [*state.locations, *message.locations]
    state.locations, state.message_follows = [], False
    # darknet prints a CUDA error twice, the second time with an errno behind it.
    echo = earlier and earlier.detail == message.detail and message.source in ("cuda", "cudnn")
    if earlier and echo and earlier.text != message.text:
        message.kind = "output"
        add_locations(earlier, locations)
        return _keep(reading, message)
    kept = _keep(reading, message)
    add_locations(kept, locations)
    if message.evidence.origin != "prose":
        state.printed, state.last_error, state.last_error_order = True, kept, reading.order
    return kept


def _keep_ending(reading: Reading, message: Message) -> Message:
    """ "Assertion `0' failed" and "Aborted" only say that the program stopped."""
    state, above = reading.open, reading.open.last_message
    unknown_above = above and above.kind == "output" and not above.source
    if above and unknown_above and message.source == "assertion" and ": " in above.text:
        # Older darknets print the error itself with nothing to mark it.
        above.kind, above.source, above.detail = (
            "error",
            "darknet",
            _STALE_ERRNO.sub("", above.text),
        )
        state.printed, state.last_error, state.last_error_order = True, above, reading.order
    if earlier := _recent_error(reading) or (message.source == "signal" and state.last_error):
        add_locations(earlier, message.locations)
        return _keep(reading, message)
    message.kind = "error"
    return _keep_error(reading, message)
