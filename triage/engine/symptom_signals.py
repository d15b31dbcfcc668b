"""The line or finding that a rule is being tried on, and the text around it."""

from triage.engine.case import Case, signal
from triage.model.report import Location, Message
from triage.prose.claims import plain_claims

NEIGHBOURS = 4


@signal("message.text", str)
def message_text(case: Case) -> str:
    """The whole line."""
    return case.message.text if case.message else ""


@signal("message.kind", str)
def message_kind(case: Case) -> str:
    """`error`, `warning`, `output` (any other console line) or `sentence` (the reporter's)."""
    return case.message.kind if case.message else ""


@signal("message.in_log", bool)
def message_in_log(case: Case) -> bool:
    """The line is console output, not part of a sentence or the title."""
    return case.message is not None and case.message.evidence.origin != "prose"


@signal("message.count", int)
def message_count(case: Case) -> int:
    """How often the run printed the line."""
    return case.message.count if case.message else 0


@signal("message.before", str)
def message_before(case: Case) -> str:
    """The four lines above it. Layer rows and training progress are not counted."""
    order = case.message.order if case.message else 0
    return _joined([m for m in case.run.messages if m.order < order][-NEIGHBOURS:])


@signal("message.after", str)
def message_after(case: Case) -> str:
    """The four lines below it."""
    order = case.message.order if case.message else 0
    return _joined([m for m in case.run.messages if m.order > order][:NEIGHBOURS])


@signal("error.source", str)
def error_source(case: Case) -> str:
    """What printed the error or warning: the first word of its statement's name in `grammars/`,
    such as `cuda`, `cudnn`, `darknet`, `caffe`, `compiler` or `linker`. Empty for other lines."""
    return case.message.source if case.message and case.message.detail else ""


@signal("error.message", str)
def error_message(case: Case) -> str:
    """The error without its prefix or a stale errno; the whole line if no grammar knows it."""
    return (case.message.detail or case.message.text) if case.message else ""


@signal("error.subject", str, asks="log")
def error_subject(case: Case) -> str | None:
    """The file, library or symbol that the error names."""
    return case.message.subject if case.message else None


@signal("error.file", str, asks="log")
def error_file(case: Case) -> str | None:
    """The source file that raised the error."""
    return next((location.file for location in _locations(case)), None)


@signal("error.where", str)
def error_where(case: Case) -> str:
    """Every file and function that the error's locations and backtrace name, or empty."""
    return "\n".join(f"{place.file} {place.function or ''}" for place in _locations(case))


@signal("error.is_first", bool)
def error_is_first(case: Case) -> bool:
    """No other error comes earlier in this run's log."""
    order = case.message.order if case.message else 0
    return not any(e.order < order and e.evidence.origin != "prose" for e in case.run.errors)


@signal("finding.count", int)
def finding_count(case: Case) -> int:
    """How many times a check found the same thing."""
    return case.finding.count if case.finding else 0


@signal("run.text", str)
def run_text(case: Case) -> str:
    """The run's console lines, without layer rows and training progress."""
    return case.once(_run_text)


@signal("run.failed", bool)
def run_failed(case: Case) -> bool:
    """The run's log holds an error."""
    return bool(case.run.errors)


@signal("run.detections", int, internal=True)
def run_detections(case: Case) -> int:
    """How many objects the run printed."""
    return case.run.detections


@signal("run.has_table", bool)
def run_has_table(case: Case) -> bool:
    """The run's log holds rows of a layer table."""
    return any(network.layers for network in case.run.networks)


@signal("report.text", str)
def report_text(case: Case) -> str:
    """Every line kept from the report: title, sentences and all runs."""
    return case.once(_report_text)


@signal("report.failed", bool)
def report_failed(case: Case) -> bool:
    """Some run's log holds an error."""
    return any(run.errors for run in case.report.runs)


@signal("prose.text", str)
def prose_text(case: Case) -> str:
    """The title and the reporter's own sentences, one paragraph a line."""
    return case.once(_prose_text)


@signal("prose.claims", str)
def prose_claims(case: Case) -> str:
    """The title and each sentence on a line of its own, in lower case, without what is hypothetical
    or solved. Every negation (`can't`, `never`, `fails to`) is written as `not`."""
    return case.once(_claims)


@signal("prose.intent", str)
def prose_intent(case: Case) -> str:
    """What the reporter's words report: `failure`, `question`, `solved` or `unstated`."""
    return case.report.intent


def sentences(case: Case) -> list[Message]:
    return [m for run in case.report.runs for m in run.messages if m.kind == "sentence"]


def _claims(case: Case) -> str:
    return plain_claims(sentences(case))


def _prose_text(case: Case) -> str:
    return _joined(sentences(case))


def _run_text(case: Case) -> str:
    return _joined([message for message in case.run.messages if message.kind != "sentence"])


def _report_text(case: Case) -> str:
    return _joined([message for run in case.report.runs for message in run.messages])


def _locations(case: Case) -> list[Location]:
    return case.message.locations if case.message else []


def _joined(messages: list[Message]) -> str:
    return "\n".join(message.text for message in messages)
