"""Nothing is lost or doubled when GitHub, or a worker, fails at the worst moment."""

import subprocess
import sys
import time

import pytest

from tests.bot.doubles.fake import HANG_UP
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.routes import refusal
from tests.bot.doubles.servers import wait_for
from triage.bot.service.worker import work_once
from triage.forges.github import api
from triage.store import work

BAD_GATEWAY = refusal(502, "Bad Gateway")


def retry(bot):
    bot.hear()
    bot.work()
    assert len(work.failed_work(bot.engine)) == 1
    bot.skip_waits()
    bot.settle()


@pytest.mark.parametrize("fault", [BAD_GATEWAY, HANG_UP], ids=["502", "no answer"])
@pytest.mark.parametrize("landed", [True, False])
def test_after_a_doubtful_post_we_look_before_posting_again(github, bot, fault, landed):
    number = github.open_issue(missing_file())
    github.fail_once("POST", "/comments", fault, landed)
    retry(bot)
    posts = [call for call in github.writes if call.path.endswith("/comments")]
    assert len(posts) == (1 if landed else 2)
    assert "data/train.txt" in github.answer(number)


def test_a_comment_removed_before_we_knew_it_had_landed_stays_removed(github, bot):
    number = github.open_issue(missing_file())
    github.fail_once("POST", "/comments", BAD_GATEWAY, landed=True)
    bot.hear()
    work_once(bot.engine, [bot.site])
    github.delete_comment(github.answers(number)[0]["id"])
    bot.hear()
    bot.skip_waits()
    bot.settle()
    assert github.answers(number) == []


def test_a_label_from_a_failed_attempt_is_still_ours_to_remove(github, bot):
    number = github.open_issue(VAGUE)
    github.fail_once("POST", "/comments", BAD_GATEWAY)
    bot.hear()
    work_once(bot.engine, [bot.site])
    github.comment(number, missing_file())
    bot.hear()
    bot.skip_waits()
    bot.settle()
    assert github.labels(number) == ["area: data"]


def test_a_refused_label_does_not_cost_the_comment(github, bot):
    number = github.open_issue(missing_file())
    github.fail_once("POST", "/labels", refusal(422, "Validation Failed"))
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_a_revoked_token_is_replaced(github, bot):
    number = github.open_issue(VAGUE)
    bot.settle()
    github.tokens.clear()
    github.comment(number, missing_file())
    bot.settle()
    assert "data/train.txt" in github.answer(number)


@pytest.mark.parametrize(("lifetime", "reused"), [(3600, True), (60, False)])
def test_a_token_is_reused_until_it_nears_its_end(github, bot, lifetime, reused):
    github.token_seconds = lifetime
    github.open_issue(VAGUE)
    bot.settle()
    assert (sum(call.path.endswith("/access_tokens") for call in github.calls) == 1) == reused


@pytest.mark.parametrize(
    ("limit", "seconds"),
    [
        (lambda: refusal(429, "Slow down", retry_after="900"), 900),
        (lambda: refusal(403, "You have exceeded a secondary rate limit"), 60),
        (
            lambda: refusal(
                403,
                "API rate limit exceeded",
                x_ratelimit_remaining="0",
                x_ratelimit_reset=str(int(time.time()) + 1800),
            ),
            1800,
        ),
    ],
)
def test_a_rate_limit_pauses_the_whole_installation(github, bot, limit, seconds, monkeypatch):
    numbers = [github.open_issue(VAGUE) for _ in range(3)]
    began = time.time()
    github.fail_once("POST", "/comments", limit())
    bot.settle()
    assert github.calls[-1].path.endswith(f"/{numbers[0]}/comments")
    assert work.claim(bot.engine, [""]) is None  # Nor would another server get any of it.
    [(until,)] = bot.rows("SELECT until FROM pauses")
    assert began + seconds - 1 <= until <= time.time() + seconds + 1
    assert bot.rows("SELECT max(attempts) FROM work") == [(0,)]

    later = time.monotonic() + seconds + 2
    monkeypatch.setattr(api.time, "monotonic", lambda: later)
    bot.skip_waits()
    bot.settle()
    assert all(map(github.answer, numbers))


def test_work_that_keeps_failing_is_kept_and_can_be_retried(either_database, github, bot):
    number = github.open_issue(missing_file())
    denied = refusal(403, "Resource not accessible", x_accepted_github_permissions="issues=write")
    github.before = lambda call: denied if call.is_write else None
    bot.hear()
    for _ in range(work.MAX_ATTEMPTS + 2):
        bot.work()
        bot.skip_waits()
    [failed] = work.failed_work(bot.engine)
    assert (failed.number, failed.attempts, failed.retry_at) == (number, work.MAX_ATTEMPTS, None)
    assert "issues=write" in failed.error

    github.before = lambda call: None
    assert work.retry_work(bot.engine, failed.repository, number)
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_a_worker_that_lost_its_lease_writes_nothing(either_database, github, bot):
    github.open_issue(missing_file())
    bot.hear()

    def hand_over(call):
        if call.path.endswith("/comments"):
            bot.skip_waits()
            assert work.claim(bot.engine, [""])

    github.before = hand_over
    work_once(bot.engine, [bot.site])
    assert github.writes == []
    assert bot.queue() == [1]


def test_slow_work_keeps_its_lease(github, bot, monkeypatch):
    monkeypatch.setattr(work, "LEASE_SECONDS", 0.2)
    number = github.open_issue(missing_file())
    bot.hear()
    extended = []

    def stall(call):
        if not extended:
            lease = bot.rows("SELECT leased_until FROM work")
            later = lambda: bot.rows("SELECT leased_until FROM work") > lease  # noqa: E731
            extended.append(wait_for(later, "a renewal", seconds=10))

    github.before = stall
    bot.settle()
    assert extended == [True]
    assert github.answer(number)


def test_a_follow_up_in_mid_work_is_not_lost(either_database, github, bot):
    number = github.open_issue(VAGUE)

    def interject(call):
        if call.is_write and not github.issues[number].comments:
            github.comment(number, missing_file())
            bot.hear()

    github.before = interject
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_work_that_kills_its_worker_is_given_up_and_shown(either_database, github, bot):
    github.open_issue(VAGUE)
    bot.hear()
    for _ in range(work.MAX_ATTEMPTS):
        assert work.claim(bot.engine, [""])
        assert work.claim(bot.engine, [""]) is None
        bot.skip_waits()
    assert work.claim(bot.engine, [""]) is None
    assert [failed.retry_at for failed in work.failed_work(bot.engine)] == [None]
    assert work.waiting_work(bot.engine) == 0


def test_a_worker_that_is_stuck_in_a_pattern_is_ended():
    stuck = (
        "import re; from triage.bot.service.processes import time_limit\n"
        "with time_limit(0.1): re.match('(a+)+b', 'a' * 60)"
    )
    ended = subprocess.run([sys.executable, "-c", stuck], capture_output=True, timeout=300)
    assert (ended.returncode, ended.stderr) == (1, b"")
