"""What the server remembers of repositories and threads, beyond what a forge can tell it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Engine, Table, delete, func, select, update

from triage.model.places import host_and_name
from triage.store.issues import delete_issue, delete_repository, in_repository
from triage.store.tables import issues
from triage.store.transactions import exclusive
from triage.store.work import WHOLE_REPOSITORY, want
from triage.store.work_tables import answers, deliveries, now, repositories, threads, upsert, work

_NEW_FOR = 30 * 86400  # After this, an issue that we stayed silent on needs a `/triage`.
_REACTIONS_FOR = 30 * 86400


@dataclass(frozen=True, slots=True)
class Watched:
    name: str  # Its key.
    github_id: int | None
    app: str
    installation: int | None
    watched_since: float
    swept_at: float
    notice: str | None

    @property
    def plain_name(self) -> str:
        return host_and_name(self.name)[1]


@dataclass(frozen=True, slots=True)
class Memory:
    new: bool  # Opened lately, while we were watching.
    gone: bool
    answered: dict[str, int]  # By guest ("" is the reporter): the newest comment read so far.
    posted: set[int]  # The ids of our comments.


def watch(
    connection: Connection, name: str, github_id: int | None, app: str, installation: int | None
) -> None:
    given = {"github_id": github_id, "app": app, "installation": installation}
    known = {column: value for column, value in given.items() if value is not None}
    if watched(connection, name=name, **known):
        return  # Writing would make all of the repository's deliveries queue for this row.
    clock = now(connection)
    row = upsert(connection, repositories).values(
        name=name, watched_since=clock, swept_at=clock, **given
    )
    connection.execute(row.on_conflict_do_update(index_elements=["name"], set_=known))


def unwatch(connection: Connection, name: str) -> None:
    """Stop all work on a repository, and ask for its text to be deleted."""
    connection.execute(delete(repositories).where(repositories.c.name == name))
    connection.execute(delete(work).where(work.c.repository == name))
    want(connection, name, WHOLE_REPOSITORY)


def watched(connection: Connection, **having: object) -> list[Watched]:
    return [Watched(*row) for row in connection.execute(select(repositories).filter_by(**having))]


def mark_swept(connection: Connection, name: str, moment: float) -> None:
    connection.execute(update(repositories).filter_by(name=name).values(swept_at=moment))


def set_notice(engine: Engine, name: str, notice: str | None) -> None:
    with engine.begin() as connection:
        connection.execute(update(repositories).filter_by(name=name).values(notice=notice))


def notices(engine: Engine) -> list[tuple[str, str]]:
    query = select(repositories.c.name, repositories.c.notice).order_by(repositories.c.name)
    with engine.connect() as connection:
        rows = connection.execute(query.where(repositories.c.notice.is_not(None)))
        return [(row.name, row.notice) for row in rows]


def mark_opened(connection: Connection, repository: str, number: int) -> bool:
    """False if we knew of the issue already."""
    row = upsert(connection, threads).values(
        repository=repository, number=number, opened_at=now(connection), gone=False
    )
    added = connection.execute(row.on_conflict_do_nothing().returning(threads.c.number))
    return added.first() is not None


def mark_gone(connection: Connection, repository: str, number: int) -> None:
    row = upsert(connection, threads).values(repository=repository, number=number, gone=True)
    connection.execute(
        row.on_conflict_do_update(index_elements=["repository", "number"], set_={"gone": True})
    )


def mark_answered(
    connection: Connection, repository: str, number: int, guest: str, comment: int, read_up_to: int
) -> None:
    seen = {"comment_id": comment, "read_up_to": read_up_to, "seen_at": now(connection)}
    row = upsert(connection, answers).values(
        repository=repository, number=number, guest=guest, **seen
    )
    newer = answers.c.read_up_to < read_up_to
    connection.execute(
        row.on_conflict_do_update(index_elements=answers.primary_key, set_=seen, where=newer)
    )


def recall(connection: Connection, repository: str, number: int) -> Memory:
    new = threads.c.opened_at > now(connection) - _NEW_FOR
    flags = select(new, threads.c.gone).where(_about(threads, repository, number))
    ours = connection.execute(select(answers).where(_about(answers, repository, number))).all()
    is_new, gone = connection.execute(flags).first() or (False, False)
    answered = {row.guest: row.read_up_to for row in ours}
    return Memory(bool(is_new), gone, answered, {row.comment_id for row in ours})


def recent_answers(
    engine: Engine, repository: str, slots: Collection[str], limit: int
) -> dict[int, list[int]]:
    """Our comments' ids by issue, for the threads that were active last."""
    ours = (answers.c.repository == repository, answers.c.guest.in_(slots))
    with engine.connect() as connection:
        latest = func.max(answers.c.seen_at)
        recent = select(answers.c.number).where(*ours).group_by(answers.c.number)
        recent = recent.having(latest > now(connection) - _REACTIONS_FOR)
        numbers = connection.scalars(recent.order_by(latest.desc()).limit(limit)).all()
        rows = connection.execute(select(answers).where(*ours, answers.c.number.in_(numbers))).all()
    return {number: [row.comment_id for row in rows if row.number == number] for number in numbers}


def stored_versions(engine: Engine, repository: str) -> dict[int, datetime]:
    """When each stored issue had last changed on its forge."""
    versions = select(issues.c.number, issues.c.updated_at).where(in_repository(repository))
    with engine.connect() as connection:
        return {row.number: row.updated_at for row in connection.execute(versions)}


def rename_repository(engine: Engine, old: str, new: str) -> None:
    """Move everything to the new name. Where both names have a row, the new one's stays."""
    with exclusive(engine) as connection:
        both = select(issues.c.number).where(in_repository(new)).correlate(None)
        connection.execute(delete(issues).where(in_repository(old), issues.c.number.in_(both)))
        moved = update(issues).values(repository=host_and_name(new)[1])
        connection.execute(moved.where(in_repository(old)))
        for table in (threads, answers):
            taken = select(table.c.number).where(table.c.repository == new).correlate(None)
            was = table.c.repository == old
            connection.execute(delete(table).where(was, table.c.number.in_(taken)))
            connection.execute(update(table).where(was).values(repository=new))
        waiting = delete(work).filter_by(repository=old).returning(work.c.number)
        for number in connection.scalars(waiting).all():
            want(connection, new, number)
        if watched(connection, name=new):
            connection.execute(delete(repositories).filter_by(name=old))
        else:
            connection.execute(update(repositories).filter_by(name=old).values(name=new))


def forget_issue(engine: Engine, repository: str, number: int) -> None:
    delete_issue(engine, repository, number)
    with engine.begin() as connection:
        connection.execute(delete(answers).where(_about(answers, repository, number)))


def forget_repository(engine: Engine, repository: str) -> None:
    delete_repository(engine, repository)
    with engine.begin() as connection:
        for table in (threads, answers):
            connection.execute(delete(table).filter_by(repository=repository))
        # The ids stay, so that a repeated delivery is still known for one.
        theirs = update(deliveries).filter_by(repository=repository)
        connection.execute(theirs.values(repository=None, number=None))


def _about(table: Table, repository: str, number: int) -> ColumnElement[bool]:
    return (table.c.repository == repository) & (table.c.number == number)
