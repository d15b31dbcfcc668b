"""Looks at the latest output now and then, for training that is plainly wasted."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from triage.intake.source import Source
from triage.model.report import Run
from triage.parsing.kept_messages import KEPT
from triage.pipeline import parse_sources
from triage.running.kept_output import KeptOutput

LOOKED_AT = 256 * 1024  # Bytes: several iterations of the largest network.
NAN_ITERATIONS = 3  # AlexeyAB's average recovers from a single one.
EMPTY_REGIONS = 100
FLOOD = 100
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10.0  # Seconds.


class Watcher(threading.Thread):
    def __init__(self, output: KeptOutput, tell: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self._output, self._tell = output, tell
        self.over = threading.Event()

    def run(self) -> None:
        started, seen, pause = time.monotonic(), 0, _FIRST_PAUSE
        while not self.over.wait(pause):
            pause = min(_FIRST_PAUSE + (time.monotonic() - started) / 10, _LONGEST_PAUSE)
            if seen == (seen := self._output.size):
                continue
            with suppress(Exception):  # A fault of ours must not disturb the run.
                latest = Source.from_bytes("output", self._output.latest(LOOKED_AT))
                reason = next(filter(None, map(why_wasted, parse_sources([latest]).runs)), None)
                if reason and not self.over.is_set():
                    self._tell(reason)
                    return


def why_wasted(run: Run) -> str | None:
    training = run.training
    first_nan, last = training.diverged, training.last
    if first_nan and last and last.number - first_nan.number + 1 >= NAN_ITERATIONS:
        return "the loss is NaN, and it will not recover"
    if training.regions >= EMPTY_REGIONS and not training.regions_with_objects:
        return "darknet finds no object in the labels, so it learns nothing"
    complaints = [message for message in run.messages if message.kind in ("error", "warning")]
    repeated = sum(message.count for message in complaints) >= max(FLOOD, training.iterations)
    if repeated or len(run.errors) >= 2 * KEPT["error"]:  # The most that a run keeps.
        most = max(complaints, key=lambda message: message.count)
        return f"darknet prints the same error again and again: {most.text[:120]}"
    return None
