"""200 issues on a real Gitea, through `kill -9`, lost deliveries and answers that never arrive."""

import itertools
import threading
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.servers import Server, wait_for
from triage.forges.failures import ForgeError
from triage.forges.forgejo.client import Client
from triage.intake.download import Access, download

NUMBERS = range(1, 201)


class Proxy(ThreadingHTTPServer):
    """Between the bot and Gitea. `spoil` may replace the status of a request that has landed."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Forwarding)
        self.target, self.url = target, f"http://127.0.0.1:{self.server_port}"
        self.http = httpx.Client(trust_env=False, timeout=120)
        self.spoil, self.tokens, self.location = lambda verb, path: None, [], ""
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Forwarding(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy, sent = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.tokens.append(self.headers["Authorization"])
        address, headers = proxy.target + self.path, dict(self.headers)
        answer = proxy.http.request(self.command, address, content=sent, headers=headers)
        with suppress(ConnectionError):
            self.send_response(proxy.spoil(self.command, self.path) or answer.status_code)
            self.send_header("Location", proxy.location)
            self.end_headers()
            self.wfile.write(answer.content)

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(tracker, monkeypatch):
    with Proxy(tracker.url) as proxy:
        monkeypatch.setenv("FORGEJO_URL", proxy.url)
        yield proxy


def test_the_token_never_crosses_a_redirect(tracker, proxy):
    with Proxy(tracker.url) as elsewhere:
        proxy.spoil, proxy.location = lambda *_: 302, f"{elsewhere.url}/api/healthz"
        with pytest.raises(ForgeError, match="redirects"):
            Client(proxy.url, "a-token").get("/user", object)
        upload = f"{proxy.url}/attachments/1"
        access = Access([elsewhere.url[7:]], proxy.url, "a-token", [upload])
        download(upload, access, 10_000, time.monotonic() + 60)
    assert (all(proxy.tokens), elsewhere.tokens) == (True, [None])


def test_each_issue_gets_exactly_its_comments(tracker, proxy, port, tmp_path, rows):
    writes, posts, kills, servers = itertools.count(1), [], [], []

    def spoil(verb, path):
        if verb == "POST" and path.endswith("/comments"):
            posts.append(path)
            if len(posts) in (60, 215):  # In a first answer, and in a follow-up.
                servers[-1].kill()
                kills.append(True)
        return 502 if verb != "GET" and next(writes) % 11 == 0 else None

    def wait_until(goal):
        while (left := len(posts)) < goal or rows("SELECT 1 FROM work"):
            state = (left, rows("SELECT count(*) FROM work"))
            wait_for(
                lambda s=state: (len(posts), rows("SELECT count(*) FROM work")) != s, "progress"
            )

    proxy.spoil = spoil
    with ExitStack() as running:

        def start():
            servers.append(running.enter_context(Server({}, tmp_path / f"{len(servers)}", port)))

        start()
        for number in NUMBERS:
            tracker.open_issue(missing_file(f"data/{number}.txt") if number % 5 else VAGUE)
        wait_for(lambda: kills, "the first kill", seconds=1800)
        start()
        wait_until(200)
        for number in NUMBERS[4::5]:
            tracker.comment(number, missing_file(f"data/{number}.txt"))
        wait_for(lambda: len(kills) == 2, "the second kill")
        start()
        wait_until(240)

    assert len(posts) == 240
    for number in NUMBERS:
        *earlier, last = (comment["body"] for comment in tracker.answers(number))
        assert ["newer answer" in body for body in earlier] == [True] * (number % 5 == 0)
        assert f"data/{number}.txt" in last
        assert tracker.labels(number) == ["area: data"]
