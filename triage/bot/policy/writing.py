"""Our comments on one thread. Each has a slot, so that writing it again never doubles it."""

import hashlib
from dataclasses import dataclass

from msgspec.structs import replace

from triage.bot.conversation.hidden_state import State, state_of, text_of, with_state
from triage.bot.conversation.thread import Thread, for_reporter
from triage.bot.policy import comment_text
from triage.forges.posts import Comment
from triage.forges.protocol import Repository


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


@dataclass(slots=True)
class Writer:
    repository: Repository
    thread: Thread
    has_memory: bool
    comments: dict[str, Comment]  # By slot.

    def write(self, text: str, state: State) -> str:
        if (ours := self.comments.get(state.guest)) is None:
            self.comments[state.guest] = self._post(text, replace(state, seal=""))
            return "posted"
        was = state_of(ours)
        body = with_state(text, replace(state, seal=was.seal))
        # Noting that we have looked is not worth an edit.
        looked = replace(was, basis=state.basis, posts=state.posts, seen=state.seen)
        if with_state(text_of(ours), looked) == body:
            return "unchanged"
        self.comments[state.guest] = self.repository.edit_comment(ours.id, body)
        return "edited"

    def tidy(self) -> None:
        """Trims what a follow-up has replaced, and takes down second copies."""
        answers = for_reporter(self.comments)
        for ours in answers[:-1]:
            if not (was := state_of(ours)).trimmed:
                text = comment_text.trimmed(text_of(ours), was.kind, answers[-1].html_url)
                now = state_of(answers[-1])  # This one carries on if the follow-up is removed.
                kept = replace(was, basis=now.basis, posts=now.posts, labels=now.labels)
                self.write(text, replace(kept, trimmed=True))
        for comment in self.thread.ours:
            if comment.id != self.comments[state_of(comment).guest].id:
                # Two runs by hand at once, or a write that landed very late.
                self.repository.delete_comment(comment.id)

    def _post(self, text: str, state: State) -> Comment:
        ours = self.repository.post_comment(self.thread.issue.number, with_state(text, state))
        if self.has_memory or ours.author.could_be(self.repository.login):
            return ours
        # The next visit would take it for someone else's, and post another.
        sealed = replace(state, seal=self.repository.seal(ours.id))
        return self.repository.edit_comment(ours.id, with_state(text, sealed))
