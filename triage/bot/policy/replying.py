"""The reply policy, shared by the server, the Action and `triage reply`.

A visit reads the whole thread and makes our comments and labels match it. It can be repeated at
any point, so an event is only a hint, and a write in doubt is settled by visiting again.
"""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from msgspec.structs import replace

from triage.bot.conversation.commands import Command, is_muted, read_commands
from triage.bot.conversation.hidden_state import State, state_of, text_of, with_state
from triage.bot.conversation.thread import REPORTER, Thread
from triage.bot.policy import comment_text
from triage.bot.policy.diagnosing import Reading, read_posts
from triage.bot.policy.issue_labels import apply_labels
from triage.bot.policy.rulings import apply_rulings, leading_cause
from triage.bot.policy.settings import PATH, read_settings
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.forges.posts import Comment, Issue, Post
from triage.forges.protocol import ForgeError, Repository
from triage.model.assessment import Assessment
from triage.store.issues import SimilarIssue

GUEST_ANSWERS_A_DAY = 3  # On one issue.
_GUESTS_HEARD = 20  # The latest to ask.


@dataclass(frozen=True, slots=True)
class Occasion:
    """What the thread itself cannot tell about why we are here."""

    new: bool = False  # The issue may get a comment that nobody asked for.
    # Who has had an answer, with the newest comment seen while it stood.
    answered: Mapping[str, int] = field(default_factory=dict)
    posted: Collection[int] | None = None  # The ids of our comments; None with no memory.
    # Which `/triage` may start a comment. With no memory, an old one may have been answered.
    fresh: Callable[[Comment], bool] = lambda _: True
    rewrite: bool = False  # Even if nobody has said anything since.
    dry_run: bool = False
    similar: Callable[[Assessment], Sequence[SimilarIssue]] = lambda _: ()
    second_reader: Reader | None = None


@dataclass(slots=True)
class Outcome:
    thread: Thread
    commands: list[Command]
    reading: Reading
    notices: list[str]
    dry_run: bool
    text: str = ""  # The answer to the reporter, posted or not; empty when there is none.
    done: str = ""  # What became of it, in a few words.
    comments: dict[str, Comment] = field(default_factory=dict)  # Ours, by guest.


class Visit:
    def __init__(
        self, repository: Repository, issue: Issue, rules: RuleSet, occasion: Occasion
    ) -> None:
        self.repository, self.issue, self.occasion = repository, issue, occasion
        self.settings = read_settings(repository.file, rules)
        self.rules = self.settings.applied_to(rules)
        self._nameable = rules.changed(self.settings.extra_rules)  # Answers that are off, too.
        self.thread = Thread.read(repository, issue, occasion.posted or ())
        self.commands = read_commands(self.thread, repository.may_triage)
        self.outcome = Outcome(
            self.thread,
            self.commands,
            self._read(self.thread.reporters_posts()),
            notices=[f"{PATH}: {problem}" for problem in self.settings.problems],
            dry_run=occasion.dry_run or self.settings.options.dry_run,
            comments=self.thread.answers(),
        )

    def answer(self) -> Outcome:
        self.outcome.done = self._answer_reporter()
        if not (self._out_of_bounds() or is_muted(self.commands) or self.outcome.dry_run):
            self._answer_guests()
            for comment in self.thread.ours:
                if comment.id != self.outcome.comments[state_of(comment).guest].id:
                    # Two runs by hand at once, or a write that landed very late.
                    self.repository.delete_comment(comment.id)
        return self.outcome

    def _answer_reporter(self) -> str:
        outcome, options = self.outcome, self.settings.options
        ours, assessment = outcome.comments.get(REPORTER), outcome.reading.assessment
        commands = [c for c in self.commands if c.by_maintainer or self._by_reporter(c)]
        asked = [c for c in commands if c.verb in ("look", "cause", "answer")]
        was = state_of(ours)
        stood = was.cause if ours else leading_cause(assessment)
        wrong = (command.comment.id for command in commands if command.verb == "wrong")
        withdrawn = {command: was.withdrawn.get(command, stood) for command in wrong}
        ruled = apply_rulings(
            assessment, commands, set(withdrawn.values()), self.rules, self._nameable
        )
        shown = ruled.assessment
        has_reply = shown.verdict != "no-failure" or shown.answers
        if has_reply or ours or asked or options.answer_questions:
            similar = self.occasion.similar(shown)
            problems = self.settings.problems
            outcome.text = comment_text.for_reporter(ruled, similar, problems)

        if reason := self._out_of_bounds():
            return f"silent: {reason}"
        if is_muted(commands) and not (ours and withdrawn.keys() - was.withdrawn.keys()):
            return "silent: a maintainer muted it"
        if not outcome.text:
            return "silent: it reports no failure"
        if outcome.dry_run:
            return "dry run"
        if not ours and (reason := self._uninvited(asked)):
            return f"silent: {reason}"
        basis = self._basis(self.thread.reporters_posts(), commands)
        if ours and was.basis == basis and not self.occasion.rewrite:
            return "unchanged"
        state = replace(was, basis=basis, cause=leading_cause(shown), withdrawn=withdrawn)
        return self._write(outcome.text, self._label(shown, state))

    def _out_of_bounds(self) -> str | None:
        if self.issue.author.is_bot:
            return "a bot opened it"
        if self.issue.locked:
            return "it is locked"
        return None if self.issue.state == "open" else "it is closed"

    def _uninvited(self, asked: list[Command]) -> str | None:
        if (read_up_to := self.occasion.answered.get(REPORTER)) is not None:
            recalled = any(c.by_maintainer and c.comment.id > read_up_to for c in asked)
            return None if recalled else "our comment was removed"
        if self.occasion.new or any(self.occasion.fresh(command.comment) for command in asked):
            return None
        return "it is not new, and nobody asked"

    def _label(self, shown: Assessment, state: State) -> State:
        """Before the comment: its state must never claim a label that was not added."""
        names = self.settings.options.label_names
        try:
            return apply_labels(self.repository, self.issue, shown, names, state)
        except ForgeError as error:
            if error.passing or error.status == 401:
                raise
            self.outcome.notices.append(f"labels were not set: {error}")
            return state

    def _answer_guests(self) -> None:
        asking = (c for c in self.commands if c.verb == "look" and not self._by_reporter(c))
        latest = sorted({c.login: c for c in asking}.values(), key=lambda c: c.comment.id)
        for command in latest[-_GUESTS_HEARD:]:
            ours = self.outcome.comments.get(command.login)
            if not (ours or self._admits(command)):
                continue
            theirs = [c for c in self.commands if c.login == command.login and c.verb == "look"]
            # A maintainer's other comments hold advice and sample logs, not a failure of theirs.
            comments = (
                [c.comment for c in theirs] if command.by_maintainer else self.thread.by_people
            )
            posts = [comment for comment in comments if comment.author.login == command.login]
            state = State(guest=command.login, basis=self._basis(posts, []))
            if state_of(ours).basis != state.basis:
                assessment = self._read(posts).assessment
                if _shows_a_log(assessment):
                    self._write(comment_text.for_guest(command.login, assessment), state)

    def _admits(self, guest: Command) -> bool:
        if guest.login in self.occasion.answered or not self.occasion.fresh(guest.comment):
            return False
        since = guest.comment.created_at - timedelta(days=1)
        answers = (ours for who, ours in self.outcome.comments.items() if who != REPORTER)
        return sum(answer.created_at > since for answer in answers) < GUEST_ANSWERS_A_DAY

    def _write(self, text: str, state: State) -> str:
        comments = self.outcome.comments
        if (ours := comments.get(state.guest)) is None:
            comments[state.guest] = self._post(text, state)
            return "posted"
        body = with_state(text, replace(state, seal=state_of(ours).seal))
        was = replace(state_of(ours), basis=state.basis)
        if with_state(text_of(ours), was) == body:
            return "unchanged"
        comments[state.guest] = self.repository.edit_comment(ours.id, body)
        return "edited"

    def _post(self, text: str, state: State) -> Comment:
        ours = self.repository.post_comment(self.issue.number, with_state(text, state))
        if self.occasion.posted is not None or ours.author.could_be(self.thread.login):
            return ours
        # The next visit would take it for someone else's, and post another.
        sealed = replace(state, seal=self.repository.seal(ours.id))
        return self.repository.edit_comment(ours.id, with_state(text, sealed))

    def _read(self, posts: Sequence[Post]) -> Reading:
        return read_posts(
            self.thread.sources(posts),
            self.rules,
            self.settings.options,
            self.occasion.second_reader,
        )

    def _by_reporter(self, command: Command) -> bool:
        return self.thread.is_reporters(command.comment)

    def _basis(self, posts: Sequence[Post], commands: list[Command]) -> str:
        """While this stays the same so does the comment, whatever the rules or a download do."""
        said = [post.body for post in posts], [(c.comment.id, c.verb, c.cause) for c in commands]
        digest = hashlib.sha256(ascii((self.issue.title, said, self.settings)).encode())
        return digest.hexdigest()[:12]


def _shows_a_log(assessment: Assessment) -> bool:
    """A remark that merely names an error earns no comment of its own."""
    found = assessment.diagnoses + assessment.possibilities
    evidence = [line for diagnosis in found for line in diagnosis.evidence]
    evidence += [error.evidence for error in assessment.unexplained]
    shown = assessment.report.unread or any(line.origin != "prose" for line in evidence)
    return assessment.verdict != "no-failure" and bool(shown)
