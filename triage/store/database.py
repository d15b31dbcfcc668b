"""Opens the database, bringing its schema and its copy of the shipped rules up to date."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from sqlalchemy.engine import ExceptionContext

from triage.store.location import DatabaseError, database_address
from triage.store.migrations import migrate
from triage.store.rules import refresh_shipped_rules

LOCK_WAIT_SECONDS = 30
# Every question has an index that answers it. Left to its defaults, PostgreSQL reads whole tables
# instead, and spends longer on starting workers and compiling than on the answer.
_PLANNER = (
    "SET enable_seqscan = off; SET random_page_cost = 1.1;"
    " SET max_parallel_workers_per_gather = 0; SET jit = off"
)
_MARK_HEALTH = text(
    "INSERT INTO settings (name, value) VALUES ('last_health_check', :now)"
    " ON CONFLICT (name) DO UPDATE SET value = :now"
)


def open_database(url: str | None = None) -> Engine:
    """`url` is a path or an SQLAlchemy URL; by default TRIAGE_DB, else the user's own file."""
    address = _address(url or database_address())
    engine = _sqlite(address) if address.get_backend_name() == "sqlite" else _postgresql(address)
    event.listen(engine, "handle_error", lambda context: _explain(context, describe(engine)))
    try:
        migrate(engine)
        refresh_shipped_rules(engine)
    except exc.DBAPIError as error:
        engine.dispose()
        raise _unusable(describe(engine), error.orig) from None
    except BaseException:
        engine.dispose()
        raise
    return engine


def check_writable(engine: Engine) -> None:
    """Raises DatabaseError. A locked or full database can still be read, so this writes."""
    on_sqlite = engine.dialect.name == "sqlite"
    with engine.connect() as connection:
        connection.detach()  # Its short patience must not outlive it.
        patience = "PRAGMA busy_timeout = 2000" if on_sqlite else "SET lock_timeout = 2000"
        connection.exec_driver_sql(patience)
        connection.execute(_MARK_HEALTH, {"now": str(time.time())})
        connection.commit()


def describe(engine: Engine) -> str:
    """Where the database is, without any password."""
    if engine.dialect.name == "sqlite":
        return str(engine.url.database)
    return engine.url.set(drivername="postgresql", query={}).render_as_string()


def _address(url: str) -> URL:
    if "://" not in url:
        return URL.create("sqlite", database=str(Path(url).expanduser()))
    try:
        address = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise DatabaseError("the database must be a path or a URL such as postgresql://…") from None
    if address.get_backend_name() in ("postgres", "postgresql"):
        return address.set(drivername="postgresql+psycopg")
    if address.get_backend_name() != "sqlite":
        raise DatabaseError(f"use SQLite or PostgreSQL; {address.drivername} is not supported")
    return address.set(drivername="sqlite")


def _postgresql(address: URL) -> Engine:
    patience = {} if "connect_timeout" in address.query else {"connect_timeout": 10}
    # A prepared statement's one plan cannot suit both a rare value and a common one.
    options = {**patience, "prepare_threshold": None}
    engine = create_engine(address, pool_pre_ping=True, hide_parameters=True, connect_args=options)
    event.listen(engine, "connect", _configure_postgresql)
    return engine


def _configure_postgresql(connection: Any, _: object) -> None:
    connection.execute(_PLANNER)
    connection.commit()


def _sqlite(address: URL) -> Engine:
    if address.database not in (None, "", ":memory:"):
        _create_private(Path(str(address.database)))
    engine = create_engine(
        address, hide_parameters=True, connect_args={"timeout": LOCK_WAIT_SECONDS}
    )
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}"
        raise DatabaseError(f"cannot create the database {path} ({reason})") from None


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")  # A deleted issue's text leaves the file.
    connection.execute(f"PRAGMA mmap_size = {2**30}")  # Halves the time of a large query.
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this one lock itself.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _explain(context: ExceptionContext, where: str) -> None:
    error = context.sqlalchemy_exception
    outage = isinstance(error, exc.OperationalError) or type(error) is exc.DatabaseError
    if outage and not context.is_pre_ping:
        raise _unusable(where, context.original_exception)


def _unusable(where: str, error: BaseException | None) -> DatabaseError:
    reason = str(error).strip().partition("\n")[0]
    return DatabaseError(f"cannot use the database {where}: {reason}")
