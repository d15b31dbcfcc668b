"""What came of our advice, as far as the thread shows."""

import math

from triage.bot.conversation.commands import parse_command
from triage.bot.conversation.thread import Thread
from triage.forges.posts import Comment, Post
from triage.prose.did_it_help import what_they_say
from triage.store.issues import Outcome

_SHORT = 300
_MORE = ("```", "://", "but ", "however", "?", "但", "\uff1f")


def outcome_between(thread: Thread, after: int, until: float = math.inf) -> Outcome:
    """By comment ids. Once a maintainer has stepped in, a success may be theirs."""
    outcome: Outcome = "no-word"
    for comment in (c for c in thread.by_people if after < c.id <= until):
        if thread.is_reporters(comment):
            outcome = what_they_say(thread.own_words(comment)) or outcome
        elif comment.by_insider and parse_command(comment.body or "") != ("look", None):
            return "maintainer" if outcome == "no-word" else outcome
    return outcome


def only_says_it_worked(thread: Thread, post: Post) -> bool:
    """Such a comment holds nothing to diagnose, and must not undo the answer that it thanks."""
    if not (isinstance(post, Comment) and thread.is_reporters(post)):
        return False
    words = thread.own_words(post).strip()
    adds_more = len(words) > _SHORT or any(mark in words.lower() for mark in _MORE)
    return not adds_more and what_they_say(words) == "worked"
