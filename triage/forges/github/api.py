"""Requests through PyGithub. A failed one is not repeated here: a write may have landed."""

import re
import threading
import time
from collections.abc import Iterator
from typing import Any, TypeVar

from github import Github
from github.Requester import Requester

from triage.forges.failures import ForgeError, RateLimited
from triage.forges.posts import read_json, shaped

T = TypeVar("T")

TIMEOUT_SECONDS = 12  # GitHub gives up after 10. A token and a write both fit in one lease.
_VERSION = "2022-11-28"
_MAX_TAGGED, _MAX_TAGGED_SIZE = 1000, 50_000
_NEXT = re.compile(r'<([^>]+)>;\s*rel="next"')
_per_thread = threading.local()


class Api:
    """One identity's access, with its own rate limit. Threads may share it."""

    def __init__(self, base_url: str, token: str | None = None) -> None:
        self.base_url = base_url
        self._token = token
        self._limited_until = 0.0
        self._tagged: dict[str, tuple[dict[str, str], str]] = {}  # Answers that have an ETag.

    def token(self) -> str | None:
        return self._token

    def drop_token(self) -> bool:
        """GitHub did not accept it. True if another can be had."""
        return False

    def get(self, path: str, shape: type[T], **query: object) -> T:
        return _shaped(self._send("GET", path, query)[1], shape, path)

    def find(self, path: str, shape: type[T]) -> T | None:
        """None if it is absent, or not ours to see."""
        try:
            return self.get(path, shape)
        except ForgeError as error:
            if error.status in (403, 404):
                return None
            raise

    def page(
        self, address: str, shape: type[T], inside: str = "", **query: object
    ) -> tuple[list[T], str | None]:
        """Some of a list, and the next page's address. `inside` names a key that holds the list."""
        headers, page = self._send("GET", address, query)
        if inside and isinstance(page, dict):
            page = page.get(inside)
        items = [_shaped(item, shape, address) for item in _shaped(page, list[Any], address)]
        following = _NEXT.search(headers.get("link", ""))
        return items, following[1] if following else None

    def pages(self, path: str, shape: type[T], inside: str = "", **query: object) -> Iterator[T]:
        items, following = self.page(path, shape, inside, per_page=100, **query)
        yield from items
        while following:
            items, following = self.page(following, shape, inside)
            yield from items

    def write(self, verb: str, path: str, shape: type[T], body: object = None) -> T:
        return _shaped(self._send(verb, path, {}, body)[1], shape, path)

    def _send(
        self, verb: str, path: str, query: dict[str, object], body: object = None
    ) -> tuple[dict[str, str], Any]:
        if (wait := self._limited_until - time.monotonic()) > 0:
            raise RateLimited(wait, "GitHub")
        status, headers, answer = self._exchange(verb, path, query, body)
        if status == 401 and self.drop_token():
            status, headers, answer = self._exchange(verb, path, query, body)
        if status in (302, 307) and "location" in headers:  # PyGithub follows only a 301.
            status, headers, answer = self._exchange(verb, headers["location"], {}, body)
        if status < 300:
            return headers, answer
        message = str(answer.get("message", ""))[:200] if isinstance(answer, dict) else ""
        if status in (403, 429) and (wait := _limit_wait(status, headers, message)):
            self._limited_until = time.monotonic() + wait
            raise RateLimited(wait, "GitHub")
        if needed := status == 403 and headers.get("x-accepted-github-permissions"):
            message += f" (it needs the permission {needed})"
        raise ForgeError(f"GitHub answered {status} to {verb} {path}: {message}", status)

    def _exchange(
        self, verb: str, path: str, query: dict[str, object], body: object
    ) -> tuple[int, dict[str, str], Any]:
        sent = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": _VERSION}
        if token := self.token():
            sent["Authorization"] = f"Bearer {token}"
        asked = f"{path} {query}"
        if known := self._tagged.pop(asked, None) if verb == "GET" else None:
            sent["If-None-Match"] = known[0]["etag"]  # A 304 costs none of the rate limit.
        try:
            # Of an absolute address PyGithub keeps only the path, so the token stays with our host.
            status, headers, text = _requester(self.base_url).requestJson(
                verb, path, query, sent, body
            )
        except (OSError, RuntimeError) as error:
            reason = type(error).__name__
            raise ForgeError(f"no answer from GitHub at {self.base_url} ({reason})") from None
        if status == 304 and known:
            status, (headers, text) = 200, known
        if verb == "GET" and status == 200 and "etag" in headers and len(text) < _MAX_TAGGED_SIZE:
            self._tagged[asked] = headers, text
            for oldest in list(self._tagged)[:-_MAX_TAGGED]:
                self._tagged.pop(oldest, None)
        try:
            return status, headers, read_json(text)
        except (ValueError, RecursionError):
            return status, headers, None


def _requester(base_url: str) -> Requester:
    """PyGithub's connection is not thread-safe, and by default it would repeat a POST."""
    mine: dict[str, Requester] = vars(_per_thread)
    if base_url not in mine:
        mine[base_url] = Github(
            base_url=base_url,
            user_agent="darknet-triage",
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
    return mine[base_url]


def _limit_wait(status: int, headers: dict[str, str], message: str) -> float:
    """How long GitHub asks us to wait; 0 if this refusal is no rate limit."""
    if headers.get("retry-after", "").isdecimal():
        return max(1, int(headers["retry-after"]))
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return min(max(0, int(reset) - time.time()), 3600) + 1
    return 60 if status == 429 or Requester.isRateLimitError(message) else 0


def _shaped(data: object, shape: type[T], path: str) -> T:
    return shaped(data, shape, f"GitHub's answer for {path}")
