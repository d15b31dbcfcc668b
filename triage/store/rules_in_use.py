"""The rules for a command that only diagnoses, and so can do without a database."""

import logging
import os

from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import shipped_rules
from triage.store.database import DatabaseError, open_database
from triage.store.rules import load_rules


def rules_in_use() -> RuleSet:
    """A container's home folder is often read-only or absent. A named database must work."""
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
