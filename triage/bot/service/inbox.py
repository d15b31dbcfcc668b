"""Takes a delivery in: one transaction stores it and marks what it is about as wanted."""

import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import Connection, Engine

from triage.bot.conversation.hidden_state import state_in
from triage.bot.service.sites import Site
from triage.errors import InputError
from triage.forges.events import ACTIONS, Event, read_event
from triage.forges.posts import User
from triage.model.places import key_of
from triage.store import threads
from triage.store.work import add_delivery, want

Receipt = Literal["queued", "repeated", "ignored"]


@dataclass(frozen=True, slots=True)
class _Delivery:
    site: Site
    id: str
    kind: str
    event: Event
    receipt: Future[Receipt] = field(default_factory=Future)


class Inbox:
    """Threads may share it, `at_once` of them to good effect."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._one_writer = engine.dialect.name == "sqlite"
        self.at_once = 32 if self._one_writer else 5
        self._waiting: deque[_Delivery] = deque()
        self._storing = threading.Lock()

    def take(self, site: Site, delivery_id: str, kind: str, payload: bytes) -> Receipt:
        """Raises InputError for a payload that lacks what its kind of event must have."""
        if (event := _event_of_interest(kind, payload)) is None:
            return "ignored"
        delivery = _Delivery(site, delivery_id, kind, event)
        if not self._one_writer:
            self._store([delivery])
            return delivery.receipt.result()
        # SQLite waits for the disk at each commit, so all that came during one share the next.
        self._waiting.append(delivery)
        with self._storing:
            if not delivery.receipt.done():
                self._store([self._waiting.popleft() for _ in range(len(self._waiting))])
        return delivery.receipt.result()

    def _store(self, deliveries: list[_Delivery]) -> None:
        try:
            with self._engine.begin() as connection:
                receipts = [self._add(connection, delivery) for delivery in deliveries]
        except Exception as error:
            for delivery in deliveries:
                delivery.receipt.set_exception(error)
        else:
            for delivery, receipt in zip(deliveries, receipts, strict=True):
                delivery.receipt.set_result(receipt)

    def _add(self, connection: Connection, delivery: _Delivery) -> Receipt:
        site, kind, event = delivery.site, delivery.kind, delivery.event
        about = event.about and (key_of(site.host, event.about[0]), event.about[1])
        if not add_delivery(connection, delivery.id, kind, event.action or "", about):
            return "repeated"
        if not kind.startswith("installation"):
            _issue_changed(connection, site, kind, event)
        elif not site.host:
            _installation_changed(connection, site.id, event)
        return "queued"


def _event_of_interest(kind: str, payload: bytes) -> Event | None:
    if kind not in ACTIONS:
        return None
    event = read_event(payload)
    if event.action is None:
        raise InputError("the event has no action")
    if event.action not in ACTIONS[kind]:
        return None
    about_installation = kind.startswith("installation")
    if (event.installation if about_installation else event.about) is None:
        raise InputError(f"the event names no {'installation' if about_installation else 'issue'}")
    if event.is_bot_chatter or (event.issue and event.issue.pull_request is not None):
        return None
    return event


def _issue_changed(connection: Connection, site: Site, kind: str, event: Event) -> None:
    assert event.about and event.repository
    name, number = key_of(site.host, event.about[0]), event.about[1]
    installation = event.installation.id if event.installation else None
    threads.watch(connection, name, event.repository.id, site.id, installation)
    if kind == "issues" and event.action == "opened":
        threads.mark_opened(connection, name, number)
    elif kind == "issues" and event.action in ("deleted", "transferred"):
        threads.mark_gone(connection, name, number)
    elif (
        event.action == "deleted"
        and (comment := event.comment)
        and site.may_be_us(comment.user or User())
    ):
        # We may have crashed between posting it and noting that we had.
        state = state_in(comment.body)
        if state is not None:
            threads.mark_answered(connection, name, number, state.guest, comment.id, comment.id)
    want(connection, name, number)


def _installation_changed(connection: Connection, app: str, event: Event) -> None:
    assert event.installation
    installation = event.installation.id
    if event.action == "deleted":
        leaving = {known.name for known in threads.watched(connection, installation=installation)}
        listed = event.repositories
    else:
        leaving, listed = set(), event.repositories_removed
        for added in event.repositories or event.repositories_added or []:
            threads.watch(connection, added.full_name.lower(), added.id, app, installation)
    for name in sorted(leaving | {gone.full_name.lower() for gone in listed or []}):
        # The news of an uninstall can arrive after that of the next install.
        current = threads.watched(connection, name=name)
        if not current or current[0].installation in (installation, None):
            threads.unwatch(connection, name)
