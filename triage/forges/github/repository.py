"""The calls that the bot makes on one repository."""

import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from msgspec import Struct

from triage.forges import posts
from triage.forges.failures import Forbidden, ForgeError
from triage.forges.github.api import Api
from triage.forges.posts import (
    Comment,
    Issue,
    Label,
    Post,
    RepositoryName,
    User,
    file_content,
    thumbs_in,
)
from triage.intake.download import Access
from triage.store.feedback import Reaction

UPLOAD_HOSTS = (
    "github.com",
    "user-images.githubusercontent.com",
    "private-user-images.githubusercontent.com",
    "objects.githubusercontent.com",
    "github-production-user-asset-6210df.s3.amazonaws.com",
)


class _Rights(Struct):
    triage: bool = False


class _Collaborator(Struct):
    permissions: _Rights | None = None


class _Permission(Struct):
    permission: str = "none"
    role_name: str | None = None
    user: _Collaborator | None = None


class _Event(Struct):
    event: str
    actor: User | None = None
    label: Label | None = None


@dataclass(frozen=True, slots=True)
class GitHubRepository:
    """A `protocol.Repository`."""

    api: Api
    name: str
    login: str | None = None
    before_write: Callable[[], None] = lambda: None
    host: str = ""

    def current_name(self) -> str | None:
        found = self.api.find(f"/repos/{self.name}", RepositoryName)
        return found.full_name.lower() if found else None

    def issue(self, number: int) -> Issue:
        return self.api.get(f"/repos/{self.name}/issues/{number}", Issue)

    def issues_changed(self, since: datetime) -> list[Issue]:
        moment = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        listed = self.api.pages(f"/repos/{self.name}/issues", Issue, state="all", since=moment)
        return [issue for issue in listed if issue.pull_request is None]

    def issues_page(self, address: str | None) -> tuple[list[Issue], str | None]:
        """Newest first, pull requests included. None asks for the first page."""
        first = f"/repos/{self.name}/issues?state=all&per_page=100"
        return self.api.page(address or first, Issue)

    def comments(self, number: int) -> list[Comment]:
        return list(self.api.pages(f"/repos/{self.name}/issues/{number}/comments", Comment))

    def thumbs(self, comment: int) -> list[tuple[str, Reaction]] | None:
        path = f"/repos/{self.name}/issues/comments/{comment}/reactions"
        try:
            return thumbs_in(self.api.pages(path, posts.Reaction))
        except ForgeError as error:
            if error.status in (403, 404, 410):
                return None
            raise

    def downloads(self, written: Sequence[Post]) -> Access:
        return Access(UPLOAD_HOSTS)

    def comment_was_deleted(self, number: int) -> bool:
        return any(each.event == "comment_deleted" for each in self._events(number))

    def _events(self, number: int) -> list[_Event]:
        try:
            return list(self.api.pages(f"/repos/{self.name}/issues/{number}/events", _Event))
        except ForgeError as error:
            if error.passing:
                raise
            return []

    def labelled_by_us(self, number: int) -> set[str]:
        events = self._events(number)
        actors = {e.label.name.lower(): e.actor for e in events if e.event == "labeled" and e.label}
        return {label for label, actor in actors.items() if actor and actor.could_be(self.login)}

    def may_triage(self, login: str) -> bool:
        """`author_association` cannot tell: it hides private members and includes readers."""
        path = f"/repos/{self.name}/collaborators/{quote(login, safe='')}/permission"
        # GitHub tells no anonymous caller.
        found = self.api.find(path, _Permission) if self.api.token() else None
        if found is None:
            return login.lower() == self.name.partition("/")[0].lower()
        custom_role = found.user and found.user.permissions and found.user.permissions.triage
        roles = {found.permission, found.role_name} & {"admin", "maintain", "write", "triage"}
        return bool(roles or custom_role)

    def file(self, path: str) -> bytes | None:
        try:
            found = self.api.get(f"/repos/{self.name}/contents/{quote(path)}", object)
        except ForgeError as error:
            if error.status == 403:
                raise Forbidden("GitHub does not let the bot read it") from None
            if error.status == 404:
                return None
            raise
        return file_content(found)

    def seal(self, comment: int) -> str:
        token = self.api.token() or ""
        return token and hmac.new(token.encode(), b"comment %d" % comment, "sha256").hexdigest()

    def post_comment(self, number: int, body: str) -> Comment:
        self.before_write()
        path = f"/repos/{self.name}/issues/{number}/comments"
        return self.api.write("POST", path, Comment, {"body": body})

    def edit_comment(self, comment: int, body: str) -> Comment:
        self.before_write()
        path = f"/repos/{self.name}/issues/comments/{comment}"
        return self.api.write("PATCH", path, Comment, {"body": body})

    def delete_comment(self, comment: int) -> None:
        self._delete(f"/repos/{self.name}/issues/comments/{comment}")

    def add_labels(self, number: int, labels: list[str]) -> None:
        self.before_write()
        path = f"/repos/{self.name}/issues/{number}/labels"
        self.api.write("POST", path, object, {"labels": labels})

    def remove_label(self, number: int, label: str) -> None:
        self._delete(f"/repos/{self.name}/issues/{number}/labels/{quote(label, safe='')}")

    def _delete(self, path: str) -> None:
        self.before_write()
        try:
            self.api.write("DELETE", path, object)
        except ForgeError as error:
            if error.status != 404:
                raise
