import json

import pytest
from sqlalchemy import select, text, update

from tests.bot.doubles.fake import FakeGitHub
from tests.bot.doubles.servers import app_environment
from tests.gitea import gitea_server  # noqa: F401
from tests.postgres import postgres_server, postgres_url  # noqa: F401
from triage.bot.service.inbox import Inbox
from triage.bot.service.sites import configured_sites
from triage.bot.service.worker import work_once
from triage.forges import retries
from triage.forges.github import credentials
from triage.store.database import open_database
from triage.store.work import failed_work
from triage.store.work_tables import pauses, work


@pytest.fixture(autouse=True)
def github(tmp_path, monkeypatch, filled_database):
    """Whatever a test runs talks to the fake, with none of the developer's own credentials."""
    for name in ("TRIAGE_APP_ID", "TRIAGE_PRIVATE_KEY_FILE", "TRIAGE_WEBHOOK_SECRET"):
        monkeypatch.delenv(name, raising=False)
    for name in ("GITHUB_TOKEN", "GITHUB_ACTIONS", "FORGEJO_URL", "FORGEJO_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(credentials, "data_folder", lambda: tmp_path / "data")
    monkeypatch.setattr(retries, "WAITS", (0.01,) * len(retries.WAITS))
    with FakeGitHub() as fake:
        monkeypatch.setenv("GITHUB_API_URL", fake.url)
        monkeypatch.setenv("TRIAGE_ATTACHMENT_HOSTS", fake.host)
        yield fake


@pytest.fixture
def as_app(github, tmp_path, monkeypatch):
    for name, value in app_environment(github.url, tmp_path).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("TRIAGE_DB", request.getfixturevalue("postgres_url"))


class Bot:
    """The server's inbox and a worker, driven step by step."""

    def __init__(self, github):
        self.github, self.engine = github, open_database()
        [self.site] = configured_sites()

    def hear(self):
        for event in self.github.take_events():
            payload = json.dumps(event.payload).encode()
            Inbox(self.engine).take(self.site, event.guid, event.kind, payload)

    def work(self):
        while work_once(self.engine, [self.site]):
            self.hear()

    def settle(self):
        self.hear()
        self.work()
        assert failed_work(self.engine) == []

    def skip_waits(self):
        with self.engine.begin() as connection:
            connection.execute(update(work).values(due_at=0, leased_until=0))
            connection.execute(update(pauses).values(until=0))

    def rows(self, query):
        with self.engine.connect() as connection:
            return [tuple(row) for row in connection.execute(text(query))]

    def queue(self):
        with self.engine.connect() as connection:
            return list(connection.scalars(select(work.c.number)))


@pytest.fixture
def bot(request, github, as_app):
    if "either_database" in request.fixturenames:
        request.getfixturevalue("either_database")
    bot = Bot(github)
    yield bot
    bot.engine.dispose()
