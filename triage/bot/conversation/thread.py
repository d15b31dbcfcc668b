"""An issue with its comments, and who wrote what in it."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from triage.bot.conversation.hidden_state import REPORTERS_SLOTS, is_ours, state_of
from triage.bot.conversation.mail import before_repeated_mail
from triage.forges.posts import Comment, Issue, Post
from triage.forges.protocol import Repository
from triage.intake.source import Source

_TELLING_LINE = 20  # Shorter lines are alike by chance.
_QUOTE = re.compile(r"(?m)(?:^ {0,3}>.*\n?)+")
_COMMAND = re.compile(
    r"(?im)^ {0,3}/triage(?: +(?:(?:cause|answer) +\S+|wrong|mute))?(?!\S)"
)  # No evidence.


@dataclass(frozen=True, slots=True)
class Thread:
    issue: Issue
    comments: list[Comment]
    login: str | None
    # Each quoting comment is compared with all before it.
    _cached_gists: Callable[[str], set[str]] = field(default_factory=lambda: cache(_gists))

    @classmethod
    def read(cls, repository: Repository, issue: Issue, posted: Collection[int] = ()) -> "Thread":
        """A comment known to be ours says best who we are: an App can be renamed while it runs."""
        comments = repository.comments(issue.number)
        for comment in comments:
            seal = state_of(comment).seal
            if comment.id in posted or (seal and seal == repository.seal(comment.id)):
                return cls(issue, comments, comment.author.login)
        return cls(issue, comments, repository.login)

    @property
    def ours(self) -> list[Comment]:
        return [comment for comment in self.comments if is_ours(comment, self.login)]

    @property
    def by_people(self) -> list[Comment]:
        return [c for c in self.comments if not c.author.is_bot and not is_ours(c, self.login)]

    def answers(self) -> dict[str, Comment]:
        """Our first comment for each guest, and in each of the reporter's slots."""
        return {state_of(comment).guest: comment for comment in reversed(self.ours)}

    @property
    def newest(self) -> int:
        return max((comment.id for comment in self.comments), default=0)

    def is_reporters(self, post: Post) -> bool:
        """Every deleted account is called ghost, so no comment by one is known to be theirs."""
        return post.author.login == self.issue.author.login != "ghost"

    def reporters_posts(self) -> list[Post]:
        return [self.issue, *filter(self.is_reporters, self.by_people)]

    def sources(self, posts: Sequence[Post]) -> list[Source]:
        """One person's posts. Evidence calls their own second comment `comment 2`."""
        sources, numbers = [], itertools.count(1)
        for part, post in enumerate(posts):
            if isinstance(post, Comment):
                name, text = f"comment {next(numbers)}", _COMMAND.sub("", self.own_words(post))
                sources += [Source.from_post(name, text, part=part)] if text.strip() else []
            else:
                sources.append(Source.from_post("issue", post.body or "", self.issue.title))
        return sources

    def own_words(self, comment: Comment) -> str:
        """A quoted reply repeats someone else's log, or our guesses: its lines are left empty."""
        if not _QUOTE.search(body := before_repeated_mail(comment.body or "")):
            return body
        earlier = self.comments[: self.comments.index(comment)]
        ours = self._gists_of(c for c in earlier if is_ours(c, self.login))
        others = self._gists_of(p for p in (self.issue, *earlier) if p.author != comment.author)

        def unless_borrowed(quote: re.Match[str]) -> str:
            lines = _gists(quote[0])
            # Our comment may have changed since it was quoted, so one line of it is enough.
            borrowed = lines & ours or 2 * len(lines & others) > len(lines)
            return "\n" * quote[0].count("\n") if borrowed else quote[0]

        return _QUOTE.sub(unless_borrowed, body)

    def _gists_of(self, posts: Iterable[Post]) -> set[str]:
        return set[str]().union(*(self._cached_gists(post.body or "") for post in posts))


def for_reporter(answers: Mapping[str, Comment]) -> list[Comment]:
    """The first answer and its follow-ups, oldest first."""
    return [answers[slot] for slot in REPORTERS_SLOTS if slot in answers]


def _gists(text: str) -> set[str]:
    """Its lines without markup, which quoting changes."""
    gists = re.sub(r"[^\w\n]+|_", "", text).split("\n")
    return {gist for gist in gists if len(gist) >= _TELLING_LINE}
