"""The rules for a command that only diagnoses, and so can do without a database."""

import logging
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import answer_files, problem_files, shipped_rules
from triage.store.location import DatabaseError, database_address
from triage.store.stored_form import SHIPPED_DIGEST, digest_of_files, rule_set_of

_MIGRATIONS = Path(__file__).parent / "migrations" / "versions"


def rules_in_use() -> RuleSet:
    """A container's home folder is often read-only or absent. A named database must work."""
    with suppress(sqlite3.Error, DatabaseError, OSError, RuntimeError):
        if (rules := _from_a_current_file()) is not None:
            return rules
    from triage.store.database import open_database
    from triage.store.rules import load_rules

    try:
        engine = open_database()
    except DatabaseError as error:
        if os.environ.get("TRIAGE_DB"):
            raise
        logging.getLogger(__name__).warning("triage: %s; using only the shipped rules", error)
        return shipped_rules()
    try:
        return load_rules(engine)
    finally:
        engine.dispose()


def _from_a_current_file() -> RuleSet | None:
    """The usual case needs no SQLAlchemy, whose import takes longer than a diagnosis."""
    if not (path := Path(database_address()).expanduser()).is_file():
        return None
    schema = max(file.name[:4] for file in _MIGRATIONS.glob("[0-9]*.py"))
    state = "SELECT version_num, value FROM triage_revision, settings WHERE name = ?"
    with closing(sqlite3.connect(path)) as connection:
        ask = connection.execute
        digest = digest_of_files(problem_files() | answer_files())
        if ask(state, [SHIPPED_DIGEST]).fetchone() != (schema, digest):
            return None
        previews = ask("SELECT name, text FROM previews").fetchall()
        return rule_set_of(
            ask("SELECT ready, enabled FROM rules ORDER BY id, origin DESC"), previews
        )
