"""A real `triage serve`, over HTTP."""

import http.client
import json
import os
import signal
import socket
import sqlite3
from contextlib import closing, suppress
from urllib.parse import urlencode

import httpx
import pytest

from tests.bot.doubles.fake import SECRET, FakeGitHub, signed_headers
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.servers import DASHBOARD_TOKEN, Server, app_environment, wait_for
from tests.postgres import free_port
from triage.cli import main
from triage.web.webhook import MAX_BYTES, is_signed

OPENED = {
    "action": "opened",
    "issue": {"number": 1},
    "repository": {"full_name": "acme/darknet"},
    "installation": {"id": 70},
}


def encoded(**changes):
    return json.dumps({**OPENED, **changes}).encode()


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """A server that nothing may change, and a way to see all that it has stored."""
    folder = tmp_path_factory.mktemp("idle")

    def stored():
        with closing(sqlite3.connect(folder / "triage.db")) as database:
            tables = ("deliveries", "work", "threads", "answers", "issues")
            return [row for name in tables for row in database.execute(f"SELECT * FROM {name}")]

    with FakeGitHub() as github:
        github.open_issue(missing_file(), created_at="2020-01-01T00:00:00Z")
        environment = app_environment(github.url, folder) | {"TRIAGE_DB": str(folder / "triage.db")}
        with (
            Server(environment, folder / "log") as server,
            httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client,
        ):
            yield client, stored
        assert github.writes == []


def test_githubs_own_signature_example():
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert is_signed("It's a Secret to Everybody", b"Hello, World!", f"sha256={digest}")


@pytest.mark.parametrize(
    "signature",
    [
        None,
        b"",
        b"sha256=\xff",
        signed_headers("issues", "1", encoded(), "another secret")["X-Hub-Signature-256"],
        signed_headers("issues", "1", encoded() + b" ")["X-Hub-Signature-256"],
    ],
)
def test_a_bad_signature(idle, signature):
    client, stored = idle
    headers = signed_headers("issues", "1", encoded()) | {"X-Hub-Signature-256": signature}
    headers = {name: value for name, value in headers.items() if value is not None}
    assert client.post("/webhook", content=encoded(), headers=headers).status_code == 401
    assert stored() == []


@pytest.mark.parametrize(
    ("kind", "body", "status"),
    [
        ("ping", b'{"zen": "Hello"}', 200),
        ("star", b'{"action": "created", "repository": 5}', 200),
        ("issues", encoded(action="frobnicated"), 200),
        ("issue_comment", encoded(action="created", issue={"number": 1, "pull_request": {}}), 200),
        ("", encoded(), 400),
        ("issues", b"", 400),
        ("issues", b"null", 400),
        ("issues", b'{"action": "\xff"}', 400),
        ("issues", b'{"x":' + b"[" * 100_000, 400),
        ("issues", encoded(action=None), 400),
        ("issues", encoded(issue=None), 400),
        ("issues", encoded(repository=None), 400),
        ("issues", encoded(issue={"number": None}), 400),
        ("issues", encoded(issue={"number": 2**40}), 400),
        ("issues", encoded(repository={"full_name": "acme/../../app"}), 400),
        ("installation", encoded(action="deleted", installation=None), 400),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_odd_deliveries_get_their_status_and_change_nothing(idle, kind, body, status):
    client, stored = idle
    answer = client.post("/webhook", content=body, headers=signed_headers(kind, "1", body))
    assert answer.status_code == status
    assert stored() == []


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_body(idle, declared):
    client, stored = idle
    body = encoded() + b" " * MAX_BYTES
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=120)
    with closing(connection):
        headers = signed_headers("issues", "1", body)
        with suppress(ConnectionError):
            connection.request("POST", "/webhook", body if declared else iter([body]), headers)
        assert connection.getresponse().status == 413
    assert stored() == []


def test_only_health_is_public(idle):
    client, _ = idle
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.get("/").status_code in (303, 401)
    assert "/issues" in client.get(f"/login?token={DASHBOARD_TOKEN}", follow_redirects=True).text


def test_a_locked_database_is_unhealthy(github, as_app, tmp_path):
    with (
        Server({}, tmp_path / "log") as server,
        closing(sqlite3.connect(os.environ["TRIAGE_DB"])) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        assert httpx.get(f"{server.url}/healthz", trust_env=False, timeout=60).status_code == 503
        other.rollback()
        assert httpx.get(f"{server.url}/healthz", trust_env=False, timeout=60).status_code == 200


def test_from_the_apps_key_to_a_follow_up(github, as_app, tmp_path):
    with Server({}, tmp_path / "log") as server:
        number = github.open_issue(VAGUE + " In Zanzibar.")
        [opened] = github.take_events()
        assert [github.deliver(opened, server.port) for _ in range(2)] == [202, 200]
        [first] = wait_for(lambda: github.answers(number), "the comment")
        assert github.labels(number) == ["needs-info"]

        github.comment(number, missing_file())
        follow_up = github.take_events()[-1]
        follow_up.payload.update(sender=None, installation=None)
        follow_up.payload["comment"]["user"] = follow_up.payload["issue"]["body"] = None
        body = urlencode({"payload": json.dumps(follow_up.payload)}).encode()
        headers = signed_headers(follow_up.kind, follow_up.guid, body)
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        httpx.post(f"{server.url}/webhook", content=body, headers=headers, trust_env=False)
        wait_for(lambda: "newer answer" in first["body"], "the first comment to be trimmed")
        assert "data/train.txt" in github.answer(number)
        assert github.labels(number) == ["area: data"]

        httpx.get(f"{server.url}/login?token={DASHBOARD_TOKEN}", trust_env=False)
        server.process.terminate()
        assert server.process.wait(120) == 0 or os.name != "posix"
    assert [line["outcome"] for line in server.log("worked")][:2] == ["posted", "posted"]
    secrets = {SECRET, DASHBOARD_TOKEN, "Zanzibar", *(call.token for call in github.calls)}
    assert [secret for secret in secrets if secret in server.log_file.read_text()] == []


def test_at_start_up_it_catches_up_on_failed_deliveries(github, as_app, tmp_path):
    number = github.open_issue(missing_file())
    assert github.deliver(github.take_events()[0]) == 0
    github.hook_port = free_port()
    with Server({}, tmp_path / "log", github.hook_port):
        wait_for(lambda: github.answers(number), "the comment")


def test_dead_workers_are_replaced(github, as_app, tmp_path):
    with Server({}, tmp_path / "log") as server:
        for pid in server.log("workers started")[0]["pids"]:
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        number = github.open_issue(missing_file())
        github.deliver(github.take_events()[0], server.port)
        wait_for(lambda: github.answers(number), "the comment")


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"TRIAGE_WEBHOOK_SECRET": ""}, "TRIAGE_WEBHOOK_SECRET"),
        ({"TRIAGE_APP_ID": "", "TRIAGE_PRIVATE_KEY_FILE": ""}, "triage app create"),
        ({"TRIAGE_PRIVATE_KEY_FILE": "absent.pem"}, "absent.pem"),
        ({"TRIAGE_PRIVATE_KEY_FILE": __file__}, "not an RSA key"),
        ({}, "cannot listen"),
    ],
)
def test_it_refuses_to_start(as_app, monkeypatch, capsys, changes, complaint):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("triage.cli.serve.log_as_json", lambda: None)
    for name, value in changes.items():
        monkeypatch.setenv(name, value)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = 0 if changes else taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert complaint in line
