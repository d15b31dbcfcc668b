"""Staying under GitHub's limits."""

import pytest
from sqlalchemy import update

from tests.bot.doubles.posts import missing_file
from triage.bot.service.catch_up import catch_up
from triage.bot.service.sites import configured_sites
from triage.store.work_tables import repositories, writes


@pytest.mark.parametrize("limits", ["5,100", "100,5"])
def test_a_backlog_waits_its_turn(github, bot, either_database, monkeypatch, limits):
    monkeypatch.setenv("TRIAGE_WRITE_LIMITS", limits)
    [bot.site] = configured_sites()
    numbers = [github.open_issue(missing_file()) for _ in range(4)]
    bot.settle()
    assert len(github.writes) == 5
    with bot.engine.begin() as connection:
        connection.execute(update(writes).values(at=writes.c.at - 3600))
    bot.skip_waits()
    bot.settle()
    assert [len(github.answers(number)) for number in numbers] == [1] * 4


def test_idle_polling_costs_none_of_the_rate_limit(github, bot):
    github.open_issue(missing_file())
    bot.settle()
    with bot.engine.begin() as connection:
        connection.execute(update(repositories).values(swept_at=repositories.c.swept_at + 600))
    catch_up(bot.engine, bot.site)
    github.calls.clear()
    catch_up(bot.engine, bot.site)
    assert {call.not_modified for call in github.calls} == {True}
