"""Finds what no webhook told us: failed deliveries, unseen changes, uninstalls and reactions."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Engine, select

from triage.bot.conversation.hidden_state import REPORTERS_SLOTS
from triage.bot.service.logs import log_failure
from triage.bot.service.sites import Site
from triage.forges.protocol import Repository
from triage.store import threads, work
from triage.store.feedback import replace_reactions
from triage.store.issues import find_issue
from triage.store.work_tables import now

_OVERLAP_SECONDS = 120  # A forge's clock is not ours, and its lists can lag.
_REACTIONS_READ = 50  # Threads in one repository.
Step = Callable[[Engine, Site, Repository, threads.Watched], None]


def catch_up(engine: Engine, site: Site) -> None:
    """Every part is safe to repeat, and to run on several servers at once."""
    log_failure(partial(site.refresh, engine), part="repositories")
    sweep(engine, site)
    _in_each_repository(engine, site, _read_reactions)
    work.prune_deliveries(engine)


def sweep(engine: Engine, site: Site) -> None:
    _in_each_repository(engine, site, _sweep_issues)


def _in_each_repository(engine: Engine, site: Site, step: Step) -> None:
    def take(watched: threads.Watched) -> None:
        step(engine, site, site.open(engine, watched, lambda: None), watched)

    with engine.connect() as connection:
        repositories = threads.watched(connection, app=site.id)
    for watched in repositories:
        log_failure(partial(take, watched), repository=watched.name)


def _sweep_issues(
    engine: Engine, site: Site, repository: Repository, watched: threads.Watched
) -> None:
    with engine.connect() as connection:
        began = connection.execute(select(now(connection))).scalar_one()
    since = datetime.fromtimestamp(watched.swept_at - _OVERLAP_SECONDS, UTC)
    if not (changed := repository.issues_changed(since)):
        return  # The same question next time can be answered "not modified".
    stored = threads.stored_versions(engine, watched.name)
    # A forge's times are whole seconds, so two changes can share one.
    watched_since = int(watched.watched_since) - (not site.is_reliable)
    for issue in changed:
        is_new, version = issue.created_at.timestamp() > watched_since, issue.updated_at
        in_doubt = not site.is_reliable and version.timestamp() >= watched.swept_at - 2
        unseen = in_doubt or version != stored.get(issue.number)
        with engine.begin() as connection:
            unheard_of = is_new and threads.mark_opened(connection, watched.name, issue.number)
            if unheard_of or (unseen and version.timestamp() > watched_since):
                work.want(connection, watched.name, issue.number)
    with engine.begin() as connection:
        threads.mark_swept(connection, watched.name, began)


def _read_reactions(
    engine: Engine, site: Site, repository: Repository, watched: threads.Watched
) -> None:
    """No forge sends an event for a reaction."""
    recent = threads.recent_answers(engine, watched.name, REPORTERS_SLOTS, _REACTIONS_READ)
    for number, comments in recent.items():
        issue = find_issue(engine, watched.name, number)
        found = [given for given in map(repository.thumbs, comments) if given is not None]
        if issue is not None and found:
            replace_reactions(engine, issue, (each for given in found for each in given))
