"""The server's log: one JSON object a line, with no payloads, headers or reporters' text."""

import json
import logging
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from triage.errors import TriageError
from triage.forges.failures import ForgeError, NotInstalled, RateLimited
from triage.rendering.redaction import redact

_logger = logging.getLogger("triage")


def log(event: str, level: int = logging.INFO, **fields: object) -> None:
    _logger.log(level, event, extra={"fields": fields})


def log_failure(step: Callable[[], object], **about: str) -> None:
    """For one part of a catch-up, which must not stop the others."""
    try:
        step()
    except (ForgeError, RateLimited, NotInstalled) as error:
        log("catch-up incomplete", logging.WARNING, **about, error=explain(error))


def log_as_json() -> None:
    """Send our log, and every library's warnings, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    _logger.setLevel(logging.INFO)


def explain(error: BaseException) -> str:
    """An unforeseen error's message may quote a reporter, so its place stands in for it."""
    if isinstance(error, TriageError):
        return redact(str(error))[:500]
    frames = reversed(traceback.extract_tb(error.__traceback__)[-4:])
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}"


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": redact(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["error"] = explain(record.exc_info[1])
        return json.dumps(line, default=str)
