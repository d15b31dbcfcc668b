"""Applies today's redaction to what is already stored."""

from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Engine, select, update

from triage.model.assessment import Assessment
from triage.store.issues import content_of, put_content, record_outcome
from triage.store.tables import contents, issues
from triage.store.text import documents
from triage.store.text.documents import storable
from triage.store.text.excerpts import Lines
from triage.store.transactions import exclusive


@dataclass(slots=True)
class Scrubbed:
    read: int = 0
    changed: int = 0
    posted: list[str] = field(default_factory=list)  # Issues where our comment showed some of it.


def scrub(engine: Engine, dry_run: bool) -> Scrubbed:
    result = Scrubbed()
    with engine.connect() as connection:
        ids = connection.scalars(select(issues.c.id).order_by(issues.c.id)).all()
    for issue_id in ids:
        while not _scrub_one(engine, issue_id, dry_run, result):
            pass
    if not dry_run:
        _compact(engine)
    return result


def _scrub_one(engine: Engine, issue_id: int, dry_run: bool, result: Scrubbed) -> bool:
    """False if the bot stored the issue anew meanwhile."""
    query = select(issues, contents).join_from(issues, contents).where(issues.c.id == issue_id)
    with engine.connect() as connection:
        if (row := connection.execute(query).first()) is None:
            return True
    stored = documents.decode_assessment(row.assessment, row.report)
    assessment, title = documents.redacted(stored, Assessment), storable(row.title)
    content = content_of(title, msgspec.json.decode(row.excerpt, type=Lines), assessment, row.reply)
    differs = (assessment, title, content["excerpt"], content["reply"]) != (
        stored,
        row.title,
        row.excerpt,
        row.reply,
    )
    if differs and not dry_run:
        with exclusive(engine) as connection:
            if connection.execute(query).first() != row:
                return False
            put_content(connection, issue_id, content | {"read_from": row.read_from})
            connection.execute(update(issues).where(issues.c.id == issue_id).values(title=title))
            record_outcome(connection, issue_id, row.day, assessment)
    result.read, result.changed = result.read + 1, result.changed + differs
    if row.replied_at and content["reply"] != row.reply:
        result.posted.append(row.url or f"{row.repository}#{row.number}")
    return True


def _compact(engine: Engine) -> None:
    """Old copies of rows stay in the files until this."""
    on_sqlite = ["INSERT INTO search (search) VALUES ('optimize')", "VACUUM"]
    statements = {
        "sqlite": [*on_sqlite, "PRAGMA wal_checkpoint(TRUNCATE)"],
        "postgresql": ["VACUUM FULL issues, contents, unexplained"],
    }
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for statement in statements[engine.dialect.name]:
            connection.exec_driver_sql(statement)
