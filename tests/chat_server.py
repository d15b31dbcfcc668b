"""A chat API on loopback whose reply each test sets."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "a-key-for-the-tests"


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.status, self.extra_headers = [], 200, {}
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.chooses()

    def says(self, content):
        self.body = json.dumps({"choices": [{"message": {"content": content}}]}).encode()

    def chooses(self, *ids, quote=""):
        self.says(json.dumps({"ids": ids, "quote": quote}))

    def prompt(self):
        """The last request's instructions, and its post."""
        return [message["content"] for message in self.requests[-1][2]["messages"]]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, sent = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((self.path, self.headers["Authorization"], json.loads(sent or "0")))
        server.may_answer.wait()
        with suppress(ConnectionError):
            self.send_response(server.status)
            for name, value in server.extra_headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(server.body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, filled_database):
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("TRIAGE_MODEL_URL", server.url)
        monkeypatch.setenv("TRIAGE_MODEL", "tiny")
        monkeypatch.setenv("TRIAGE_MODEL_KEY", KEY)
        yield server
        server.may_answer.set()
        server.shutdown()
