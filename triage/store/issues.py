"""Stores issues with their text and assessment. Every string is redacted on its way in."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Engine, case, delete, func, insert, select, update

from triage.darknet.gpu.catalogue import generation, look_up
from triage.model.assessment import Assessment
from triage.model.places import host_and_name
from triage.rendering.phrases import printable
from triage.store.standing import apply_ruling
from triage.store.tables import IMPORTED, contents, hits, issues, outcomes, unexplained
from triage.store.text import documents
from triage.store.text.documents import storable
from triage.store.text.error_shapes import shape_of
from triage.store.text.excerpts import Excerpt, Lines
from triage.store.text.search import index_words
from triage.store.transactions import exclusive

MAX_TITLE = 300
_SIMILAR = 3
Speaker = Literal["reporter", "satisfied reporter", "maintainer", "bot"]
Outcome = Literal["worked", "failed", "maintainer", "no-word"]


@dataclass(frozen=True, slots=True)
class Advice:
    rule: str
    outcome: Outcome
    by_model: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Issue:
    repository: str  # Its key, as everywhere in this module.
    number: int | None  # None for an imported file, which gets the next free one.
    title: str
    created_at: datetime
    updated_at: datetime | None = None
    url: str | None = None
    author: str | None = None
    state: Literal["open", "closed"] = "open"
    solved: bool = False
    last_speaker: Speaker | None = None
    heard: int | None = None  # The id of the reporter's or a maintainer's last comment.
    replied_at: datetime | None = None  # When the bot's comment was posted.
    answered_at: datetime | None = None  # When a maintainer first commented.
    digest: str | None = None  # Of an imported file, which is stored once however often it comes.
    sample: bool = False
    read_from: str | None = None
    advice: Sequence[Advice] = ()  # What was posted, oldest first.


@dataclass(frozen=True, slots=True)
class SimilarIssue:
    id: int
    number: int
    title: str
    url: str | None
    solved: bool


def save_issue(
    engine: Engine,
    issue: Issue,
    texts: Mapping[str, str] | Excerpt,
    assessment: Assessment,
    reply: str,
) -> int:
    """Add or replace an issue, keeping its feedback. `texts` are by their name in evidence."""
    excerpt = texts if isinstance(texts, Excerpt) else _excerpt(texts)
    lines = excerpt.lines(documents.cited(assessment))
    assessment = documents.redacted(assessment, Assessment)
    described = _describe(issue, assessment)
    content = content_of(described["title"], lines, assessment, reply)
    with exclusive(engine) as connection:
        issue_id = _put(connection, issue, described)
        put_content(connection, issue_id, content | {"read_from": issue.read_from})
        _put_advice(connection, issue_id, issue.advice)
        record_outcome(connection, issue_id, described["day"], assessment)
    return issue_id


def content_of(title: str, lines: Lines, assessment: Assessment, reply: str) -> dict[str, Any]:
    """A row of `contents`. The assessment is redacted already."""
    lines = _storable_lines(lines)
    text = (line for source in lines.values() for line in source.values())
    return {
        "report": documents.encode(assessment.report),
        "assessment": documents.encode_assessment(assessment),
        "excerpt": documents.encode(lines),
        "reply": storable(reply),
        "words": index_words([title, *text]),
    }


def put_content(connection: Connection, issue_id: int, content: dict[str, Any]) -> None:
    """Not an update, which the search index would not follow."""
    connection.execute(delete(contents).where(contents.c.issue_id == issue_id))
    connection.execute(insert(contents), {**content, "issue_id": issue_id})


def _put_advice(connection: Connection, issue_id: int, advice: Sequence[Advice]) -> None:
    """What came of advice that has since been edited away is kept, if it is known."""
    latest = {each.rule: each for each in sorted(advice, key=lambda a: a.outcome != "no-word")}
    outdated = outcomes.c.rule.in_(latest) | (outcomes.c.outcome == "no-word")
    connection.execute(delete(outcomes).where(outcomes.c.issue_id == issue_id, outdated))
    for each in latest.values():
        connection.execute(insert(outcomes), {"issue_id": issue_id, **asdict(each)})
    kept = connection.scalar(select(outcomes.c.outcome).filter_by(issue_id=issue_id).limit(1))
    outcome = advice[-1].outcome if advice else kept
    connection.execute(update(issues).where(issues.c.id == issue_id).values(outcome=outcome))


def record_outcome(connection: Connection, issue_id: int, day: str, assessment: Assessment) -> None:
    """Replace what the rules made of a stored issue, in the tables that queries read."""
    # A new outcome moves no conversation on, but an imported file has none: its turn follows.
    turn = case((IMPORTED, _turn_unspoken(assessment)), else_=issues.c.thread_turn)
    connection.execute(
        update(issues)
        .where(issues.c.id == issue_id)
        .values(thread_turn=turn, **_outcome(assessment))
    )
    fired = {(found.rule, role): found.cause for role, found in documents.roles(assessment)}
    fired |= {(answer.topic, "answer"): answer.topic for answer in assessment.answers[:1]}
    shapes = {shape_of(error): error.text for error in assessment.unexplained}
    rows = {
        hits: [{"rule": rule, "role": role, "cause": fired[rule, role]} for rule, role in fired],
        unexplained: [{"shape": shape, "example": text} for shape, text in shapes.items()],
    }
    for table, new in rows.items():
        connection.execute(delete(table).where(table.c.issue_id == issue_id))
        if new:
            connection.execute(insert(table), [{"issue_id": issue_id, "day": day} | r for r in new])
    apply_ruling(connection, issue_id)


def find_issue(engine: Engine, repository: str, number: int) -> int | None:
    with engine.connect() as connection:
        found: int | None = connection.scalar(select(issues.c.id).where(_named(repository, number)))
    return found


def delete_issue(engine: Engine, repository: str, number: int) -> None:
    _erase(engine, _named(repository, number))


def delete_repository(engine: Engine, repository: str) -> None:
    _erase(engine, in_repository(repository))


def similar_issues(
    engine: Engine, repository: str, number: int, assessment: Assessment, cause: str | None = None
) -> list[SimilarIssue]:
    """The repository's earlier issues with this cause: solved ones first, then by set-up.

    The issue itself need not be stored yet. One on another system and another GPU is left out.
    """
    outcome = _outcome(assessment)
    if (cause := cause or outcome["diagnosed_cause"]) is None:
        return []
    setup = ("program", "os", "gpu", "generation", "cuda")
    known = [(issues.c[name], outcome[name]) for name in setup if outcome[name]]
    likeness = sum(case((it == ours, 1), (it != ours, -1), else_=0) for it, ours in known)
    query = select(issues.c.id, issues.c.number, issues.c.title, issues.c.url, issues.c.solved)
    query = query.where(
        issues.c.cause == cause,
        in_repository(repository),
        issues.c.number < number,
    ).order_by(issues.c.solved.desc())
    if not isinstance(likeness, int):
        query = query.where(likeness >= 0).order_by(likeness.desc())
    with engine.connect() as connection:
        rows = connection.execute(query.order_by(issues.c.number.desc()).limit(_SIMILAR))
        return [SimilarIssue(*row) for row in rows]


def in_repository(key: str) -> ColumnElement[bool]:
    host, name = host_and_name(key)
    return (issues.c.repository == name) & (issues.c.host == host)


def _named(repository: str, number: int | None) -> ColumnElement[bool]:
    return in_repository(repository) & (issues.c.number == number)


def _erase(engine: Engine, which: ColumnElement[bool]) -> None:
    with exclusive(engine) as connection:
        erased = connection.execute(delete(issues).where(which)).rowcount
    if erased and engine.dialect.name == "sqlite":
        with engine.connect() as connection:  # The write-ahead log still holds the old pages.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _put(connection: Connection, issue: Issue, row: dict[str, Any]) -> int:
    here = in_repository(storable(issue.repository))
    same = here & (
        issues.c.digest == issue.digest if issue.digest else issues.c.number == issue.number
    )
    stored = connection.execute(select(issues).where(same)).first()
    if stored is None:
        last = select(func.coalesce(func.max(issues.c.number), 0)).where(here)
        number = issue.number or connection.execute(last).scalar_one() + 1
        added = connection.execute(insert(issues).returning(issues.c.id), row | {"number": number})
        return int(added.scalar_one())
    dates = ("created_at", "updated_at", "day") if issue.digest else ()  # A copy is not newer.
    for first in ("replied_at", "reply_seconds", *dates):
        row[first] = min({row[first], getattr(stored, first)} - {None}, default=None)
    connection.execute(update(issues).where(issues.c.id == stored.id), row)
    return int(stored.id)


def _describe(issue: Issue, assessment: Assessment) -> dict[str, Any]:
    answered = min(filter(None, (issue.replied_at, issue.answered_at)), default=None)
    host, name = host_and_name(storable(issue.repository))
    return {
        "host": host,
        "repository": name,
        "title": " ".join(printable(storable(issue.title)).split())[:MAX_TITLE],
        "url": issue.url,
        "author": issue.author,
        "state": issue.state,
        "solved": issue.solved,
        "sample": issue.sample,
        "digest": issue.digest,
        "day": issue.created_at.astimezone(UTC).date().isoformat(),
        "created_at": issue.created_at,
        "updated_at": issue.updated_at or issue.created_at,
        "replied_at": issue.replied_at,
        "reply_seconds": answered and max(0, int((answered - issue.created_at).total_seconds())),
        "heard": issue.heard,
        "verdict": assessment.verdict,
        **dict.fromkeys(("turn", "thread_turn"), _whose_turn(issue, assessment)),
    }


def _whose_turn(issue: Issue, assessment: Assessment) -> str:
    if issue.state == "closed":
        return "nobody"
    if issue.last_speaker == "satisfied reporter":
        return "nobody"
    if issue.last_speaker is None:
        return _turn_unspoken(assessment)
    if issue.last_speaker == "bot":
        helped = assessment.diagnoses or assessment.answer_leads or assessment.missing
        return "reporter" if helped else "maintainer"
    return "reporter" if issue.last_speaker == "maintainer" else "maintainer"


def _turn_unspoken(assessment: Assessment) -> str:
    return "maintainer" if assessment.verdict == "needs-info" else "nobody"


def _outcome(assessment: Assessment) -> dict[str, Any]:
    first = next(iter(assessment.diagnoses), None)
    setup = assessment.environment
    gpu, capability, cuda = map(setup.get, ("gpu", "compute_capability", "cuda_runtime"))
    model = look_up(gpu) if gpu else None
    asks = assessment.verdict == "no-failure" and assessment.report.intent == "question"
    return {
        "bot_verdict": assessment.verdict,
        "unanswered": asks and not assessment.answers,
        "diagnosed_cause": first and first.cause,
        "rule": assessment.answers[0].topic if assessment.answer_leads else first and first.rule,
        "advice": assessment.advice,
        "by_model": assessment.by_model,
        "program": setup.get("program"),
        "os": setup.get("os"),
        "gpu": model.name if model else gpu and gpu[:80],
        "generation": capability and generation(capability),
        "capability": capability,
        "cuda": cuda and ".".join([*cuda.split("."), "x"][:2]),
        "cudnn": setup.get("cudnn"),
    }


def _excerpt(texts: Mapping[str, str]) -> Excerpt:
    excerpt = Excerpt()
    for source, text in texts.items():
        excerpt.add(source, text)
    return excerpt


def _storable_lines(lines: Lines) -> Lines:
    """A source is redacted whole, because a secret such as a private key can span lines."""
    return {
        storable(name): dict(
            zip(kept, storable("\n".join(kept.values())).split("\n"), strict=False)
        )
        for name, kept in lines.items()
    }
