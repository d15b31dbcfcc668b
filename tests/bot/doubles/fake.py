"""A stateful GitHub on loopback. `test_contract.py` holds it to the OpenAPI description."""

import hashlib
import hmac
import http.client
import json
import re
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.bot.doubles.routes import ROUTES, Answer, refusal
from tests.bot.doubles.world import APP_ID, BOT, World

SECRET = "a-webhook-secret-for-tests"
PERSONAL_TOKEN, WORKFLOW_TOKEN = "token-of-the-owner", "token-of-a-workflow"
ACTIONS_BOT = "github-actions[bot]"
HANG_UP = Answer(0)

_PATTERNS = {
    key: re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", key[1]).replace("path>[^/]", "path>."))
    for key in ROUTES
}


@cache
def key_pair():
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return pem.decode(), key.public_key()


def signed_headers(kind, guid, body, secret=SECRET):
    digest = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return {
        "Content-Type": "application/json",
        "X-GitHub-Event": kind,
        "X-GitHub-Delivery": guid,
        "X-Hub-Signature-256": f"sha256={digest}",
    }


def send(event, port):
    """The status that the server gave, or 0 if it gave none."""
    body = json.dumps(event.payload).encode()
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    with suppress(OSError, http.client.HTTPException), closing(connection):
        connection.request("POST", "/webhook", body, signed_headers(event.kind, event.guid, body))
        return connection.getresponse().status
    return 0


@dataclass
class Call:
    verb: str
    path: str
    query: dict
    body: object
    token: str
    host: str
    at: float
    template: str = ""
    names: dict | None = None
    login: str | None = None
    answer: Answer | None = None
    not_modified: bool = False

    @property
    def is_write(self):
        return self.verb != "GET" and self.path.startswith("/repos/")


class FakeGitHub(World):
    """`before` may answer in a route's place; `after` may replace its answer once it has acted."""

    def __init__(self, prefix=""):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        super().__init__(f"http://{self.host}{prefix}")
        self.prefix, self.largest_page, self.token_seconds = prefix, 100, 3600
        self.private_key, self.webhook_secret = key_pair()[0], SECRET
        self.tokens = {PERSONAL_TOKEN: "owner", WORKFLOW_TOKEN: ACTIONS_BOT}
        self.calls, self.attempts, self.manifest_codes = [], [], set()
        self.uploads, self.downloads = {}, []
        self.before = self.after = lambda call: None
        self.hook_port = None

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def writes(self):
        return [call for call in self.calls if call.is_write]

    def fail_once(self, verb, ending, answer, landed=False):
        pending = [answer]

        def fault(call):
            hit = pending and call.verb == verb and call.path.endswith(ending)
            return pending.pop() if hit else None

        setattr(self, "after" if landed else "before", fault)

    def upload(self, name, data):
        path = f"/user-attachments/files/{next(self.ids)}/{name}"
        self.uploads[path] = data
        return f"http://{self.host}{path}"

    def deliver(self, event, port=None):
        port = port or self.hook_port
        status = send(event, port) if port else 0
        self.attempts.append((event, status))
        return status

    def respond(self, call):
        self.calls.append(call)
        try:
            handle = self._handler(call)
            if fault := self.before(call):
                return fault
            with self.lock:
                call.answer = handle(self, call)
        except Answer as refused:
            call.answer = refused
        return self.after(call) or call.answer

    def _handler(self, call):
        for (verb, template), pattern in _PATTERNS.items():
            if verb == call.verb and (found := pattern.fullmatch(call.path)):
                call.template = template
                call.names = {name: unquote(value) for name, value in found.groupdict().items()}
                handle, caller = ROUTES[verb, template]
                self._authenticate(call, caller)
                self._check_repository(call)
                return handle
        raise refusal(404, "Not Found")

    def _authenticate(self, call, caller):
        if caller == "app":
            try:
                claims = jwt.decode(call.token, key_pair()[1], ["RS256"], issuer=str(APP_ID))
            except jwt.PyJWTError:
                raise refusal(401, "A JSON web token could not be decoded") from None
            if claims["exp"] > time.time() + 600:
                raise refusal(401, "'Expiration time' claim ('exp') is too far in the future")
        elif call.token or caller == "token":
            call.login = self.tokens.get(call.token)
            if call.login is None or (call.login == BOT and not self.installed):
                raise refusal(401, "Bad credentials")

    def _check_repository(self, call):
        if "repo" not in call.names:
            return
        name = f"{call.names['owner']}/{call.names['repo']}"
        if name in self.former_names:
            location = self.url + call.path.replace(name, self.name, 1)
            raise refusal(301 if call.verb == "GET" else 307, "Moved", location=location)
        if name.lower() != self.name:
            raise refusal(404, "Not Found")


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # The tests kill their servers.
            super().handle()

    def do_GET(self):
        github, address = self.server.github, urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        sent = self.rfile.read(length)
        token = self.headers.get("Authorization", "").partition(" ")[2]
        if address.path in github.uploads:
            github.downloads.append((address.path, token))
            return self._send(200, {}, github.uploads[address.path])
        if len(sent) < length or not address.path.startswith(github.prefix):
            return self._send(404, {}, b"")
        path, query = address.path.removeprefix(github.prefix), dict(parse_qsl(address.query))
        body = json.loads(sent) if sent else None
        call = Call(self.command, path, query, body, token, self.headers["Host"], time.monotonic())
        answer = github.respond(call)
        if answer is HANG_UP:
            self.close_connection = True
            return None
        with github.lock:
            data = b"" if answer.body is None else json.dumps(answer.body).encode()
        if call.verb == "GET" and answer.status == 200:
            tag = {"ETag": f'"{hashlib.sha256(data).hexdigest()}"'}
            call.not_modified = self.headers["If-None-Match"] == tag["ETag"]
            if call.not_modified:
                return self._send(304, tag, b"")
            return self._send(200, answer.headers | tag, data)
        return self._send(answer.status, answer.headers, data)

    do_POST = do_PATCH = do_DELETE = do_GET

    def _send(self, status, headers, data):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
