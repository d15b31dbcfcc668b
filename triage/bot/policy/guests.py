"""Separate answers for people who post a log of their own on someone else's issue."""

from collections import deque
from collections.abc import Callable, Sequence
from datetime import timedelta

from triage.bot.conversation.commands import Command
from triage.bot.conversation.hidden_state import REPORTERS_SLOTS, State, state_of
from triage.bot.policy import comment_text
from triage.bot.policy.occasion import Occasion
from triage.bot.policy.writing import Writer, digest_of
from triage.forges.posts import Post
from triage.model.assessment import Assessment

ANSWERS_A_DAY = 3  # On one issue.
_HEARD = 20  # The latest to ask.
# No comment records that these were read, and reading them again could be slow.
_nothing_to_say: deque[str] = deque(maxlen=1000)


def answer_guests(
    writer: Writer,
    commands: list[Command],
    occasion: Occasion,
    settings: object,
    assess: Callable[[Sequence[Post]], Assessment],
) -> None:
    thread = writer.thread
    asking = [c for c in commands if c.verb == "look" and not thread.is_reporters(c.comment)]
    latest = sorted({c.login: c for c in asking}.values(), key=lambda c: c.comment.id)
    for command in latest[-_HEARD:]:
        ours = writer.comments.get(command.login)
        if not (ours or _admits(writer, command, occasion)):
            continue
        # A maintainer's other comments hold advice and sample logs, not a failure of theirs.
        comments = [c.comment for c in asking] if command.by_maintainer else thread.by_people
        posts = [comment for comment in comments if comment.author.login == command.login]
        basis = digest_of([(post.id, post.body) for post in posts], settings)
        if basis == state_of(ours).basis or basis in _nothing_to_say:
            continue
        assessment, state = assess(posts), State(guest=command.login, basis=basis)
        text = comment_text.for_guest(command.login, assessment) if _shows_a_log(assessment) else ""
        if not text or writer.write(text, state) == "unchanged":
            _nothing_to_say.append(basis)


def _admits(writer: Writer, guest: Command, occasion: Occasion) -> bool:
    if guest.login in occasion.answered:
        return False
    if not occasion.fresh(guest.comment) and (
        not occasion.may_have_missed(guest.comment)
        or writer.repository.comment_was_deleted(writer.thread.issue.number)
    ):
        return False
    since = guest.comment.created_at - timedelta(days=1)
    answers = (ours for who, ours in writer.comments.items() if who not in REPORTERS_SLOTS)
    return sum(answer.created_at > since for answer in answers) < ANSWERS_A_DAY


def _shows_a_log(assessment: Assessment) -> bool:
    """A remark that merely names an error earns no comment of its own."""
    found = assessment.diagnoses + assessment.possibilities
    evidence = [line for diagnosis in found for line in diagnosis.evidence]
    evidence += [error.evidence for error in assessment.unexplained]
    shown = assessment.report.unread or any(line.origin != "prose" for line in evidence)
    return assessment.verdict != "no-failure" and bool(shown)
