"""The queue of issues to look at. A lease gives each to one worker, and outlives no crash."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    case,
    delete,
    event,
    func,
    or_,
    select,
    update,
)

from triage.store.work_tables import deliveries, now, pauses, repositories, upsert, work

WHOLE_REPOSITORY = 0  # In place of an issue's number: forget the repository.
LEASE_SECONDS = 30
MAX_ATTEMPTS = 10
# After a failure the row stays leased this long, so that a write in doubt can land and be seen.
SETTLE_SECONDS = 3
_LONGEST_WAIT = 3600
_KEEP_DELIVERIES = 14 * 86400  # GitHub Enterprise redelivers for 7 days.


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    repository: str
    number: int
    wanted: int
    attempts: int
    holder: str


@dataclass(frozen=True, slots=True)
class FailedWork:
    repository: str
    number: int
    attempts: int
    error: str
    failed_at: datetime
    retry_at: datetime | None  # None once we have given up.


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    event: str
    action: str
    repository: str | None
    number: int | None
    received_at: datetime


def want(connection: Connection, repository: str, number: int) -> None:
    clock = now(connection)
    row = upsert(connection, work).values(
        repository=repository, number=number, wanted=1, due_at=clock, leased_until=0, attempts=0
    )
    sooner = case((work.c.due_at < clock, work.c.due_at), else_=clock)
    again = {"wanted": work.c.wanted + 1, "due_at": sooner, "attempts": 0}
    connection.execute(
        row.on_conflict_do_update(index_elements=["repository", "number"], set_=again)
    )


def claim(engine: Engine, hosts: Collection[str]) -> Job | None:
    """Lease the work that has waited longest. Another server may serve other hosts."""
    key = work.c.repository
    ours = (key.startswith(f"{h}/", autoescape=True) if h else key.not_like("%/%/%") for h in hosts)
    with engine.begin() as connection:
        clock = now(connection)
        paused = select(repositories.c.name).where(
            repositories.c.installation == pauses.c.installation, pauses.c.until > clock
        )
        first = (
            select(work.c.id)
            .where(work.c.due_at <= clock, work.c.leased_until <= clock)
            .where(work.c.attempts < MAX_ATTEMPTS, key.not_in(paused), or_(*ours))
            .order_by(work.c.due_at)
            .limit(1)
            .with_for_update(skip_locked=True)
            .correlate(None)
        )
        lease = {"holder": uuid.uuid4().hex, "leased_until": clock + LEASE_SECONDS}
        # Counting at the start also stops work that kills its process every time.
        row = connection.execute(
            update(work)
            .where(work.c.id == first.scalar_subquery())
            .values(attempts=work.c.attempts + 1, **lease)
            .returning(*work.c["id", "repository", "number", "wanted", "attempts", "holder"])
        ).first()
        return Job(*row) if row else None


def renew(engine: Engine, job: Job) -> bool:
    """Extend the lease. False if the work has passed to someone else."""
    with engine.begin() as connection:
        longer = update(work).values(leased_until=now(connection) + LEASE_SECONDS)
        return connection.execute(longer.where(_held(job))).rowcount == 1


def finish(engine: Engine, job: Job) -> None:
    """Drop the work, unless it was wanted again meanwhile."""
    with engine.begin() as connection:
        done = delete(work).where(_held(job), work.c.wanted == job.wanted)
        if not connection.execute(done).rowcount:
            free = update(work).values(holder=None, leased_until=0, error=None, failed_at=None)
            connection.execute(free.where(_held(job)))


def fail(engine: Engine, job: Job, error: str) -> None:
    """Keep the work for a later attempt, waiting longer each time."""
    with engine.begin() as connection:
        clock = now(connection)
        wait = min(3 ** (job.attempts - 1), _LONGEST_WAIT)
        due_at = case((work.c.wanted == job.wanted, clock + wait), else_=work.c.due_at)
        connection.execute(
            update(work)
            .where(_held(job))
            .values(holder=None, leased_until=clock + SETTLE_SECONDS, due_at=due_at)
            .values(error=error, failed_at=clock)
        )


def repeat_later(engine: Engine, job: Job) -> None:
    """For work that was done as well as it could be for now. This is no failure."""
    with engine.begin() as connection:
        later = now(connection) + 4**job.attempts
        due_at = case((work.c.wanted == job.wanted, later), else_=work.c.due_at)
        free = update(work).values(holder=None, leased_until=0, error=None, failed_at=None)
        connection.execute(free.values(due_at=due_at).where(_held(job)))


def postpone(engine: Engine, job: Job, installation: int | None, seconds: float) -> None:
    """Hold back all of an installation's work. A rate limit is no fault of this job's."""
    with engine.begin() as connection:
        until = now(connection) + seconds
        if installation is not None:
            pause = upsert(connection, pauses).values(installation=installation, until=until)
            longer = pauses.c.until < until
            connection.execute(
                pause.on_conflict_do_update(
                    index_elements=["installation"], set_={"until": until}, where=longer
                )
            )
        uncounted = case((work.c.attempts > 0, work.c.attempts - 1), else_=0)
        later = update(work).values(holder=None, leased_until=until, attempts=uncounted)
        connection.execute(later.where(_held(job)))


def commit_lightly(engine: Engine) -> None:
    """For a worker on SQLite: do not wait for the disk, with the lock that deliveries need.

    A power cut can then undo its latest commits, in order, and it does that work again.
    """
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", lambda made, _: made.execute("PRAGMA synchronous = NORMAL"))
        engine.dispose()


def waiting_work(engine: Engine) -> int:
    with engine.connect() as connection:
        waiting = select(func.count()).where(work.c.attempts < MAX_ATTEMPTS)
        return connection.execute(waiting).scalar_one()


def failed_work(engine: Engine) -> list[FailedWork]:
    """Work whose last attempt failed, newest first."""
    failed_at = func.coalesce(work.c.failed_at, work.c.due_at).label("moment")
    failed = work.c.error.is_not(None) | (work.c.attempts >= MAX_ATTEMPTS)
    with engine.connect() as connection:
        rows = connection.execute(select(work, failed_at).where(failed).order_by(failed_at.desc()))
        return [
            FailedWork(
                row.repository,
                row.number,
                row.attempts,
                row.error or "the server stopped each time it tried",
                _moment(row.moment),
                _moment(row.due_at) if row.attempts < MAX_ATTEMPTS else None,
            )
            for row in rows
        ]


def retry_work(engine: Engine, repository: str, number: int) -> bool:
    """Try failed work again now. False if there is none for this issue."""
    with engine.begin() as connection:
        afresh = update(work).values(due_at=now(connection), attempts=0, error=None, failed_at=None)
        this = (work.c.repository == repository.lower(), work.c.number == number)
        return connection.execute(afresh.where(*this)).rowcount == 1


def add_delivery(
    connection: Connection, delivery: str, event: str, action: str, about: tuple[str, int] | None
) -> bool:
    """False if the delivery was stored before."""
    repository, number = about or (None, None)
    row = upsert(connection, deliveries).values(
        id=delivery,
        event=event,
        action=action,
        repository=repository,
        number=number,
        received_at=now(connection),
    )
    added = connection.execute(row.on_conflict_do_nothing().returning(deliveries.c.id))
    return added.first() is not None


def received(engine: Engine, delivery_ids: Collection[str]) -> set[str]:
    with engine.connect() as connection:
        stored = select(deliveries.c.id).where(deliveries.c.id.in_(delivery_ids))
        return set(connection.scalars(stored))


def recent_deliveries(engine: Engine, limit: int = 50) -> list[Delivery]:
    newest = select(deliveries).order_by(deliveries.c.received_at.desc()).limit(limit)
    with engine.connect() as connection:
        return [
            Delivery(row.id, row.event, row.action, row.repository, row.number, _moment(row[-1]))
            for row in connection.execute(newest)
        ]


def prune_deliveries(engine: Engine) -> None:
    with engine.begin() as connection:
        old = deliveries.c.received_at < now(connection) - _KEEP_DELIVERIES
        connection.execute(delete(deliveries).where(old))


def _held(job: Job) -> ColumnElement[bool]:
    return (work.c.id == job.id) & (work.c.holder == job.holder)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
