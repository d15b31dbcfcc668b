"""The reply policy, shared by the server, the Action and `triage reply`, on every forge.

A visit reads the whole thread and makes our comments and labels match it. It can be repeated at
any point, so an event is only a hint, and a write in doubt is settled by visiting again.
"""

from msgspec.structs import replace

from triage.bot.conversation.commands import is_muted, read_commands
from triage.bot.conversation.hidden_state import REPORTERS_SLOTS, State
from triage.bot.conversation.thread import Thread
from triage.bot.policy.drafting import Draft, Drafter
from triage.bot.policy.guests import answer_guests
from triage.bot.policy.issue_labels import apply_labels, has_our_labels, wanted_labels
from triage.bot.policy.occasion import Occasion
from triage.bot.policy.settings import read_settings
from triage.bot.policy.writing import Writer
from triage.engine.rules.rule_set import RuleSet
from triage.forges.failures import ForgeError
from triage.forges.posts import Issue
from triage.forges.protocol import Repository

UNFINISHED = "unfinished"  # As a comment's basis: the next visit must write it again.


class Visit:
    def __init__(
        self, repository: Repository, issue: Issue, rules: RuleSet, occasion: Occasion
    ) -> None:
        self.repository, self.issue, self.occasion = repository, issue, occasion
        self.settings = read_settings(repository.file, rules)
        self.thread = thread = Thread.read(repository, issue, occasion.posted or ())
        self.commands = read_commands(thread, repository.may_triage)
        self.drafter = Drafter(repository, thread, self.commands, self.settings, rules, occasion)
        self.writer = Writer(repository, thread, occasion.posted is not None, thread.answers())
        self.notices = [f"triage.yml: {problem}" for problem in self.settings.problems]
        self.dry_run = occasion.dry_run or self.settings.options.dry_run
        self.done = ""  # What became of the answer to the reporter, in a few words.

    def answer(self) -> "Visit":
        self.done = self._answer_reporter()
        if not (self._out_of_bounds() or is_muted(self.commands) or self.dry_run):
            assess = self.drafter.assess_guest
            answer_guests(self.writer, self.commands, self.occasion, self.settings, assess)
            self.writer.tidy()
        return self

    def _answer_reporter(self) -> str:
        drafter, ours, was = self.drafter, self.drafter.ours, self.drafter.was
        if reason := self._out_of_bounds():
            return f"silent: {reason}"
        withdraws = any(
            c.verb == "wrong" and c.comment.id not in was.withdrawn for c in self.commands
        )
        if is_muted(drafter.commands) and not (ours and withdraws):
            return "silent: a maintainer muted it"
        if not (ours or self.dry_run) and (reason := self._uninvited()):
            return f"silent: {reason}"
        if ours and was.basis == drafter.basis and not (self.occasion.rewrite or self.dry_run):
            return "unchanged"
        if not drafter.draft.text:
            return "silent: it reports no failure"
        if self.dry_run:
            return "dry run"
        if ours and (reason := self._reason_to_keep(drafter.draft)):
            return f"kept: {reason}"
        return self._write(drafter.draft)

    def _out_of_bounds(self) -> str | None:
        if self.issue.author.is_bot:
            return "a bot opened it"
        if self.issue.locked:
            return "it is locked"
        return None if self.issue.state == "open" else "it is closed"

    def _uninvited(self) -> str | None:
        asked, occasion = self.drafter.asked, self.occasion
        if earlier := [occasion.answered[s] for s in REPORTERS_SLOTS if s in occasion.answered]:
            recalled = any(c.by_maintainer and c.comment.id > max(earlier) for c in asked)
            return None if recalled else "our comment was removed"
        if occasion.new or any(occasion.fresh(command.comment) for command in asked):
            return None
        if not any(map(occasion.may_have_missed, [self.issue, *(c.comment for c in asked)])):
            return "it is not new, and nobody asked"
        names = self.settings.options.label_names
        answered = has_our_labels(self.repository, self.issue, names)
        if answered or self.repository.comment_was_deleted(self.issue.number):
            return "our comment may have been removed"
        return None

    def _reason_to_keep(self, draft: Draft) -> str | None:
        """What was a good answer must not turn into a worse one for want of evidence."""
        drafter, was = self.drafter, self.drafter.was
        rulings = (c for c in self.commands if c.verb != "look" and c.comment.id > was.seen)
        if draft.state.guest != was.guest or any(rulings):
            return None
        if drafter.lost_an_upload:
            return "an upload cannot be downloaded now"
        only_added = any(
            self.thread.is_reporters(c) for c in self.thread.comments if c.id > was.seen
        )
        if was.kind == "answer" and only_added and draft.shown.verdict == "no-failure":
            return None if draft.shown.answers else "what they added asks nothing new"
        return None

    def _write(self, draft: Draft) -> str:
        state, names = draft.state, self.settings.options.label_names
        if self.drafter.parsed.missed:
            state = replace(state, basis=UNFINISHED)
        if (
            self.occasion.in_workflow
            and not self.drafter.ours
            and wanted_labels(draft.shown, names)
        ):
            # With no memory, a label with no comment is taken to mean that ours was removed.
            self.writer.write(draft.text, replace(state, basis=UNFINISHED))
            self.writer.write(draft.text, self._label(draft, state))
            return "posted"
        return self.writer.write(draft.text, self._label(draft, state))

    def _label(self, draft: Draft, state: State) -> State:
        """Before the comment's state, which must never claim a label that was not added."""
        names = self.settings.options.label_names
        try:
            return apply_labels(self.repository, self.issue, draft.shown, names, state)
        except ForgeError as error:
            if error.passing or error.status == 401:
                raise
            self.notices.append(f"labels were not set: {error}")
            return state
