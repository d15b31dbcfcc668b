"""What people said of our answer: thumbs, commands, and rulings on the dashboard."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection, Engine, delete, insert, select

from triage.errors import TriageError
from triage.store.standing import DASHBOARD, RULINGS, Ruling, apply_ruling, latest_ruling
from triage.store.tables import feedback, hits, issues
from triage.store.transactions import exclusive

Reaction = Literal["up", "down"]
_UNDO_DEPTH = 20


class Outdated(TriageError):
    """The issue has changed since the page was shown."""


def record_feedback(
    engine: Engine,
    issue_id: int,
    author: str,
    kind: Ruling | Literal["mute"],
    cause: str | None = None,
    at: datetime | None = None,
) -> None:
    """Replace what `author` said before. Replaying a command with its own `at` changes nothing."""
    at = at or datetime.now(UTC)
    earlier = _said_by(author, issue_id, RULINGS if kind in RULINGS else (kind,))
    with exclusive(engine) as connection:
        last = connection.scalar(select(feedback.c.created_at).where(*earlier))
        if last is None or last < at:
            connection.execute(delete(feedback).where(*earlier))
            _insert(connection, issue_id, author, kind, cause, at)
            apply_ruling(connection, issue_id)


def rule_on(engine: Engine, issue_id: int, kind: Ruling, cause: str | None, seen: str) -> None:
    """`seen` is the `version` that the page showed. The same ruling twice is one."""
    ours = _said_by(DASHBOARD, issue_id, RULINGS)
    with exclusive(engine) as connection:
        latest, at = latest_ruling(connection, issue_id), datetime.now(UTC)
        if seen and seen != version(connection, issue_id):
            heard = connection.scalar(select(issues.c.heard).where(issues.c.id == issue_id))
            asked = (DASHBOARD, kind, cause, heard)
            if latest and (latest.author, latest.kind, latest.cause, latest.heard) == asked:
                return
            raise Outdated("Nothing was recorded: this issue changed after you opened it.")
        replaced = []
        if before := connection.execute(select(feedback).where(*ours)).mappings().first():
            row = {**before, "created_at": before["created_at"].isoformat()}
            replaced = [*json.loads(row.pop("replaced") or "[]"), row][-_UNDO_DEPTH:]
        if latest:  # A forge's clock may be ahead of ours.
            at = max(at, latest.created_at + timedelta(microseconds=1))
        connection.execute(delete(feedback).where(*ours))
        _insert(connection, issue_id, DASHBOARD, kind, cause, at, json.dumps(replaced))
        apply_ruling(connection, issue_id)


def undo_ruling(engine: Engine, issue_id: int, made_at: str) -> None:
    """Brings back the one before it. Asking twice takes back only one."""
    ours = _said_by(DASHBOARD, issue_id, RULINGS)
    with exclusive(engine) as connection:
        row = connection.execute(select(feedback).where(*ours)).first()
        if row is None or row.created_at.isoformat() < made_at:
            return
        if row.created_at.isoformat() != made_at:
            raise Outdated("Nothing was undone: a newer ruling has been made.")
        connection.execute(delete(feedback).where(*ours))
        if replaced := json.loads(row.replaced or "[]"):
            *older, before = replaced
            before |= {"created_at": datetime.fromisoformat(before["created_at"])}
            connection.execute(insert(feedback), before | {"replaced": json.dumps(older)})
        apply_ruling(connection, issue_id)


def version(connection: Connection, issue_id: int) -> str:
    """It changes with all that a ruling rests on."""
    found = select(*issues.c["advice", "heard"]).where(issues.c.id == issue_id)
    latest = latest_ruling(connection, issue_id)
    return " ".join(
        map(str, [*(connection.execute(found).first() or ()), latest and latest.created_at])
    )


def replace_reactions(
    engine: Engine, issue_id: int, reactions: Iterable[tuple[str, Reaction]]
) -> None:
    """Make the issue's thumbs these (author, kind) pairs. One that stays keeps its rule."""
    wanted: set[tuple[str, str]] = set(reactions)
    thumbs = (feedback.c.issue_id == issue_id, feedback.c.kind.in_(("up", "down")))
    with exclusive(engine) as connection:
        rows = connection.execute(select(feedback.c.author, feedback.c.kind).where(*thumbs))
        stored = {(row.author, row.kind) for row in rows}
        for author, kind in stored - wanted:
            connection.execute(delete(feedback).where(*_said_by(author, issue_id, [kind])))
        for author, kind in wanted - stored:
            _insert(connection, issue_id, author, kind, None, datetime.now(UTC))


def _said_by(author: str, issue_id: int, kinds: Iterable[str]) -> tuple[Any, ...]:
    return feedback.c.issue_id == issue_id, feedback.c.author == author, feedback.c.kind.in_(kinds)


def _insert(
    connection: Connection,
    issue_id: int,
    author: str,
    kind: str,
    cause: str | None,
    at: datetime,
    replaced: str | None = None,
) -> None:
    if issue := connection.execute(select(issues).where(issues.c.id == issue_id)).first():
        rule, agrees = _vote(connection, issue, kind, cause)
        said = {"author": author, "kind": kind, "cause": cause, "created_at": at}
        about = {"issue_id": issue_id, "by_model": issue.by_model, "heard": issue.heard}
        vote = {"rule": rule, "agrees": agrees if rule else None, "replaced": replaced}
        connection.execute(insert(feedback), said | about | vote)


def _vote(
    connection: Connection, issue: Any, kind: str, named: str | None
) -> tuple[str | None, bool | None]:
    """The rule that this is about, and whether it agrees with that rule."""
    if named and not issue.diagnosed_cause:  # Any that was offered may earn it.
        offered = select(hits.c.rule).filter_by(issue_id=issue.id, cause=named)
        rule = connection.scalar(offered.where(hits.c.role.in_(("possibility", "answer"))))
        return rule or issue.advice, rule is not None
    if named:
        return issue.advice, named == issue.diagnosed_cause
    is_answer = issue.rule and not issue.diagnosed_cause
    views = {
        "up": True,
        "down": False,
        "wrong": False,
        "not-darknet": False,
        "unknown": False if issue.diagnosed_cause else None,
        "not-a-failure": None if is_answer else False,
    }
    return issue.advice, views.get(kind)
