"""Sessions that were signed out. A cookie is valid by its signature, unless it is listed here."""

import time

from sqlalchemy import Engine, delete, select

from triage.store.tables import ended_sessions
from triage.store.work_tables import upsert


def end_session(engine: Engine, digest: str, until: int) -> None:
    with engine.begin() as connection:
        connection.execute(delete(ended_sessions).where(ended_sessions.c.until < int(time.time())))
        row = upsert(connection, ended_sessions).values(digest=digest, until=until)
        connection.execute(row.on_conflict_do_nothing())


def has_ended(engine: Engine, digest: str) -> bool:
    with engine.connect() as connection:
        return (
            connection.scalar(select(ended_sessions.c.until).filter_by(digest=digest)) is not None
        )
