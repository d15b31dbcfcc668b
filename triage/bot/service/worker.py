"""A worker: takes one issue at a time from the queue, and keeps its lease while it works."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy import Engine

from triage.bot.service.job import LeaseLost, do_job
from triage.bot.service.logs import explain, log
from triage.bot.service.sites import Site
from triage.forges.failures import RateLimited
from triage.model.places import host_and_name
from triage.store import threads, work
from triage.store.location import DatabaseError
from triage.store.rules import load_rules

_DOWNLOAD_ATTEMPTS = 7  # Over an hour and a half.


def work_once(engine: Engine, sites: Sequence[Site]) -> bool:
    """False if nothing was due."""
    by_host = {site.host: site for site in sites}
    if (job := work.claim(engine, by_host)) is None:
        return False
    site = by_host[host_and_name(job.repository)[0]]
    about = {"repository": job.repository, "number": job.number}
    try:
        with _renewing(lambda: work.renew(engine, job)):
            done = do_job(engine, site, load_rules(engine), job)
        again = done.missed_an_upload and job.attempts < _DOWNLOAD_ATTEMPTS
        (work.repeat_later if again else work.finish)(engine, job)
        log("worked", logging.INFO, **about, outcome=done.what)
    except LeaseLost:
        log("lease lost", logging.WARNING, **about)
    except RateLimited as limit:
        with engine.connect() as connection:
            watched = threads.watched(connection, name=job.repository)
        work.postpone(engine, job, watched[0].installation if watched else None, limit.seconds)
        log("rate limited", logging.WARNING, **about, seconds=round(limit.seconds))
    except Exception as error:
        log("work failed", logging.ERROR, **about, attempt=job.attempts, error=explain(error))
        work.fail(engine, job, explain(error))
    return True


@contextmanager
def _renewing(renew: Callable[[], object]) -> Iterator[None]:
    """Downloads and screenshots can take longer than a lease."""
    finished = threading.Event()

    def keep() -> None:
        while not finished.wait(work.LEASE_SECONDS / 4):
            with suppress(DatabaseError):  # The lease is checked again before any write.
                renew()

    threading.Thread(target=keep, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
