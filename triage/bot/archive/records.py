"""Stores a thread for the dashboard, with what people said of our answer."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlalchemy import Engine

from triage.bot.conversation.commands import Command
from triage.bot.conversation.hidden_state import text_of
from triage.bot.conversation.thread import REPORTER, Thread
from triage.bot.policy.diagnosing import Reading
from triage.bot.policy.replying import Outcome
from triage.forges.posts import UNDATED, Comment, Post
from triage.forges.protocol import Repository
from triage.store.feedback import record_feedback, replace_reactions
from triage.store.issues import Issue, find_issue, save_issue

# Good enough to tell whose turn it is; commands are checked properly.
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


def save_thread(
    engine: Engine, name: str, thread: Thread, reading: Reading, reply: str, ours: Comment | None
) -> int:
    issue = thread.issue
    spoken = [
        c for c in thread.by_people if thread.is_reporters(c) or c.author_association in _INSIDERS
    ]
    answers = [comment for comment in spoken if not thread.is_reporters(comment)]
    now = datetime.now(UTC)

    def dated(post: Post) -> datetime:
        return now if post.created_at == UNDATED else post.created_at

    record = Issue(
        repository=name,
        number=issue.number,
        title=issue.title,
        created_at=dated(issue),
        updated_at=max(dated(issue), issue.updated_at),
        url=issue.html_url,
        author=issue.author.login,
        state="open" if issue.state == "open" else "closed",
        solved=issue.state != "open" and issue.state_reason in (None, "completed"),
        last_speaker=_last_speaker(thread, spoken, ours),
        replied_at=dated(ours) if ours else None,
        answered_at=dated(answers[0]) if answers else None,
    )
    reply = text_of(ours) if ours else reply
    return save_issue(engine, record, reading.excerpt, reading.assessment, reply)


def save_outcome(
    engine: Engine, repository: Repository, outcome: Outcome, causes: dict[str, str]
) -> None:
    ours = outcome.comments.get(REPORTER)
    reacted = ours is not None and (ours.reactions or {}).get("total_count") != 0
    thumbs = repository.thumbs(ours.id) if ours and reacted else []
    name, thread = repository.name, outcome.thread
    # A verdict is on the rule that had answered, which this visit may have replaced.
    if (before := find_issue(engine, name, thread.issue.number)) is not None:
        _record_verdicts(engine, before, outcome.commands, causes)
    saved = save_thread(engine, name, thread, outcome.reading, outcome.text, ours)
    if before is None:
        _record_verdicts(engine, saved, outcome.commands, causes)
    if ours and thumbs is not None and outcome.done != "posted":
        replace_reactions(engine, saved, thumbs)


def _record_verdicts(
    engine: Engine, issue_id: int, commands: list[Command], causes: dict[str, str]
) -> None:
    for place, command in enumerate(commands):
        cause = command.cause if command.verb == "answer" else causes.get(command.cause or "")
        if command.verb != "look" and (cause or command.verb != "cause"):
            # GitHub's times are whole seconds; this keeps the order within one.
            at = command.comment.created_at + timedelta(microseconds=place)
            record_feedback(engine, issue_id, command.login, command.verb, cause, at)


def _last_speaker(
    thread: Thread, spoken: list[Comment], ours: Comment | None
) -> Literal["reporter", "maintainer", "bot"]:
    last = max([*spoken, *filter(None, [ours])], key=lambda comment: comment.id, default=None)
    if last is ours and ours is not None:
        return "bot"
    return "reporter" if last is None or thread.is_reporters(last) else "maintainer"
