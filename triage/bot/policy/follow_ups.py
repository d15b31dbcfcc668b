"""Forges tell nobody of an edit, so real news gets a new comment. This finds such news."""

import hashlib
from collections.abc import Collection
from dataclasses import replace

from msgspec import structs

from triage.bot.conversation.hidden_state import State, state_of, text_of
from triage.bot.conversation.thread import Thread
from triage.forges.posts import Comment
from triage.model.assessment import Assessment, Diagnosis
from triage.model.report import Report
from triage.store.text.documents import storable
from triage.store.text.error_shapes import shape_of

# What stays true of a reporter from one run to the next.
_SET_UP = ("program", "os", "platform", "shell", "gpu", "gpu_memory", "compute_capability")


def from_part(report: Report, part: int) -> Report:
    """What the reporter wrote from that post on, on the set-up that we already know."""
    if not part:
        return report
    earlier = (run.facts for run in reversed(report.runs) if run.part < part)
    known = {name: fact for facts in earlier for name, fact in facts.items() if name in _SET_UP}
    return replace(
        report,
        runs=[run for run in report.runs if run.part >= part],
        facts=known | report.facts,
        title="",
        intent="unstated",
        unread=[unread for unread in report.unread if unread.source != "issue"],
    )


def failures_in(assessment: Assessment) -> list[str]:
    """Short names that stay the same when a failure is pasted again."""
    named = [_name(found, assessment.report) for found in assessment.diagnoses]
    return named + [f":{_digest(shape_of(error))}" for error in assessment.unexplained]


def is_news(assessment: Assessment, was: State) -> bool:
    """A diagnosis that they have not had; or, after an answer, an error that nothing explains."""
    unheard = [name for name in failures_in(assessment) if _is_new(name, was.told)]
    causes = [name.partition(":")[0] for name in unheard]
    if any(cause and cause not in was.withdrawn.values() for cause in causes):
        return True
    return bool(was.kind and unheard and not assessment.diagnoses)


def newest_first(assessment: Assessment, old: Collection[str]) -> Assessment:
    def is_old(found: Diagnosis) -> bool:
        return not _is_new(_name(found, assessment.report), old)

    return replace(assessment, diagnoses=sorted(assessment.diagnoses, key=is_old))


def state_as_of_today(ours: Comment | None, thread: Thread) -> State:
    """A comment of the first release recorded less. What it lacks is read from the thread."""
    state = state_of(ours)
    if ours is None or state.posts:
        return state
    stated = bool(state.cause) and "**Possibly: " not in text_of(ours)
    return structs.replace(
        state,
        seen=max(c.id for c in thread.comments if c.created_at <= ours.updated_at),
        advised=ours.id,
        kind="diagnosis" if stated else "",
        told=(f"{state.cause}:",) * stated,
    )


def _name(found: Diagnosis, report: Report) -> str:
    errors = (error for run in report.runs for error in run.errors)
    subject = next((e.subject for e in errors if e.evidence in found.evidence[:1]), None)
    return f"{found.cause}:{_digest(subject) if subject else ''}"


def _is_new(name: str, told: Collection[str]) -> bool:
    """The same cause is new only for another file or library."""
    cause, _, subject = name.partition(":")
    subjects = {each.partition(":")[2] for each in told if each.startswith(f"{cause}:")}
    return not subjects or bool(subject and not subjects & {subject, ""})


def _digest(text: str) -> str:
    return hashlib.sha256(storable(text).encode()).hexdigest()[:6]
