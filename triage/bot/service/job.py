"""One piece of the server's work: bring an issue, and our record of it, up to date."""

from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Engine

from triage.bot.archive.records import save_visit, stored_parse
from triage.bot.policy.occasion import Occasion
from triage.bot.policy.replying import Visit
from triage.bot.service.logs import log
from triage.bot.service.sites import Site
from triage.engine.rules.rule_set import RuleSet
from triage.forges.failures import ForgeError, NotInstalled
from triage.forges.posts import Issue
from triage.forges.protocol import Repository
from triage.model.places import key_of
from triage.second_reader.choosing import second_reader
from triage.store import threads, work
from triage.store.issues import similar_issues

_LASTING = 3  # Attempts, after which a 404 is believed.


class LeaseLost(Exception):
    """Another worker has the issue now, or the repository has left."""


@dataclass(frozen=True, slots=True)
class Done:
    what: str  # In a few words.
    missed_an_upload: bool = False


def do_job(engine: Engine, site: Site, rules: RuleSet, job: work.Job) -> Done:
    name, number = job.repository, job.number
    with engine.connect() as connection:
        watched = next(iter(threads.watched(connection, name=name)), None)
        memory = threads.recall(connection, name, number)
    if number == work.WHOLE_REPOSITORY or watched is None:
        threads.forget_repository(engine, name)
        return Done("forgot the repository")
    if memory.gone:
        threads.forget_issue(engine, name, number)
        return Done("forgot the issue")

    def hold_lease() -> None:
        if not work.renew(engine, job):
            raise LeaseLost

    try:
        repository = site.open(engine, watched, hold_lease)
        _adopt_former_names(engine, site, watched)
        issue = _read_issue(repository, number, not site.is_reliable and job.attempts >= _LASTING)
        if issue is None or issue.number != number or issue.home not in (repository.name, None):
            return _moved_or_gone(engine, repository, name, number)
        if issue.pull_request is not None:
            return Done("silent: it is a pull request")
        return _visit(engine, repository, rules, issue, watched, memory)
    except NotInstalled:
        if not site.has_left(engine, watched):
            raise
        with engine.begin() as connection:
            threads.unwatch(connection, name)
        return Done("the App is no longer installed")


def _visit(
    engine: Engine,
    repository: Repository,
    rules: RuleSet,
    issue: Issue,
    watched: threads.Watched,
    memory: threads.Memory,
) -> Done:
    name, number = watched.name, issue.number
    occasion = Occasion(
        memory.new,
        memory.answered,
        memory.posted,
        similar=partial(similar_issues, engine, name, number),
        second_reader=second_reader(engine),
        stored=partial(stored_parse, engine, name, number),
    )
    visit = Visit(repository, issue, rules, occasion).answer()
    for notice in visit.notices:
        log("notice", repository=name, number=number, notice=notice)
    if (problems := "; ".join(visit.settings.problems)[:1000] or None) != watched.notice:
        threads.set_notice(engine, name, problems)
    with engine.begin() as connection:
        for slot, ours in visit.writer.comments.items():
            newest = max(ours.id, visit.thread.newest)
            threads.mark_answered(connection, name, number, slot, ours.id, newest)
    save_visit(engine, visit)
    with engine.connect() as connection:
        left = not threads.watched(connection, name=name)
    if left:  # Uninstalled while we worked: its text may have been deleted before we saved ours.
        threads.forget_issue(engine, name, number)
    return Done(visit.done, bool(visit.drafter.parsed.missed))


def _read_issue(repository: Repository, number: int, believe_404: bool) -> Issue | None:
    try:
        return repository.issue(number)
    except ForgeError as error:
        # A 404 is also what a brand-new issue or a passing fault can give, so it is tried again.
        if error.status == 410 or (
            error.status == 404 and believe_404 and repository.current_name()
        ):
            return None
        raise


def _moved_or_gone(engine: Engine, repository: Repository, name: str, number: int) -> Done:
    if (current := repository.current_name()) and current != repository.name:
        threads.rename_repository(engine, name, key_of(repository.host, current))
        return Done(f"the repository is now {current}")
    threads.forget_issue(engine, name, number)
    return Done("forgot the issue")


def _adopt_former_names(engine: Engine, site: Site, watched: threads.Watched) -> None:
    if watched.github_id is None:
        return
    with engine.connect() as connection:
        namesakes = threads.watched(connection, github_id=watched.github_id)
    for former in namesakes:
        if former.name != watched.name and former.name == key_of(site.host, former.plain_name):
            as_now = replace(former, installation=watched.installation)
            if site.open(engine, as_now, lambda: None).current_name() == watched.plain_name:
                threads.rename_repository(engine, former.name, watched.name)
