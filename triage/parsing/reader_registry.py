"""Which function reads each statement."""

from collections.abc import Callable

from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

Reader = Callable[[Reading, Statement], None]
READERS: dict[str, Reader] = {}


def reads(*statements: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        READERS.update(dict.fromkeys(statements, reader))
        return reader

    return register
