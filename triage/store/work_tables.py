"""The bot's own tables. They hold no reporter's text.

Times are seconds since 1970 by the database's clock, the only one that all servers share.
"""

from typing import cast

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Double,
    Index,
    Integer,
    Table,
    Text,
    literal_column,
)
from sqlalchemy.dialects import postgresql, sqlite

from triage.store.tables import metadata

_NOW = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400.0)",
    "postgresql": "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS double precision)",
}

repositories = Table(
    "repositories",
    metadata,
    Column("name", Text, primary_key=True),  # Its key, here and in every `repository`.
    Column("github_id", BigInteger),  # On any forge. It outlasts a change of name.
    Column("app", Text, nullable=False),
    Column("installation", BigInteger),
    Column("watched_since", Double, nullable=False),
    Column("swept_at", Double, nullable=False),
    Column("notice", Text),  # What is wrong with its settings.
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("event", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("repository", Text),
    Column("number", Integer),
    Column("received_at", Double, nullable=False),
    Index("deliveries_received", "received_at"),
)

# One row for each issue that wants looking at. It is deleted when the work is done.
work = Table(
    "work",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("wanted", Integer, nullable=False),  # Counts hints, to notice one that comes mid-work.
    Column("due_at", Double, nullable=False),
    Column("holder", Text),
    Column("leased_until", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Column("failed_at", Double),
    Index("work_issue", "repository", "number", unique=True),
    Index("work_due", "due_at"),
)

pauses = Table(
    "pauses",
    metadata,
    Column("installation", BigInteger, primary_key=True, autoincrement=False),
    Column("until", Double, nullable=False),
)

threads = Table(
    "threads",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("opened_at", Double),  # Null unless the issue was opened while we were watching.
    Column("gone", Boolean, nullable=False),
)

# Who has had a comment from us, so that one that was removed is not posted again.
answers = Table(
    "answers",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("guest", Text, primary_key=True),  # A login; for the reporter "", "+1" or "+2".
    Column("comment_id", BigInteger, nullable=False),
    Column("read_up_to", BigInteger, nullable=False),  # The newest comment seen while ours stood.
    Column("seen_at", Double, nullable=False),
)

writes = Table(
    "writes",
    metadata,
    Column("installation", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Index("writes_at", "installation", "at"),
)

model_choices = Table(
    "model_choices",
    metadata,
    Column("digest", Text, primary_key=True),  # Of the text that the model was given.
    Column("model", Text, primary_key=True),
    Column("ids", Text),
    Column("line", Integer, nullable=False),
    Column("asked_at", Double, nullable=False),
)

model_requests = Table(
    "model_requests",
    metadata,
    Column("day", Text, primary_key=True),
    Column("requests", Integer, nullable=False),
)


def now(connection: Connection) -> ColumnElement[float]:
    return literal_column(_NOW[connection.dialect.name], Double)


def upsert(connection: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that can say ON CONFLICT, which both databases spell alike."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    return cast(sqlite.Insert, postgresql.insert(table))
