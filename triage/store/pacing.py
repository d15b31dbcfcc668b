"""Keeps an installation's writes under its limits, over all workers and servers."""

from collections.abc import Mapping

from sqlalchemy import Engine, delete, insert, select

from triage.store.transactions import exclusive
from triage.store.work_tables import now, writes


def reserve_write(engine: Engine, installation: int, limits: Mapping[int, int]) -> float:
    """0 if it may be made now, else the seconds to wait. `limits` is writes by span of seconds."""
    theirs = writes.c.installation == installation
    with exclusive(engine) as connection:
        clock: float = connection.execute(select(now(connection))).scalar_one()
        connection.execute(delete(writes).where(theirs, writes.c.at < clock - max(limits)))
        newest_first = select(writes.c.at).where(theirs).order_by(writes.c.at.desc()).limit(1)
        wait = 0.0
        for span, most in limits.items():
            if at := connection.scalar(newest_first.offset(most - 1)):
                wait = max(wait, at + span - clock)
        if not wait:
            connection.execute(insert(writes).values(installation=installation, at=clock))
        return wait
