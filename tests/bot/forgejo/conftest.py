import pytest
from sqlalchemy import text

from tests.bot.doubles.fake import SECRET
from tests.bot.doubles.servers import DASHBOARD_TOKEN, Server
from tests.gitea import Tracker
from tests.postgres import free_port
from triage.cli import main
from triage.store.database import open_database


@pytest.fixture
def tracker(request, gitea_server, github, monkeypatch):
    url, tokens = gitea_server
    settings = {"FORGEJO_URL": url, "FORGEJO_TOKEN": tokens["bot"], "TRIAGE_WEBHOOK_SECRET": SECRET}
    for name, value in (settings | {"TRIAGE_DASHBOARD_TOKEN": DASHBOARD_TOKEN}).items():
        monkeypatch.setenv(name, value)
    tracker = Tracker(url, tokens, private=getattr(request, "param", False))
    yield tracker
    tracker.call("DELETE", "")  # So that its webhook calls no port that is used again.
    tracker.http.close()


@pytest.fixture
def port(tracker, monkeypatch):
    """Where the webhook points."""
    monkeypatch.setenv("FORGEJO_ADMIN_TOKEN", tracker.tokens["owner"])
    port = free_port()
    assert main(["forgejo", "add", tracker.name, "--url", f"http://127.0.0.1:{port}"]) == 0
    return port


@pytest.fixture
def server(port, tmp_path):
    with Server({}, tmp_path / "log", port) as server:
        yield server
    assert server.log("step failed") == []


@pytest.fixture
def rows():
    engine = open_database()

    def ask(query):
        with engine.connect() as connection:
            return [tuple(row) for row in connection.execute(text(query))]

    yield ask
    engine.dispose()
