"""What people said of a diagnosis. A maintainer's latest word decides an issue's cause."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, Engine, case, delete, insert, select, update

from triage.store.tables import IMPORTED, feedback, hits, issues
from triage.store.transactions import exclusive

Reaction = Literal["up", "down"]
Command = Literal["cause", "answer", "wrong", "mute"]
_RULINGS = ("cause", "wrong")


def record_feedback(
    engine: Engine,
    issue_id: int,
    author: str,
    kind: Command,
    cause: str | None = None,
    at: datetime | None = None,
) -> None:
    """Replace what `author` said before. Replaying a command with its own `at` changes nothing."""
    at = at or datetime.now(UTC)
    kinds = _RULINGS if kind in _RULINGS else (kind,)
    theirs = (feedback.c.issue_id == issue_id, feedback.c.author == author)
    earlier = (*theirs, feedback.c.kind.in_(kinds))
    with exclusive(engine) as connection:
        last = connection.scalar(select(feedback.c.created_at).where(*earlier))
        if last is None or last < at:
            connection.execute(delete(feedback).where(*earlier))
            _insert(connection, issue_id, author, kind, cause, at)
            apply_ruling(connection, issue_id)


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
            gone = (*thumbs, feedback.c.author == author, feedback.c.kind == kind)
            connection.execute(delete(feedback).where(*gone))
        for author, kind in wanted - stored:
            _insert(connection, issue_id, author, kind, None, datetime.now(UTC))


def apply_ruling(connection: Connection, issue_id: int) -> None:
    ruling = connection.execute(
        select(feedback.c.kind, feedback.c.cause, feedback.c.rule, issues.c.diagnosed_cause)
        .add_columns(issues.c.advice.label("current_rule"))
        .join_from(feedback, issues)
        .where(feedback.c.issue_id == issue_id, feedback.c.kind.in_(_RULINGS))
        .order_by(feedback.c.created_at.desc())
    ).first()
    # "Wrong" was said of one rule's answer, and does not bind the next rule's.
    if ruling is None or (ruling.kind == "wrong" and ruling.rule != ruling.current_rule):
        return
    confirmed = ruling.cause is not None and ruling.cause == ruling.diagnosed_cause
    review = "confirmed" if confirmed else "corrected"
    turn = case((IMPORTED, "nobody" if ruling.cause else "maintainer"), else_=issues.c.turn)
    ruled = update(issues).values(cause=ruling.cause, review=review, turn=turn)
    connection.execute(ruled.where(issues.c.id == issue_id))


def _insert(
    connection: Connection, issue_id: int, author: str, kind: str, cause: str | None, at: datetime
) -> None:
    if issue := connection.execute(select(issues).where(issues.c.id == issue_id)).first():
        hit = select(hits.c.cause).filter_by(issue_id=issue_id, rule=issue.advice)
        views = {"up": True, "down": False, "wrong": False}
        views["cause"] = views["answer"] = cause == connection.scalar(hit)
        connection.execute(
            insert(feedback).values(
                issue_id=issue_id,
                author=author,
                kind=kind,
                cause=cause,
                rule=issue.advice,
                agrees=views.get(kind) if issue.advice else None,
                by_model=issue.by_model,
                created_at=at,
            )
        )
