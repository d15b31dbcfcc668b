"""The calls that the bot makes on one repository, with answers put into GitHub's terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote

from msgspec import Struct

from triage.forges import posts
from triage.forges.failures import Forbidden, ForgeError
from triage.forges.forgejo.client import PAGE, Client
from triage.forges.forgejo.uploads import address_of, with_links
from triage.forges.posts import Comment, Issue, Label, Post, RepositoryName, User
from triage.intake.download import Access
from triage.store.feedback import Reaction

P = TypeVar("P", bound=Post)
_LABEL_COLOUR = "#c5def5"


class _Issue(Issue, kw_only=True):
    is_locked: bool = False
    repository: RepositoryName | None = None


class _Event(Struct):
    type: str = ""
    body: str = ""  # "1" where a label was added.
    user: User | None = None
    label: Label | None = None


@dataclass(frozen=True)
class ForgejoRepository:
    """A `protocol.Repository`."""

    client: Client
    name: str
    before_write: Callable[[], None] = lambda: None

    @property
    def host(self) -> str:
        return self.client.host

    @property
    def login(self) -> str | None:
        return self.client.login

    def current_name(self) -> str | None:
        found = self.client.find(f"/repos/{self.name}", RepositoryName)
        return found.full_name.lower() if found else None

    def issue(self, number: int) -> Issue:
        return self._issue(self.client.get(f"/repos/{self.name}/issues/{number}", _Issue))

    def issues_changed(self, since: datetime) -> list[Issue]:
        query = {"state": "all", "type": "issues"}
        query["since"] = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        return list(self.client.pages(f"/repos/{self.name}/issues", _Issue, **query))

    def issues_page(self, address: str | None) -> tuple[list[Issue], str | None]:
        page, path = int(address or 1), f"/repos/{self.name}/issues"
        listed = self.client.items(path, _Issue, state="all", type="issues", page=page, limit=PAGE)
        return list(map(self._issue, listed)), str(page + 1) if listed else None

    def comments(self, number: int) -> list[Comment]:
        listed = self.client.items(f"/repos/{self.name}/issues/{number}/comments", Comment)
        for comment in listed:
            if (login := comment.author.login) != self.login:
                self._as_on_github(comment)
                comment.author_association = "COLLABORATOR" if self.may_triage(login) else "NONE"
        return listed

    def downloads(self, written: Sequence[Post]) -> Access:
        """The token would also open another repository's uploads, so it goes only with ours."""
        site = self.client.site
        own = {address_of(site, asset) for post in written for asset in post.assets}
        return Access((), site, self.client.token, own)

    def thumbs(self, comment: int) -> list[tuple[str, Reaction]] | None:
        path = f"/repos/{self.name}/issues/comments/{comment}/reactions"
        try:
            return posts.thumbs_in(self.client.items(path, posts.Reaction))
        except ForgeError as error:
            if error.status in (403, 404):
                return None
            raise

    def may_triage(self, login: str) -> bool:
        return login.lower() in self._maintainers

    @cached_property
    def _maintainers(self) -> set[str]:
        """Those who can be assigned can write. Only an admin may ask for a person's rights."""
        owner = self.name.partition("/")[0]
        listed = self.client.items(f"/repos/{self.name}/assignees", User) if self.login else []
        return {login.lower() for login in (owner, *(user.login for user in listed))}

    def file(self, path: str) -> bytes | None:
        folders = (".forgejo/", ".gitea/") if path == ".github/triage.yml" else ()
        for place in (*(path.replace(".github/", folder) for folder in folders), path):
            try:
                found = self.client.find(f"/repos/{self.name}/contents/{quote(place)}", object)
            except ForgeError as error:
                if error.status == 403:
                    raise Forbidden("the bot's token needs the scope read:repository") from None
                raise
            if found not in (None, []):  # An empty repository has a list for every path.
                return posts.file_content(found)
        return None

    def seal(self, comment: int) -> str:
        return ""  # A token here can always tell its login.

    def comment_was_deleted(self, number: int) -> bool:
        return True  # The history does not show it, so it must be supposed.

    def post_comment(self, number: int, body: str) -> Comment:
        return self._write("POST", f"issues/{number}/comments", Comment, {"body": body})

    def edit_comment(self, comment: int, body: str) -> Comment:
        return self._write("PATCH", f"issues/comments/{comment}", Comment, {"body": body})

    def delete_comment(self, comment: int) -> None:
        self._delete(f"issues/comments/{comment}")

    def labelled_by_us(self, number: int) -> set[str]:
        events = self.client.pages(f"/repos/{self.name}/issues/{number}/timeline", _Event)
        added = {e.label.name.lower(): e.user for e in events if e.label and e.body == "1"}
        return {label for label, user in added.items() if user and user.could_be(self.login)}

    def add_labels(self, number: int, labels: list[str]) -> None:
        """By id: an unknown name would be taken, and do nothing."""
        ids = [self._label_id(name) or self._new_label(name) for name in labels]
        self._write("POST", f"issues/{number}/labels", object, {"labels": ids})

    def remove_label(self, number: int, label: str) -> None:
        for each in self.client.items(f"/repos/{self.name}/issues/{number}/labels", Label):
            if each.name == label:
                self._delete(f"issues/{number}/labels/{each.id}")

    def _label_id(self, name: str) -> int | None:
        for home in (f"/repos/{self.name}", f"/orgs/{self.name.partition('/')[0]}"):
            try:
                known = list(self.client.pages(f"{home}/labels", Label))
            except ForgeError as error:
                if error.status not in (403, 404):  # Its owner is a person, or not ours to read.
                    raise
                continue
            if ids := [label.id for label in known if label.name.lower() == name.lower()]:
                return min(ids)
        return None

    def _new_label(self, name: str) -> int:
        """Two workers may make it at once, and the site would keep both."""
        made = self._write("POST", "labels", Label, {"name": name, "color": _LABEL_COLOUR})
        if (first := self._label_id(name) or made.id) != made.id:
            self._delete(f"labels/{made.id}")
        return first

    def _write(self, verb: str, path: str, shape: type[posts.T], body: object = None) -> posts.T:
        self.before_write()
        return self.client.write(verb, f"/repos/{self.name}/{path}", shape, body)

    def _delete(self, path: str) -> None:
        try:
            self._write("DELETE", path, object)
        except ForgeError as error:
            if error.status != 404:
                raise

    def _issue(self, issue: _Issue) -> Issue:
        issue.locked = issue.is_locked
        issue.repository_url = f"/repos/{issue.repository.full_name}" if issue.repository else ""
        return self._as_on_github(issue)

    def _as_on_github(self, post: P) -> P:
        post.body = with_links(self.client.site, post)
        if post.author.login == "Ghost":
            post.user = None
        elif post.author.login in ("forgejo-actions", "gitea-actions"):
            post.user = User(post.author.login, "Bot")
        return post
