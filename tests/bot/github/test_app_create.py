import html
import json
import os
import re
from concurrent.futures import Future
from threading import Thread

import httpx
import pytest

from tests.bot.doubles.fake import SECRET
from tests.bot.doubles.posts import missing_file
from tests.bot.doubles.routes import Answer
from tests.bot.doubles.servers import wait_for
from triage.cli import main
from triage.forges.github import credentials
from triage.forges.github.manifest import web_url

CREATE = ["app", "create", "--url", "https://triage.example/", "--no-browser"]


@pytest.fixture
def begin(capsys):
    """Starts the command, and gives its page's address and its eventual exit status."""

    def start(*options):
        status = Future()
        Thread(target=lambda: status.set_result(main([*CREATE, *options])), daemon=True).start()
        found = wait_for(lambda: re.search(r"Open (\S+)", capsys.readouterr().out), "the address")
        return httpx.URL(found[1]), status

    return start


def get(address, **query):
    return httpx.get(httpx.URL(address).copy_merge_params(query), trust_env=False, timeout=60)


def test_the_manifest_flow_leaves_a_working_app(github, begin, capsys):
    address, status = begin("--org", "acme")
    action, value = re.search(r'(?s)action="(.*?)".*value="(.*?)"', get(address).text).groups()
    state, manifest = address.params["state"], json.loads(html.unescape(value))
    assert action == f"{github.url}/organizations/acme/settings/apps/new?state={state}"
    assert manifest["hook_attributes"]["url"] == "https://triage.example/webhook"
    assert manifest["default_permissions"] == {
        "issues": "write",
        "metadata": "read",
        "single_file": "read",
    }
    assert manifest["default_events"] == ["issues", "issue_comment"]

    github.manifest_codes.add("c0de")
    assert get(manifest["redirect_url"], code="c0de", state="guessed").status_code == 403
    assert github.calls == []
    done = get(manifest["redirect_url"], code="c0de", state=state)
    assert status.result(60) == 0
    shown = done.text + "".join(capsys.readouterr())
    assert "/installations/new" in shown
    assert SECRET not in shown
    assert "PRIVATE KEY" not in shown
    assert os.name != "posix" or credentials.app_file().stat().st_mode & 0o777 == 0o600
    assert credentials.app_credentials().webhook_secret == SECRET

    github.open_issue(missing_file())
    assert main(["reply", "acme/darknet#1"]) == 0
    assert github.answer(1)
    assert main(CREATE) == 2
    assert "already contains an App" in capsys.readouterr().err


def test_the_secrets_come_only_once_so_a_sparse_answer_is_kept(github, begin):
    github.before = lambda _: Answer(201, {"id": 5, "pem": "key", "html_url": None})
    address, status = begin()
    assert "/settings/apps" in get(address, code="c0de").text
    assert status.result(60) == 0
    assert credentials.app_credentials().private_key == "key"


def test_an_expired_code_stores_nothing(begin):
    address, status = begin()
    assert get(address, code="stale").status_code == 502
    assert status.result(60) == 2
    assert not credentials.app_file().exists()


@pytest.mark.parametrize(
    ("api", "web"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.example/api/v3", "https://api.example"),
    ],
)
def test_where_an_app_is_registered(api, web):
    assert web_url(api) == web
