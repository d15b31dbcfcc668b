"""The server on Forgejo or Gitea, which repeat no delivery and may not tell of a deletion."""

import os
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Engine

from triage.bot.service.logs import log_failure
from triage.forges.forgejo.client import Client
from triage.forges.forgejo.tracker import ForgejoRepository
from triage.forges.posts import RepositoryName, User
from triage.forges.protocol import Repository
from triage.model.places import key_of
from triage.store import threads, work

_CENSUS_SECONDS = 86400


class ForgejoSite:
    """A `sites.Site`."""

    is_reliable = False

    def __init__(self, client: Client) -> None:
        self.client, self.host, self.id = client, client.host, client.host
        self.secret = os.environ.get("TRIAGE_WEBHOOK_SECRET", "")
        self._login: str | None = None
        self._counted_at: dict[str, float] = {}

    def open(
        self, engine: Engine, watched: threads.Watched, before_write: Callable[[], None]
    ) -> Repository:
        return ForgejoRepository(self.client, watched.plain_name, before_write)

    def has_left(self, engine: Engine, watched: threads.Watched) -> bool:
        if self._current_name(watched):
            return False
        self.client.get("/user", User)  # A proxy in front of a dead site says 404 to everything.
        return True

    def may_be_us(self, user: User) -> bool:
        return user.login == self._login

    def refresh(self, engine: Engine) -> None:
        self._login = self.client.login
        with engine.connect() as connection:
            repositories = threads.watched(connection, app=self.id)
        for watched in repositories:
            log_failure(partial(self._refresh_one, engine, watched), repository=watched.name)

    def _refresh_one(self, engine: Engine, watched: threads.Watched) -> None:
        name = self._current_name(watched)
        if name is None and self.has_left(engine, watched):
            with engine.begin() as connection:
                threads.unwatch(connection, watched.name)
        elif name and name != watched.plain_name:
            threads.rename_repository(engine, watched.name, key_of(self.host, name))
        elif time.time() - self._counted_at.get(watched.name, 0) > _CENSUS_SECONDS:
            self._look_for_deletions(engine, watched)
            self._counted_at[watched.name] = time.time()

    def _current_name(self, watched: threads.Watched) -> str | None:
        by_id = watched.github_id is not None
        path = f"/repositories/{watched.github_id}" if by_id else f"/repos/{watched.plain_name}"
        found = self.client.find(path, RepositoryName)
        return found.full_name.lower() if found else None

    def _look_for_deletions(self, engine: Engine, watched: threads.Watched) -> None:
        """A visit to a stored issue that is no longer listed erases it, if it stays absent."""
        if stored := threads.stored_versions(engine, watched.name):
            repository = ForgejoRepository(self.client, watched.plain_name)
            listed = repository.issues_changed(datetime.fromtimestamp(1, UTC))
            with engine.begin() as connection:
                for number in stored.keys() - {issue.number for issue in listed}:
                    work.want(connection, watched.name, number)
