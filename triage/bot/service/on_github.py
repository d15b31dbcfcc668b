"""The server as a GitHub App: installations, redeliveries, and the pace of writes."""

import itertools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from sqlalchemy import Engine

from triage.bot.service.logs import log_failure
from triage.errors import TriageError
from triage.forges.events import ACTIONS, Installation
from triage.forges.failures import NotInstalled, RateLimited
from triage.forges.github.app import App
from triage.forges.github.credentials import AppCredentials
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import RepositoryName, User
from triage.forges.protocol import Repository
from triage.store import threads, work
from triage.store.pacing import reserve_write

_DELIVERIES_READ = 3000  # The newest. Older failures are left to the sweep of issues.
_REDELIVERIES = 5  # For one delivery, so that one we must refuse does not come back for ever.
_WRITE_LIMITS = "75,480"  # GitHub allows 80 a minute and 500 an hour.


class _Attempt(Struct):
    id: int
    guid: str
    event: str
    action: str | None = None
    status_code: int | None = None


class GitHubSite:
    """A `sites.Site`."""

    host, is_reliable = "", True

    def __init__(self, credentials: AppCredentials) -> None:
        self.app, self.id, self.secret = (
            App(credentials),
            credentials.id,
            credentials.webhook_secret,
        )
        limits = os.environ.get("TRIAGE_WRITE_LIMITS", "").strip() or _WRITE_LIMITS
        if not (given := re.fullmatch(r"([1-9]\d{0,8}), ?([1-9]\d{0,8})", limits)):
            raise TriageError(f"TRIAGE_WRITE_LIMITS must be two numbers, such as {_WRITE_LIMITS}")
        self._limits = {60: int(given[1]), 3600: int(given[2])}

    def open(
        self, engine: Engine, watched: threads.Watched, before_write: Callable[[], None]
    ) -> Repository:
        installation = watched.installation or self._look_up(engine, watched)

        def pace() -> None:
            before_write()
            if wait := reserve_write(engine, installation, self._limits):
                raise RateLimited(wait + 1, "GitHub")

        return GitHubRepository(
            self.app.installation(installation), watched.name, self.app.login, pace
        )

    def has_left(self, engine: Engine, watched: threads.Watched) -> bool:
        try:
            self._look_up(engine, watched)  # It may have been installed anew.
        except NotInstalled:
            return True
        return False

    def may_be_us(self, user: User) -> bool:
        return user.is_bot

    def refresh(self, engine: Engine) -> None:
        log_failure(partial(_ask_for_redeliveries, engine, self.app), part="deliveries")
        _refresh_repositories(engine, self.app)

    def _look_up(self, engine: Engine, watched: threads.Watched) -> int:
        installation = self.app.installation_on(watched.name)
        with engine.begin() as connection:
            threads.watch(connection, watched.name, watched.github_id, self.id, installation)
        return installation


def _ask_for_redeliveries(engine: Engine, app: App) -> None:
    attempts: dict[str, list[_Attempt]] = {}
    for attempt in itertools.islice(app.pages("/app/hook/deliveries", _Attempt), _DELIVERIES_READ):
        if attempt.action in ACTIONS.get(attempt.event, ()):
            attempts.setdefault(attempt.guid, []).append(attempt)
    failed = [
        guid
        for guid, tried in attempts.items()
        if len(tried) <= _REDELIVERIES and not any(200 <= (a.status_code or 0) < 300 for a in tried)
    ]
    stored = work.received(engine, failed)  # Its answer was lost, not the delivery.
    for guid in reversed([guid for guid in failed if guid not in stored]):
        path = f"/app/hook/deliveries/{attempts[guid][0].id}/attempts"
        log_failure(partial(app.write, "POST", path, object), delivery=guid)


def _refresh_repositories(engine: Engine, app: App) -> None:
    with engine.connect() as connection:
        installations = {known.installation for known in threads.watched(connection, app=app.id)}
    listed = (found.id for found in app.pages("/app/installations", Installation))
    log_failure(partial(installations.update, listed), part="installations")
    for number in filter(None, installations):
        log_failure(partial(_refresh_installation, engine, app, number), installation=str(number))


def _refresh_installation(engine: Engine, app: App, number: int) -> None:
    """A list that could not be read proves nothing, so it raises before anything is dropped."""
    with engine.connect() as connection:
        known = threads.watched(connection, app=app.id, installation=number)
    unseen, api = {watched.name: watched for watched in known}, app.installation(number)
    with suppress(NotInstalled):
        for found in api.pages("/installation/repositories", RepositoryName, "repositories"):
            name = found.full_name.lower()
            with engine.begin() as connection:
                threads.watch(connection, name, found.id, app.id, number)
            unseen.pop(name, None)
    for watched in unseen.values():
        log_failure(partial(_confirm, engine, app, watched), repository=watched.name)


def _confirm(engine: Engine, app: App, known: threads.Watched) -> None:
    """A repository is missing from the lists. Its text goes only if GitHub says so by name."""
    try:
        installation = app.installation_on(known.name)
    except NotInstalled:
        with engine.begin() as connection:
            threads.unwatch(connection, known.name)
        return
    current = GitHubRepository(app.installation(installation), known.name).current_name()
    if current and current != known.name:
        threads.rename_repository(engine, known.name, current)
