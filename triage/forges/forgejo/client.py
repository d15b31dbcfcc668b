"""Requests to one site. A failed one is not repeated here: a write may have landed."""

import threading
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests

from triage.environment import address_setting, token_setting
from triage.errors import TriageError
from triage.forges.failures import ForgeError, RateLimited
from triage.forges.posts import User, read_json, shaped

T = TypeVar("T")

TIMEOUT_SECONDS = 12
PAGE = 50  # The most that a site gives by default.


class Client:
    """Threads may share it."""

    def __init__(self, site: str, token: str = "") -> None:
        self.site, self.token = site.removesuffix("/api/v1"), token
        self.host = self.site.partition("://")[2].lower()
        self._api = f"{self.site}/api/v1"
        self._mine = threading.local()

    @cached_property
    def login(self) -> str | None:
        return self.get("/user", User).login if self.token else None

    def get(self, path: str, shape: type[T], **query: object) -> T:
        return self._shaped(self._send("GET", path, query), shape, path)

    def find(self, path: str, shape: type[T]) -> T | None:
        """None if it is absent."""
        try:
            return self.get(path, shape)
        except ForgeError as error:
            if error.status == 404:
                return None
            raise

    def items(self, path: str, shape: type[T], **query: object) -> list[T]:
        """One page. An empty list may come as null, and so may an item."""
        listed = self._shaped(self._send("GET", path, query) or [], list[Any], path)
        return [self._shaped(item, shape, path) for item in listed if item is not None]

    def pages(self, path: str, shape: type[T], **query: object) -> Iterator[T]:
        """Not every list has a `Link`, and a site may give fewer than were asked for."""
        page, before = 1, None
        while (items := self.items(path, shape, page=page, limit=PAGE, **query)) not in (
            [],
            before,
        ):
            yield from items
            page, before = page + 1, items

    def write(self, verb: str, path: str, shape: type[T], body: object = None) -> T:
        return self._shaped(self._send(verb, path, {}, body), shape, path)

    def _shaped(self, data: object, shape: type[T], path: str) -> T:
        return shaped(data, shape, f"{self.host}'s answer for {path}")

    def _send(self, verb: str, path: str, query: dict[str, Any], body: object = None) -> object:
        answer = self._exchange(verb, self._api + path, query, body)
        if answer.is_redirect:
            moved = urljoin(answer.url, answer.headers["Location"])
            # A renamed repository. Anywhere else, the token stays at home.
            if moved.startswith(f"{self._api}/repos/") and ".." not in urlsplit(moved).path:
                answer = self._exchange(verb, moved, {}, body)
        try:
            data = read_json(answer.content)
        except (ValueError, RecursionError):
            data = None
        if answer.status_code < 300:
            return data
        if answer.status_code == 429:
            wait = answer.headers.get("Retry-After", "")
            raise RateLimited(min(int(wait), 3600) + 1 if wait.isdecimal() else 60, self.host)
        message = str(data.get("message", "")) if isinstance(data, dict) else ""
        message = message.replace(self.token or "\0", "(the token)")[:200]
        if answer.is_redirect:
            message = "it redirects, so set FORGEJO_URL to the site's own address"
        reason = f"{self.host} answered {answer.status_code} to {verb} {path}: {message}"
        raise ForgeError(reason, answer.status_code)

    def _exchange(
        self, verb: str, address: str, query: dict[str, Any], body: Any
    ) -> requests.Response:
        session: requests.Session = vars(self._mine).setdefault("session", requests.Session())
        try:
            return session.request(
                verb,
                address,
                params=query,
                json=body,
                auth=self._sign,  # Given as a header, a ~/.netrc would replace it.
                headers={"Accept": "application/json", "User-Agent": "darknet-triage"},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise ForgeError(f"no answer from {self.site} ({type(error).__name__})") from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"token {self.token}"
        return request


def configured_client(must_write: bool = False) -> Client | None:
    site, token = address_setting("FORGEJO_URL"), token_setting("FORGEJO_TOKEN")
    if site and must_write and not token:
        raise TriageError("posting needs FORGEJO_TOKEN, the token of the bot's account")
    return Client(site, token) if site else None
