"""The main path once more, against a GitHub emulator that somebody else wrote."""

import json
import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest

from tests.bot.doubles import npm
from tests.bot.doubles.fake import SECRET, key_pair
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.servers import Server, app_environment, wait_for
from tests.bot.doubles.world import APP_ID, BOT, INSTALLATION, SLUG
from tests.postgres import free_port


def seed(hook_port):
    app = {
        "app_id": APP_ID,
        "slug": SLUG,
        "name": SLUG,
        "private_key": key_pair()[0],
        "permissions": {"issues": "write", "metadata": "read"},
        "events": ["issues", "issue_comment"],
        "webhook_url": f"http://127.0.0.1:{hook_port}/webhook",
        "webhook_secret": SECRET,
        "installations": [
            {"installation_id": INSTALLATION, "account": "acme", "repository_selection": "all"}
        ],
    }
    repositories = [{"owner": "acme", "name": "darknet"}]
    return {
        "tokens": {"token-of-acme": {"login": "acme", "scopes": ["repo"]}},
        "github": {"users": [{"login": "acme"}], "repos": repositories, "apps": [app]},
    }


@pytest.fixture
def emulator(tmp_path):
    """Its address, and the port that it sends webhooks to."""
    package, node = npm.package("emulate"), shutil.which("node")
    if not node or int(subprocess.check_output([node, "--version"])[1:].split(b".")[0]) < 24:
        pytest.skip("emulate needs Node 24")
    port, hook_port = free_port(), free_port()
    url = f"http://127.0.0.1:{port}"
    (tmp_path / "seed.json").write_text(json.dumps(seed(hook_port)))
    program = package / json.loads((package / "package.json").read_text())["bin"]["emulate"]
    options = f"--service github --host 127.0.0.1 --port {port} --base-url {url} --seed seed.json"
    with subprocess.Popen([node, program, "start", *options.split()], cwd=tmp_path) as process:

        def is_up():
            assert process.poll() is None
            with suppress(httpx.TransportError):
                return httpx.get(f"{url}/repos/acme/darknet", trust_env=False)

        try:
            wait_for(is_up, "the emulator")
            yield url, hook_port
        finally:
            process.kill()


def test_from_the_apps_key_to_a_follow_up(emulator, tmp_path):
    url, hook_port = emulator
    client = httpx.Client(
        base_url=f"{url}/repos/acme/darknet",
        headers={"Authorization": "Bearer token-of-acme"},
        trust_env=False,
        timeout=120,
    )

    def answers():
        comments = client.get("/issues/1/comments").raise_for_status().json()
        return [comment for comment in comments if comment["user"]["login"] == BOT]

    def labels():
        return [label["name"] for label in client.get("/issues/1").json()["labels"]]

    with client, Server(app_environment(url, tmp_path), tmp_path / "log", hook_port) as server:
        client.post("/issues", json={"title": "It fails", "body": VAGUE}).raise_for_status()
        [first] = wait_for(answers, "the comment")
        assert labels() == ["needs-info"]
        client.post("/issues/1/comments", json={"body": missing_file()}).raise_for_status()
        wait_for(lambda: "newer answer" in answers()[0]["body"], "the first comment to be trimmed")
        _, follow_up = answers()
        assert "data/train.txt" in follow_up["body"]
        assert labels() == ["area: data"]
        client.post("/issues/1/comments", json={"body": "/triage wrong"}).raise_for_status()
        wait_for(lambda: "as wrong" in answers()[-1]["body"], "the withdrawal")
        assert [comment["id"] for comment in answers()] == [first["id"], follow_up["id"]]
        assert server.log("work failed") == server.log("delivery refused") == []
