"""One piece of the server's work: bring an issue, and our record of it, up to date."""

from functools import partial

from sqlalchemy import Engine

from triage.bot.archive.records import save_outcome
from triage.bot.policy.replying import Occasion, Outcome, Visit
from triage.bot.policy.rulings import causes_by_name
from triage.bot.service.logs import log
from triage.engine.rules.rule_set import RuleSet
from triage.forges.github.app import App, NotInstalled
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import Issue
from triage.forges.protocol import ForgeError
from triage.second_reader.choosing import second_reader
from triage.store import threads, work
from triage.store.issues import similar_issues


class LeaseLost(Exception):
    """Another worker has the issue now, or the repository has left."""


def do_job(engine: Engine, app: App, rules: RuleSet, job: work.Job) -> str:
    """Returns what was done, in a few words."""
    name, number = job.repository, job.number
    with engine.connect() as connection:
        watched = next(iter(threads.watched(connection, name=name)), None)
        memory = threads.recall(connection, name, number)
    if number == work.WHOLE_REPOSITORY or watched is None:
        threads.forget_repository(engine, name)
        return "forgot the repository"
    if memory.gone:
        threads.forget_issue(engine, name, number)
        return "forgot the issue"

    def hold_lease() -> None:
        if not work.renew(engine, job):
            raise LeaseLost

    try:
        api = app.installation(watched.installation or _look_up_installation(engine, app, watched))
        repository = GitHubRepository(api, name, app.login, hold_lease)
        _adopt_former_names(engine, repository, watched)
        return _visit(engine, repository, rules, number, memory)
    except NotInstalled:
        try:
            _look_up_installation(engine, app, watched)
        except NotInstalled:
            with engine.begin() as connection:
                threads.unwatch(connection, name)
            return "the App is no longer installed"
        raise  # It was installed anew; the next attempt uses that installation.


def _visit(
    engine: Engine,
    repository: GitHubRepository,
    rules: RuleSet,
    number: int,
    memory: threads.Memory,
) -> str:
    name = repository.name
    issue = _read_issue(repository, number)
    if issue is None or not _is_at(issue, name, number):
        if (current := repository.current_name()) and current != name:
            threads.rename_repository(engine, name, current)
            return f"the repository is now {current}"
        threads.forget_issue(engine, name, number)
        return "forgot the issue"
    if issue.pull_request is not None:
        return "silent: it is a pull request"

    similar = partial(similar_issues, engine, name, number)
    occasion = Occasion(
        memory.new,
        memory.answered,
        memory.posted,
        similar=similar,
        second_reader=second_reader(engine),
    )
    visit = Visit(repository, issue, rules, occasion)
    outcome = visit.answer()
    for notice in outcome.notices:
        log("notice", repository=name, number=number, notice=notice)
    _remember(engine, name, outcome)
    save_outcome(engine, repository, outcome, causes_by_name(visit.rules))
    with engine.connect() as connection:
        left = not threads.watched(connection, name=name)
    if left:  # Uninstalled while we worked: its text may have been deleted before we saved ours.
        threads.forget_issue(engine, name, number)
    return outcome.done


def _read_issue(repository: GitHubRepository, number: int) -> Issue | None:
    try:
        return repository.issue(number)
    except ForgeError as error:
        # A 404 is also what a brand-new issue or a passing fault can give, so it is tried again.
        if error.status == 410:
            return None
        raise


def _is_at(issue: Issue, name: str, number: int) -> bool:
    """False when GitHub redirected us: the issue was transferred, or the repository renamed."""
    return issue.number == number and issue.home in (name, None)


def _remember(engine: Engine, name: str, outcome: Outcome) -> None:
    thread = outcome.thread
    with engine.begin() as connection:
        for guest, ours in outcome.comments.items():
            newest = max(comment.id for comment in (ours, *thread.comments))
            threads.mark_answered(connection, name, thread.issue.number, guest, ours.id, newest)


def _look_up_installation(engine: Engine, app: App, watched: threads.Watched) -> int:
    installation = app.installation_on(watched.name)
    with engine.begin() as connection:
        threads.watch(connection, watched.name, watched.github_id, app.id, installation)
    return installation


def _adopt_former_names(
    engine: Engine, repository: GitHubRepository, watched: threads.Watched
) -> None:
    if watched.github_id is None:
        return
    with engine.connect() as connection:
        namesakes = threads.watched(connection, github_id=watched.github_id)
    for former in (other.name for other in namesakes if other.name != watched.name):
        if GitHubRepository(repository.api, former).current_name() == watched.name:
            threads.rename_repository(engine, former, watched.name)
