"""Finds what no webhook told us: failed deliveries, unseen changes, uninstalls and reactions."""

import itertools
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from msgspec import Struct
from sqlalchemy import Engine, select

from triage.bot.service.logs import explain, log
from triage.forges.github.app import App, NotInstalled
from triage.forges.github.events import ACTIONS, Installation
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import RepositoryName
from triage.forges.protocol import ForgeError, RateLimited
from triage.store import threads, work
from triage.store.feedback import replace_reactions
from triage.store.issues import find_issue
from triage.store.work_tables import now

_DELIVERIES_READ = 3000  # The newest. Older failures are left to the sweep of issues.
_REDELIVERIES = 5  # For one delivery, so that one we must refuse does not come back for ever.
_OVERLAP_SECONDS = 120  # GitHub's clock is not ours, and its lists can lag.
_REACTIONS_READ = 50  # Comments in one repository.


class _Attempt(Struct):
    id: int
    guid: str
    event: str
    action: str | None = None
    status_code: int | None = None


def catch_up(engine: Engine, app: App) -> None:
    """Every part is safe to repeat, and to run on several servers at once."""
    _try(partial(_ask_for_redeliveries, engine, app), part="deliveries")
    _refresh_repositories(engine, app)
    with engine.connect() as connection:
        repositories = threads.watched(connection, app=app.id)
    for watched in repositories:
        if watched.installation is not None:
            repository = GitHubRepository(app.installation(watched.installation), watched.name)
            _try(partial(_sweep_issues, engine, repository, watched), repository=watched.name)
            _try(partial(_read_reactions, engine, repository), repository=watched.name)
    work.prune_deliveries(engine)


def _try(step: Callable[[], object], **about: str) -> None:
    try:
        step()
    except (ForgeError, RateLimited, NotInstalled) as error:
        log("catch-up incomplete", logging.WARNING, **about, error=explain(error))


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
        _try(partial(app.write, "POST", path, object), delivery=guid)


def _refresh_repositories(engine: Engine, app: App) -> None:
    with engine.connect() as connection:
        installations = {known.installation for known in threads.watched(connection, app=app.id)}
    listed = (found.id for found in app.pages("/app/installations", Installation))
    _try(partial(installations.update, listed), part="installations")
    for number in filter(None, installations):
        _try(partial(_refresh_installation, engine, app, number), installation=str(number))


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
        _try(partial(_confirm, engine, app, watched), repository=watched.name)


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


def _sweep_issues(engine: Engine, repository: GitHubRepository, watched: threads.Watched) -> None:
    with engine.connect() as connection:
        began = connection.execute(select(now(connection))).scalar_one()
    since = datetime.fromtimestamp(watched.swept_at - _OVERLAP_SECONDS, UTC)
    changed = repository.issues_changed(since)
    stored = threads.stored_versions(engine, watched.name) if changed else {}
    watched_since = datetime.fromtimestamp(watched.watched_since, UTC)
    for issue in changed:
        is_new, version = issue.created_at > watched_since, issue.updated_at
        with engine.begin() as connection:
            unheard_of = is_new and threads.mark_opened(connection, watched.name, issue.number)
            if unheard_of or (version > watched_since and version != stored.get(issue.number)):
                work.want(connection, watched.name, issue.number)
    with engine.begin() as connection:
        threads.mark_swept(connection, watched.name, began)


def _read_reactions(engine: Engine, repository: GitHubRepository) -> None:
    """GitHub sends no event for a reaction."""
    for number, comment in threads.recent_answers(engine, repository.name, _REACTIONS_READ):
        issue = find_issue(engine, repository.name, number)
        if issue is not None and (thumbs := repository.thumbs(comment)) is not None:
            replace_reactions(engine, issue, thumbs)
