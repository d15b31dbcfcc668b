"""A real Gitea of the tests' own, on loopback, and the people who use it."""

import os
import shutil
import subprocess
import tempfile
import uuid
from base64 import b64encode
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.bot.doubles.servers import wait_for
from tests.postgres import free_port

SCOPES = {"bot": "write:issue,read:repository,read:user"}
PEOPLE = ("owner", "helper", "reporter", "stranger", "bot")
_SETTINGS = """RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[log]
LEVEL = error
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[mirror]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[webhook]
ALLOWED_HOST_LIST = loopback
"""


@contextmanager
def running_gitea(program):
    """Yields its address, and each person's token."""
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # It refuses root.
    with tempfile.TemporaryDirectory(prefix="triage-gitea-") as folder:
        settings, port = Path(folder, "app.ini"), free_port()
        settings.write_text(_SETTINGS.format(port=port))
        for path in (folder, settings) if user else ():
            shutil.chown(path, user)
        gitea, url = (
            [program, "--work-path", folder, "--config", settings],
            f"http://127.0.0.1:{port}",
        )
        how = {"user": user, "cwd": folder, "env": {"HOME": folder, "PATH": os.environ["PATH"]}}
        how["env"]["USER"] = user or os.environ.get("USER", "")

        def run(arguments):
            return subprocess.check_output([*gitea, *arguments.split()], text=True, **how)

        def token_of(name):
            run(
                f"admin user create --username {name} --email {name}@example.invalid"
                " --random-password --must-change-password=false"
            )
            asked = f"--username {name} --raw --scopes {SCOPES.get(name, 'all')}"
            return run(f"admin user generate-access-token {asked}").split()[-1]

        def is_up():
            with suppress(httpx.TransportError):
                return httpx.get(f"{url}/api/healthz", trust_env=False).is_success

        run("migrate")
        tokens = {name: token_of(name) for name in PEOPLE}
        with subprocess.Popen([*gitea, "web"], stdout=subprocess.DEVNULL, **how) as server:
            try:
                wait_for(is_up, "Gitea", every=0.2)
                yield url, tokens
            finally:
                server.kill()


class Tracker:
    """One new repository, where the bot and a helper may write."""

    def __init__(self, url, tokens, private=False):
        self.url, self.tokens, short = url, tokens, f"darknet-{uuid.uuid4().hex[:8]}"
        self.name, self.http = f"owner/{short}", httpx.Client(trust_env=False, timeout=120)
        self.call("POST", "/user/repos", name=short, private=private, auto_init=True)
        for login in ("bot", "helper", *["reporter"] * private):
            self.call("PUT", f"collaborators/{login}", permission="write")

    def call(self, verb, path, login="owner", files=None, **body):
        path = path if path.startswith("/") else f"/repos/{self.name}/{path}".rstrip("/")
        headers = {"Authorization": f"token {self.tokens[login]}"}
        answer = self.http.request(
            verb, f"{self.url}/api/v1{path}", json=body or None, files=files, headers=headers
        )
        return answer.raise_for_status().json() if answer.content or answer.is_error else None

    def open_issue(self, body, title="It fails"):
        return self.call("POST", "issues", "reporter", title=title, body=body)["number"]

    def comment(self, number, body, login="reporter"):
        return self.call("POST", f"issues/{number}/comments", login, body=body)["id"]

    def attach(self, number, name, data):
        files = {"attachment": (name, data)}
        return self.call("POST", f"issues/{number}/assets", "reporter", files)["uuid"]

    def save_file(self, path, text):
        self.call("POST", f"contents/{path}", content=b64encode(text.encode()).decode())

    def answers(self, number):
        comments = self.call("GET", f"issues/{number}/comments")
        return [comment for comment in comments if comment["user"]["login"] == "bot"]

    def labels(self, number):
        return [label["name"] for label in self.call("GET", f"issues/{number}/labels")]

    def wait_for(self, number, words, place=-1):
        def found():
            return [c for c in self.answers(number)[place:][:1] if words in c["body"]]

        return wait_for(found, f"{words!r} on issue {number}", every=0.2)[0]


@pytest.fixture(scope="session")
def gitea_server():
    with running_gitea(shutil.which("gitea") or pytest.skip("Gitea is not installed")) as server:
        yield server
