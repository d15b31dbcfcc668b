"""Imports a repository's past issues. It only reads."""

from sqlalchemy import Engine

from triage.bot.archive.records import save_thread
from triage.bot.conversation.thread import REPORTER, Thread
from triage.bot.policy.diagnosing import read_posts
from triage.bot.policy.settings import Options
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.forges.posts import Issue
from triage.forges.protocol import ForgeError, Repository
from triage.rendering.markdown import render_comment


def with_comments(repository: Repository, issue: Issue) -> Thread:
    """Whoever runs the import, an answer in the thread is a bot's."""
    try:
        return Thread(issue, [] if issue.comments == 0 else repository.comments(issue.number), None)
    except ForgeError as error:
        if error.status in (404, 410):  # Deleted or moved since it was listed.
            return Thread(issue, [], None)
        raise


def import_thread(
    engine: Engine,
    name: str,
    thread: Thread,
    rules: RuleSet,
    options: Options,
    second_reader: Reader,
    attachments: bool,
) -> None:
    reading = read_posts(
        thread.sources(thread.reporters_posts()), rules, options, second_reader, attachments
    )
    reply = render_comment(reading.assessment)
    save_thread(engine, name, thread, reading, reply, thread.answers().get(REPORTER))
