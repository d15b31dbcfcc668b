"""What runs behind the server: the workers and the catch-up.

Workers are processes, so that reading a large log never delays the answer to a webhook.
"""

import faulthandler
import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from sqlalchemy import Engine

from triage.bot.service.catch_up import catch_up, sweep
from triage.bot.service.logs import explain, log, log_as_json
from triage.bot.service.sites import Site, configured_sites
from triage.bot.service.worker import work_once
from triage.errors import TriageError
from triage.intake.source import Source
from triage.pipeline import assess_sources
from triage.store.database import open_database
from triage.store.rules import load_rules
from triage.store.work import commit_lightly

WORKERS = 2  # So that one slow screenshot holds nobody else up.
CATCH_UP_SECONDS = 600
_SWEEP_SECONDS = 60
_JOB_SECONDS = 600
_POLL_SECONDS = 0.25
_RESTART_SECONDS = 5
_STOP_SECONDS = 8


@contextmanager
def running_workers(engine: Engine, sites: Sequence[Site]) -> Iterator[None]:
    """On leaving, work in hand may finish. What cannot is taken up when its lease ends."""
    stopping, workers = threading.Event(), _start_workers(WORKERS)

    def replace_the_dead() -> None:
        for place, worker in enumerate(workers):
            if not worker.is_alive() and not stopping.is_set():
                log("worker died", logging.ERROR, status=worker.exitcode)
                [workers[place]] = _start_workers(1)

    steps: list[tuple[Callable[[], None], int]] = [(replace_the_dead, _RESTART_SECONDS)]
    steps += [(partial(catch_up, engine, site), CATCH_UP_SECONDS) for site in sites]
    steps += [(partial(sweep, engine, s), _SWEEP_SECONDS) for s in sites if not s.is_reliable]
    for step, pause in steps:
        threading.Thread(target=_repeat, args=(step, pause, stopping), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for worker in workers:
            worker.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
            worker.kill()


def _start_workers(count: int) -> list[BaseProcess]:
    """Returns once they are ready, or dead."""
    context = multiprocessing.get_context("spawn")
    pipes = [context.Pipe(duplex=False) for _ in range(count)]
    workers: list[BaseProcess] = []
    for _, ready in pipes:
        with ready:
            workers.append(context.Process(target=_work, args=[ready], daemon=True))
            workers[-1].start()
    for closed_when_ready, _ in pipes:
        with closed_when_ready, suppress(EOFError):
            closed_when_ready.recv()
    log("workers started", pids=[worker.pid for worker in workers])
    return workers


def _work(ready: Connection) -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server decides when we stop.
    # From another thread, as this one may be inside the event's lock.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=stopping.set).start())
    threading.Thread(target=_die_with_the_server, daemon=True).start()
    log_as_json()
    engine, sites = open_database(), configured_sites()
    commit_lightly(engine)
    # Loads the grammars now, rather than while the first reporter waits.
    assess_sources([Source.from_post("issue", "CUDA Error: out of memory")], load_rules(engine))
    # Searching all that for garbage takes 100 ms, at times with the lock that deliveries need.
    gc.collect()
    gc.freeze()
    ready.close()
    threading.Thread(target=_learn_examples, args=[engine], daemon=True).start()

    def work_what_is_due() -> None:
        while not stopping.is_set():
            with time_limit(_JOB_SECONDS):
                if not work_once(engine, sites):
                    return

    _repeat(work_what_is_due, _POLL_SECONDS, stopping)


def _learn_examples(engine: Engine) -> None:
    """On a new machine this takes a minute, in which logs are already answered."""
    with suppress(TriageError):  # The first question will report it.
        assess_sources([Source.from_post("issue", "", "How do I train?")], load_rules(engine))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Ends the process, as nothing gentler stops a repository's runaway regular expression."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _die_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _repeat(step: Callable[[], None], pause: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            step()
            stopping.wait(pause)
        except Exception as error:  # Such as an outage of the database.
            log("step failed", logging.ERROR, error=explain(error))
            stopping.wait(_RESTART_SECONDS)
