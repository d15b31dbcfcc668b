"""The few fields that we read of a forge's issues, comments and users.

Only what names a thing is required: a null or absent field never costs the reporter an answer.
"""

import base64
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, ValidationError, convert

from triage.forges.failures import ForgeError

T = TypeVar("T")
REPOSITORY = re.compile(r"[A-Za-z0-9][\w-]{0,99}/(?!\.\.?(?![\w.-]))[\w.-]{1,100}", re.ASCII)
FullName = Annotated[str, Meta(pattern=rf"(?a)^{REPOSITORY.pattern}\Z")]
Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Number = Annotated[int, Meta(ge=1, le=2**31 - 1)]
UNDATED = datetime.fromtimestamp(0, UTC)  # Long ago, so that nothing undated passes for new.


def read_json(text: str | bytes) -> object:
    """Without its nulls, so that defaults apply. Unlike msgspec's, it takes half an emoji."""
    return json.loads(text, object_hook=lambda o: {k: v for k, v in o.items() if v is not None})


def shaped(data: object, shape: type[T], what: str) -> T:
    try:
        return convert(data, shape)
    except ValidationError as error:
        raise ForgeError(f"{what} is not as documented: {error}") from None


def zoned(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class User(Struct, frozen=True):
    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")

    def could_be(self, login: str | None) -> bool:
        """A token that cannot tell its login is some bot's."""
        return self.is_bot if login is None else self.login.lower() == login.lower()


class Label(Struct, frozen=True):
    name: str = ""
    id: int = 0


class Asset(Struct, frozen=True):
    uuid: str
    name: str = ""


class Reaction(Struct):
    content: str
    user: User | None = None


def thumbs_in(reactions: Iterable[Reaction]) -> list[tuple[str, Literal["up", "down"]]]:
    thumbs = (each for each in reactions if each.content in ("+1", "-1"))
    return [(r.user.login, "up" if r.content == "+1" else "down") for r in thumbs if r.user]


class Post(Struct, kw_only=True):
    created_at: datetime = UNDATED
    updated_at: datetime = UNDATED
    user: User | None = None  # Null once the account is deleted.
    body: str | None = None
    html_url: str | None = None
    author_association: str | None = None
    assets: list[Asset] = []  # Forgejo's attachments.

    def __post_init__(self) -> None:
        self.created_at = zoned(self.created_at)
        self.updated_at = max(self.created_at, zoned(self.updated_at))

    @property
    def by_insider(self) -> bool:
        """Good enough to tell whose turn it is; commands are checked properly."""
        return self.author_association in ("OWNER", "MEMBER", "COLLABORATOR")

    @property
    def author(self) -> User:
        return self.user or User()


class Comment(Post, kw_only=True):
    id: int
    reactions: dict[str, int | str] | None = None


class Issue(Post, kw_only=True):
    number: Number
    title: str = ""
    state: str = "open"
    state_reason: str | None = None
    locked: bool = False
    labels: list[Label | str] | None = None
    comments: int | None = None
    repository_url: str = ""
    pull_request: dict[str, object] | None = None

    @property
    def home(self) -> str | None:
        """Its repository's present name, in lower case."""
        name = self.repository_url.partition("/repos/")[2].lower()
        return name if REPOSITORY.fullmatch(name) else None

    @property
    def label_names(self) -> dict[str, str]:
        """By their lower case, as GitHub takes `Bug` and `bug` for one label."""
        names = (label if isinstance(label, str) else label.name for label in self.labels or ())
        return {name.lower(): name for name in names}


class RepositoryName(Struct, frozen=True):
    full_name: FullName
    id: Id | None = None


def file_content(found: object) -> bytes:
    if not isinstance(found, dict) or found.get("encoding", "base64") != "base64":
        raise ValueError("not a plain file of a reasonable size")
    return base64.b64decode(found.get("content", ""))
