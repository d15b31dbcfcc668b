"""500 issues through repeated and reordered deliveries, 502s, rate limits and `kill -9`."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.bot.doubles.fake import HANG_UP
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.routes import refusal
from tests.bot.doubles.servers import Server, wait_for
from tests.postgres import free_port
from triage.bot.conversation.hidden_state import state_in
from triage.bot.service.catch_up import catch_up
from triage.bot.service.sites import configured_sites
from triage.store.database import open_database
from triage.store.work import failed_work, waiting_work

ISSUES = 500
KILL_AT = 100  # Comments posted.


class Storm:
    """GitHub at its worst. Faults go by counts, so a slow machine meets the same ones."""

    def __init__(self, github):
        self.github, self.random = github, random.Random(4)
        self.seen, self.faults = Counter(), Counter()
        self.counting, self.killed = threading.Lock(), threading.Event()
        self.doomed = None
        github.before, github.after = self.refuse, self.spoil

    def count(self, what):
        with self.counting:
            self.seen[what] += 1
            return self.seen[what]

    def refuse(self, call):
        if not call.path.startswith("/repos/"):
            return None
        request = self.count("request")
        if request % 450 == 0:
            self.faults["rate limit"] += 1
            return refusal(429 if request % 900 else 403, "Slow down", retry_after="1")
        if request % 97 == 0:
            self.faults["outage"] += 1
            return refusal(503, "Unavailable")
        return None

    def spoil(self, call):
        if not call.is_write:
            return None
        if call.answer.status == 201 and self.is_time_to_kill(call):
            self.doomed.kill()  # The comment has landed, and its writer never learns it.
            self.killed.set()
            return HANG_UP
        if self.count("write") % 11 == 0:
            self.faults["502 after the write"] += 1
            return refusal(502, "Bad Gateway")
        return None

    def is_time_to_kill(self, call):
        late = self.count("comment") >= KILL_AT
        return late and call.host == self.github.host and self.count("kill") == 1

    def deliver_badly(self, ports):
        """Every event so far, shuffled, and a third of them twice."""
        events = self.github.take_events()
        events += self.random.sample(events, len(events) // 3)
        self.random.shuffle(events)
        targets = [self.random.choice(ports) for _ in events]
        with ThreadPoolExecutor(4) as senders:
            list(senders.map(self.github.deliver, events, targets))


def open_issues(github):
    """Each ends with a log that names its own number. In a fifth of them it comes later."""
    for number in range(1, ISSUES + 1):
        github.open_issue(missing_file(f"data/{number}.txt") if number % 5 else VAGUE)


def follow_up(github):
    for number in range(5, ISSUES + 1, 5):
        github.comment(number, missing_file(f"data/{number}.txt"))


def assert_each_has_exactly_its_comments(github, storm, engine):
    numbers = range(1, ISSUES + 1)

    def remaining():
        texts = {n: "".join(comment["body"] for comment in github.answers(n)) for n in numbers}
        return sum(f"data/{n}.txt" not in texts[n] for n in numbers), waiting_work(engine)

    # Only a standstill fails: however slow the machine, there must be progress now and then.
    while (left := remaining()) != (0, 0):
        wait_for(lambda left=left: remaining() != left, f"progress from {left}", every=0.5)

    posts = Counter(c.path for c in github.writes if c.answer and c.answer.status == 201)
    for number in numbers:
        slots = [state_in(comment["body"]).guest for comment in github.answers(number)]
        # A log that came before the first answer needs no follow-up.
        assert slots in ([[""]] if number % 5 else [[""], ["", "+1"]])
        assert posts[f"/repos/{github.name}/issues/{number}/comments"] == len(slots)  # Ever.
        assert not any("- [ ]" in comment["body"] for comment in github.answers(number)[:-1])
    assert posts.total() > ISSUES
    assert {tuple(github.labels(number)) for number in numbers} == {("area: data",)}
    assert failed_work(engine) == []
    assert len(storm.faults) == 3


def test_one_server_on_sqlite_is_killed_and_restarted(github, as_app, tmp_path):
    storm, github.hook_port = Storm(github), free_port()
    with ExitStack() as running:
        storm.doomed = running.enter_context(Server({}, tmp_path / "1", github.hook_port))
        open_issues(github)
        storm.deliver_badly([github.hook_port])
        wait_for(storm.killed.is_set, "the kill", seconds=1800)
        follow_up(github)
        storm.deliver_badly([github.hook_port])  # Nobody is listening.
        running.enter_context(Server({}, tmp_path / "2", github.hook_port))
        engine = open_database()
        running.callback(engine.dispose)
        assert_each_has_exactly_its_comments(github, storm, engine)


def test_two_servers_on_postgresql_and_one_never_comes_back(
    github, as_app, tmp_path, postgres_url, monkeypatch
):
    monkeypatch.setenv("TRIAGE_DB", postgres_url)
    storm = Storm(github)
    with ExitStack() as running:
        doomed = storm.doomed = running.enter_context(Server({}, tmp_path / "1"))
        # By another name for the same address, the storm can tell whose request it has in hand.
        other_name = {"GITHUB_API_URL": github.url.replace("127.0.0.1", "localhost")}
        survivor = running.enter_context(Server(other_name, tmp_path / "2"))
        open_issues(github)
        storm.deliver_badly([doomed.port, survivor.port])
        wait_for(storm.killed.is_set, "the kill", seconds=1800)
        follow_up(github)
        storm.deliver_badly([doomed.port, survivor.port])

        # What was sent to the dead server comes back through a catch-up, run now, not in minutes.
        github.hook_port = survivor.port
        engine = open_database()
        running.callback(engine.dispose)
        catch_up(engine, *configured_sites())
        assert_each_has_exactly_its_comments(github, storm, engine)
        assert doomed.log("worked")
        assert survivor.log("worked")
