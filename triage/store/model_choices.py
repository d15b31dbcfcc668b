"""What the second reader chose for each text, and how often it was asked. No text is kept."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, select

from triage.store.work_tables import model_choices, model_requests, now, upsert


@dataclass(frozen=True, slots=True)
class StoredChoice:
    ids: tuple[str, ...] | None  # None for a reply that was of no use.
    line: int


def recall(engine: Engine, digest: str, model: str | None) -> StoredChoice | None:
    """With no model, the latest of any."""
    query = select(model_choices).filter_by(digest=digest, **({"model": model} if model else {}))
    with engine.connect() as connection:
        row = connection.execute(query.order_by(model_choices.c.asked_at.desc())).first()
    if row is None:
        return None
    return StoredChoice(None if row.ids is None else tuple(row.ids.split()), row.line)


def keep(
    engine: Engine, digest: str, model: str, ids: tuple[str, ...] | None, line: int
) -> StoredChoice | None:
    """Returns the choice that stands, which is the first if two workers asked at once."""
    values = {"digest": digest, "model": model, "ids": None if ids is None else " ".join(ids)}
    with engine.begin() as connection:
        row = upsert(connection, model_choices).values(line=line, asked_at=now(connection))
        connection.execute(row.values(values).on_conflict_do_nothing())
    return recall(engine, digest, model)


def count_request(engine: Engine, limit: int) -> bool:
    """False if today's requests (UTC) are used up, by any process."""
    today, made = datetime.now(UTC).date().isoformat(), model_requests.c.requests
    with engine.begin() as connection:
        row = upsert(connection, model_requests).values(day=today, requests=1)
        more = row.on_conflict_do_update(
            index_elements=["day"], set_={"requests": made + 1}, where=made < limit
        )
        return limit > 0 and connection.execute(more.returning(made)).first() is not None
