"""Imports a repository's past issues. It only reads."""

from sqlalchemy import Engine

from triage.bot.archive.records import record_of
from triage.bot.conversation.hidden_state import text_of
from triage.bot.conversation.thread import Thread, for_reporter
from triage.bot.policy.diagnosing import assess_posts, parse_posts
from triage.bot.policy.settings import Options
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.forges.failures import ForgeError
from triage.forges.posts import Issue
from triage.forges.protocol import Repository
from triage.intake.download import Access
from triage.rendering.markdown import render_comment
from triage.store.issues import save_issue


def with_comments(repository: Repository, issue: Issue) -> Thread:
    """Whoever runs the import, an answer in the thread is a bot's."""
    login = repository.login if repository.host else None  # There, no account is marked as one.
    try:
        comments = [] if issue.comments == 0 else repository.comments(issue.number)
        return Thread(issue, comments, login)
    except ForgeError as error:
        if error.status in (404, 410):  # Deleted or moved since it was listed.
            return Thread(issue, [], None)
        raise


def import_thread(
    engine: Engine,
    key: str,
    thread: Thread,
    rules: RuleSet,
    options: Options,
    second_reader: Reader,
    access: Access | None,
) -> None:
    posts, ours = thread.reporters_posts(), for_reporter(thread.answers())
    parsed = parse_posts(thread.sources(posts), access)
    assessment = assess_posts(parsed.report, posts, rules, options, second_reader)
    reply = text_of(ours[-1]) if ours else render_comment(assessment)
    save_issue(engine, record_of(key, thread, ours, assessment), parsed.excerpt, assessment, reply)
