"""Re-runs history in the background, one run at a time, so that a page never waits for long."""

import logging
import threading

from sqlalchemy import Engine

from triage.engine.rules.schema import Rule
from triage.second_reader.choosing import for_history
from triage.store.history import rerun

PATIENCE_SECONDS = 3  # A small history is up to date by the next page.
log = logging.getLogger(__name__)


class Reruns:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._turn = threading.Lock()
        self._unfinished: set[threading.Thread] = set()
        self.changed: int | None = None  # By the last run.
        self.failed = False

    @property
    def running(self) -> bool:
        return bool(self._unfinished)

    def start(self, touched: list[Rule] | None = None) -> None:
        thread = threading.Thread(target=self._run, args=[touched], daemon=True)
        self._unfinished.add(thread)
        thread.start()
        thread.join(PATIENCE_SECONDS)

    def _run(self, touched: list[Rule] | None) -> None:
        try:
            with self._turn:
                stored_choices = for_history(self._engine, may_ask=False)
                self.changed, self.failed = rerun(self._engine, touched, stored_choices), False
        except Exception:
            self.failed = True
            log.exception("re-running history failed")
        finally:
            self._unfinished.discard(threading.current_thread())
