"""On SQLite, deliveries that arrive during one commit share the next."""

import json
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event

from tests.bot.doubles.posts import VAGUE
from tests.bot.doubles.servers import wait_for
from triage.bot.service.inbox import Inbox
from triage.store.location import DatabaseError


def take_during_a_slow_commit(github, bot, second_commit):
    """Deliveries for issues 1 to 5 and a repeat. Returns their futures and the count of commits."""
    for _ in range(5):
        github.open_issue(VAGUE)
    first, *others = github.take_events()
    inbox, commits = Inbox(bot.engine), []

    @event.listens_for(bot.engine, "commit")
    def slowly(_):
        commits.append(True)
        if len(commits) == 1:
            wait_for(lambda: len(inbox._waiting) == 5, "the other deliveries")
        else:
            second_commit()

    def take(sent):
        return inbox.take(bot.site, sent.guid, sent.kind, json.dumps(sent.payload).encode())

    with ThreadPoolExecutor(6) as senders:
        taken = [senders.submit(take, first)]
        wait_for(lambda: commits, "the first commit")
        taken += [senders.submit(take, sent) for sent in (*others, first)]
    return taken, len(commits)


def test_each_gets_its_own_receipt(github, bot):
    taken, commits = take_during_a_slow_commit(github, bot, lambda: None)
    assert [each.result() for each in taken] == ["queued"] * 5 + ["repeated"]
    assert (commits, sorted(bot.queue())) == (2, [1, 2, 3, 4, 5])


def test_none_is_acknowledged_if_the_commit_fails(github, bot):
    def fail():
        raise DatabaseError("the disk is full")

    taken, _ = take_during_a_slow_commit(github, bot, fail)
    assert [type(each.exception()) for each in taken[1:]] == [DatabaseError] * 5
    bot.engine.dispose()
    assert bot.queue() == [1]
