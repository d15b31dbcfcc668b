"""Reads the issues that `gh issue list --json` wrote."""

import json
from datetime import datetime

import msgspec
from msgspec import Struct, ValidationError

from triage.errors import InputError
from triage.forges.posts import UNDATED, Comment, Issue, Number, User

GH_FIELDS = "number,title,body,author,state,stateReason,createdAt,updatedAt,url,comments"


class _Author(Struct):
    login: str = ""
    is_bot: bool = False


class _Listed(Struct, rename="camel", kw_only=True):
    author: _Author | None = None
    author_association: str | None = None
    body: str | None
    created_at: datetime | None = None

    @property
    def user(self) -> User | None:
        if not (self.author and self.author.login):
            return None
        return User(self.author.login, "Bot" if self.author.is_bot else "User")


class _ListedIssue(_Listed, rename="camel", kw_only=True):
    number: Number
    title: str = ""
    state: str = "OPEN"
    state_reason: str | None = None
    updated_at: datetime | None = None
    url: str | None = None
    comments: list[_Listed] = []


def listed_issues(data: bytes, name: str) -> list[tuple[Issue, list[Comment]]]:
    """The output of `gh issue list --json`, as any shell saves it. Newest first."""
    try:
        listed = msgspec.convert(json.loads(data), list[_ListedIssue])
    except (ValueError, ValidationError, RecursionError) as error:
        raise InputError(
            f"{name} is not from `gh issue list --json {GH_FIELDS}`: {error}"
        ) from None
    return [_with_comments(item) for item in sorted(listed, key=lambda item: -item.number)]


def _with_comments(item: _ListedIssue) -> tuple[Issue, list[Comment]]:
    issue = Issue(
        number=item.number,
        title=item.title,
        body=item.body,
        user=item.user,
        state=item.state.lower(),
        state_reason=(item.state_reason or "").lower() or None,
        created_at=item.created_at or UNDATED,
        updated_at=item.updated_at or UNDATED,
        html_url=item.url,
    )
    comments = [
        Comment(
            id=place,
            body=comment.body,
            user=comment.user,
            author_association=comment.author_association,
            created_at=comment.created_at or issue.created_at,
        )
        for place, comment in enumerate(item.comments)
    ]
    return issue, comments
