"""The little that we take from any forge's event: the issue or repositories that it is about."""

from msgspec import Struct, ValidationError, convert

from triage.errors import InputError
from triage.forges.posts import Id, Number, RepositoryName, User, read_json

# Other actions, such as labelling or assigning, change nothing that we say or store.
ACTIONS = {
    "issues": {"opened", "edited", "closed", "reopened", "unlocked", "deleted", "transferred"},
    "issue_comment": {"created", "edited", "deleted"},
    "installation": {"created", "deleted"},
    "installation_repositories": {"added", "removed"},
}


class Installation(Struct, frozen=True):
    id: Id


class EventIssue(Struct):
    number: Number
    pull_request: dict[str, object] | None = None


class EventComment(Struct):
    id: Id = 0
    user: User | None = None
    body: str | None = None


class Event(Struct):
    action: str | None = None
    schedule: str | None = None  # Of a workflow that runs by the clock.
    repository: RepositoryName | None = None
    issue: EventIssue | None = None
    comment: EventComment | None = None
    sender: User | None = None
    installation: Installation | None = None
    repositories: list[RepositoryName] | None = None
    repositories_added: list[RepositoryName] | None = None
    repositories_removed: list[RepositoryName] | None = None

    @property
    def about(self) -> tuple[str, int] | None:
        """The repository, in lower case, and the issue's number."""
        if self.repository is None or self.issue is None:
            return None
        return self.repository.full_name.lower(), self.issue.number

    @property
    def is_bot_chatter(self) -> bool:
        """Our own comments come back to us as events too."""
        author = self.comment.user if self.comment else None
        return bool(author and author.is_bot and self.sender and self.sender.is_bot)


def read_event(payload: bytes) -> Event:
    try:
        return convert(read_json(payload), Event)
    except (ValueError, ValidationError, RecursionError) as error:
        raise InputError(f"not a GitHub event: {error}") from None
