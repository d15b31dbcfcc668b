"""An issue's standing: what the bot found, as a maintainer's latest ruling leaves it.

Lists, counts and filters all read these columns, so they cannot disagree.
"""

from typing import Any, Literal, get_args

from sqlalchemy import Connection, select, update

from triage.store.tables import feedback, issues

Ruling = Literal["cause", "answer", "wrong", "handled", "unknown", "not-darknet", "not-a-failure"]
RULINGS: tuple[Ruling, ...] = get_args(Ruling)
DASHBOARD = "(dashboard)"  # As an author. No login looks like this.
_VERDICTS = {
    "cause": "diagnosed",
    "unknown": "needs-info",
    "answer": "no-failure",
    "not-darknet": "no-failure",
    "not-a-failure": "no-failure",
}


def latest_ruling(connection: Connection, issue_id: int) -> Any:
    rulings = select(feedback).where(feedback.c.issue_id == issue_id, feedback.c.kind.in_(RULINGS))
    return connection.execute(rulings.order_by(feedback.c.created_at.desc())).first()


def apply_ruling(connection: Connection, issue_id: int) -> None:
    if not (issue := connection.execute(select(issues).where(issues.c.id == issue_id)).first()):
        return
    standing = {"verdict": issue.bot_verdict, "cause": issue.diagnosed_cause}
    standing |= {"turn": issue.thread_turn, "review": None, "ruling": None}
    ruling = latest_ruling(connection, issue_id)
    # "Wrong" was said of one rule's answer, and does not bind the next rule's.
    if ruling and (ruling.kind != "wrong" or ruling.rule in (issue.advice, issue.rule)):
        standing |= {"ruling": ruling.kind, "turn": _turn(issue, ruling), **_found(issue, ruling)}
    connection.execute(update(issues).where(issues.c.id == issue_id).values(standing))


def _found(issue: Any, ruling: Any) -> dict[str, Any]:
    if ruling.kind == "handled":  # It says nothing of the cause.
        return {}
    cause = ruling.cause if ruling.kind == "cause" else None
    unstated = "needs-info" if issue.diagnosed_cause else issue.bot_verdict
    verdict = _VERDICTS.get(ruling.kind, unstated)
    if ruling.kind == "answer":
        agrees = ruling.cause == issue.advice
    else:
        agrees = ruling.kind != "wrong" and (verdict, cause) == (
            issue.bot_verdict,
            issue.diagnosed_cause,
        )
    return {"verdict": verdict, "cause": cause, "review": "confirmed" if agrees else "corrected"}


def _turn(issue: Any, ruling: Any) -> Any:
    """A ruling in the thread is itself a comment. Any other holds until someone speaks again."""
    is_file = issue.digest is not None or issue.sample
    holds = is_file or (ruling.author == DASHBOARD and ruling.heard == issue.heard)
    if not holds or issue.state == "closed":
        return issue.thread_turn
    return "maintainer" if ruling.kind == "wrong" else "nobody"
