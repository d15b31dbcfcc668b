"""All that the bot may ask of a forge."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from triage.forges.posts import Comment, Issue, Post
from triage.intake.download import Access
from triage.store.feedback import Reaction


class Repository(Protocol):
    @property
    def host(self) -> str:
        """Empty for GitHub."""

    @property
    def name(self) -> str: ...

    @property
    def login(self) -> str | None:
        """Who we write as; None for a token that cannot tell."""

    def file(self, path: str) -> bytes | None:
        """From the default branch. Raises Forbidden, or ValueError for a folder or a huge file."""

    def current_name(self) -> str | None: ...

    def issue(self, number: int) -> Issue: ...

    def issues_changed(self, since: datetime) -> list[Issue]: ...

    def issues_page(self, address: str | None) -> tuple[list[Issue], str | None]:
        """Newest first, and the next page's address. None asks for the first page."""

    def downloads(self, written: Sequence[Post]) -> Access:
        """From where, and how, these posts' uploads may be fetched."""

    def comment_was_deleted(self, number: int) -> bool:
        """Whether the issue's history shows that. Only a run with no memory asks."""

    def may_triage(self, login: str) -> bool: ...

    def comments(self, number: int) -> list[Comment]: ...

    def thumbs(self, comment: int) -> list[tuple[str, Reaction]] | None:
        """Who gave a comment 👍 or 👎; None if the comment is gone or not ours to see."""

    def seal(self, comment: int) -> str:
        """What only the token's holder can write, and what fits no copy of the comment."""

    def post_comment(self, number: int, body: str) -> Comment: ...

    def edit_comment(self, comment: int, body: str) -> Comment: ...

    def delete_comment(self, comment: int) -> None: ...

    def labelled_by_us(self, number: int) -> set[str]:
        """The labels that we were the last to put on the issue, in lower case."""

    def add_labels(self, number: int, labels: list[str]) -> None: ...

    def remove_label(self, number: int, label: str) -> None: ...
