"""Stores a thread for the dashboard, with what people said of our answer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine

from triage.bot.conversation.commands import Command
from triage.bot.conversation.hidden_state import State, advice_shown, state_of, text_of
from triage.bot.conversation.results import only_says_it_worked, outcome_between
from triage.bot.conversation.thread import Thread, for_reporter
from triage.bot.policy.diagnosing import Parsed
from triage.bot.policy.replying import Visit
from triage.bot.policy.rulings import causes_by_name
from triage.forges.posts import UNDATED, Comment, Post
from triage.model.assessment import Assessment
from triage.model.places import key_of
from triage.pipeline import parse_stored
from triage.store.details import issue_details
from triage.store.feedback import record_feedback, replace_reactions
from triage.store.issues import Advice, Issue, Speaker, find_issue, save_issue
from triage.store.text.excerpts import Excerpt


def record_of(key: str, thread: Thread, ours: list[Comment], assessment: Assessment) -> Issue:
    """`ours` are our comments to the reporter, oldest first."""
    issue, now = thread.issue, datetime.now(UTC)
    spoken = [c for c in thread.by_people if thread.is_reporters(c) or c.by_insider]
    answers = [comment for comment in spoken if not thread.is_reporters(comment)]

    def dated(post: Post) -> datetime:
        return now if post.created_at == UNDATED else post.created_at

    return Issue(
        repository=key,
        number=issue.number,
        title=issue.title,
        created_at=dated(issue),
        updated_at=max(dated(issue), issue.updated_at),
        url=issue.html_url,
        author=issue.author.login,
        state="open" if issue.state == "open" else "closed",
        solved=issue.state != "open" and issue.state_reason in (None, "completed"),
        last_speaker=_last_speaker(thread, spoken, ours),
        heard=max((comment.id for comment in spoken), default=None),
        replied_at=dated(ours[0]) if ours else None,
        answered_at=dated(answers[0]) if answers else None,
        advice=_advice(thread, ours, assessment),
    )


def stored_parse(engine: Engine, key: str, number: int, read_from: str | None) -> Parsed | None:
    issue_id = find_issue(engine, key, number)
    details = issue_details(engine, issue_id) if issue_id else None
    if details is None or read_from not in (None, details.read_from):
        return None
    return Parsed(Excerpt(details.lines), parse_stored(details.assessment.report))


def save_visit(engine: Engine, visit: Visit) -> None:
    repository, thread, drafter = visit.repository, visit.thread, visit.drafter
    key, ours = key_of(repository.host, repository.name), for_reporter(visit.writer.comments)
    reacted = (c for c in ours if (c.reactions or {}).get("total_count") != 0)
    thumbs = [] if visit.done == "posted" else [repository.thumbs(c.id) for c in reacted]
    read_from = None if drafter.parsed.missed else drafter.read_from
    if drafter.lost_an_upload and visit.done not in ("posted", "edited"):
        drafter.fall_back_to_stored()
    # The whole thread's text is stored, with what our latest comment is about.
    assessment = replace(drafter.current, report=drafter.whole.report)
    causes = causes_by_name(drafter.rules)
    # A verdict is on the rule that had answered, which this visit may have replaced.
    if (before := find_issue(engine, key, thread.issue.number)) is not None:
        _record_verdicts(engine, before, visit.commands, causes)
    record = record_of(key, thread, ours, assessment)
    advice = [*_edited_away(drafter.was, thread, record.advice), *record.advice]
    record = replace(record, read_from=read_from, advice=advice)
    reply = text_of(ours[-1]) if ours else drafter.draft.text
    saved = save_issue(engine, record, drafter.parsed.excerpt, assessment, reply)
    if before is None:
        _record_verdicts(engine, saved, visit.commands, causes)
    if ours and None not in thumbs and visit.done != "posted":
        replace_reactions(engine, saved, (each for given in thumbs for each in given or ()))


def _edited_away(was: State, thread: Thread, shown: Sequence[Advice]) -> list[Advice]:
    """Advice that this visit replaced. The comment no longer tells of it."""
    outcome = outcome_between(thread, was.advised)
    is_gone = was.advice and all(each.rule != was.advice for each in shown)
    return [Advice(was.advice, outcome, was.by_model)] if is_gone and outcome != "no-word" else []


def _advice(thread: Thread, ours: list[Comment], assessment: Assessment) -> list[Advice]:
    states = [state_of(comment) for comment in ours]
    if ours and not states[0].posts:  # The first release did not note its rule.
        rule = assessment.advice if states[0].cause else None
        return [Advice(rule, outcome_between(thread, ours[0].id))] if rule else []
    ends = [*(state.opened for state in states[1:]), math.inf]
    return [
        Advice(state.advice, outcome_between(thread, advice_shown(state, one), end), state.by_model)
        for state, one, end in zip(states, ours, ends, strict=False)
        if state.advice
    ]


def _record_verdicts(
    engine: Engine, issue_id: int, commands: list[Command], causes: dict[str, str]
) -> None:
    for place, command in enumerate(commands):
        cause = command.cause if command.verb == "answer" else causes.get(command.cause or "")
        if command.verb != "look" and (cause or command.verb != "cause"):
            # GitHub's times are whole seconds; this keeps the order within one.
            at = command.comment.created_at + timedelta(microseconds=place)
            record_feedback(engine, issue_id, command.login, command.verb, cause, at)


def _last_speaker(thread: Thread, spoken: list[Comment], ours: list[Comment]) -> Speaker:
    last = max([*spoken, *ours], key=lambda comment: comment.id, default=None)
    if last is None:
        return "reporter"
    if last in ours:
        return "bot"
    if not thread.is_reporters(last):
        return "maintainer"
    return "satisfied reporter" if only_says_it_worked(thread, last) else "reporter"
