"""Where the database is. This imports no SQLAlchemy."""

import os
from pathlib import Path

from platformdirs import user_data_path

from triage.errors import TriageError


class DatabaseError(TriageError):
    """The database is unreachable, damaged, full or read-only. Any statement may raise this."""


def database_address() -> str:
    """A path or an SQLAlchemy URL."""
    return os.environ.get("TRIAGE_DB") or str(data_folder() / "triage.db")


def data_folder() -> Path:
    try:
        return user_data_path("darknet-triage", appauthor=False)
    except RuntimeError:
        raise DatabaseError("there is no home folder for the database; set TRIAGE_DB") from None
