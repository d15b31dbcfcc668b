"""All that the bot's policy may ask of a forge, and the ways in which asking can fail."""

from typing import Protocol

from triage.errors import TriageError
from triage.forges.posts import Comment
from triage.store.feedback import Reaction


class ForgeError(TriageError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # None when no usable answer came.

    @property
    def passing(self) -> bool:
        """Whether the same request could succeed a little later."""
        return self.status is None or self.status >= 500


class RateLimited(TriageError):
    def __init__(self, seconds: float, forge: str) -> None:
        super().__init__(f"{forge}'s rate limit is reached: try again in {seconds:.0f} s")
        self.seconds, self.forge = seconds, forge


class Repository(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def login(self) -> str | None:
        """Who we write as; None for a token that cannot tell."""

    def file(self, path: str) -> bytes | None:
        """From the default branch. Raises ValueError for a folder or a very large file."""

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
