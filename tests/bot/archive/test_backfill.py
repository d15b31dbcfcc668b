import json

import pytest

from tests.bot.doubles.posts import OUT_OF_MEMORY, VAGUE, missing_file
from tests.bot.doubles.routes import refusal
from triage.cli import main

STORED = "SELECT number, cause, state FROM v_issues ORDER BY number"


@pytest.fixture
def history(github):
    github.largest_page = 2
    github.open_issue(missing_file())
    github.open_issue(OUT_OF_MEMORY, pull_request={})
    github.open_issue(VAGUE)
    github.comment(3, OUT_OF_MEMORY)
    github.open_issue(None, "Hello", login=None)
    github.comment(4, missing_file() + "/triage", "stranger")
    github.close_issue(1)
    github.take_events()
    return [(1, "file-not-found", "closed"), (3, "gpu-out-of-memory", "open"), (4, None, "open")]


def test_history_is_imported_and_nothing_is_posted(github, bot, history):
    github.fail_once("GET", "/issues", refusal(403, "Slow down", retry_after="1"))
    assert main(["backfill", "https://github.com/Acme/darknet"]) == 0
    bot.settle()
    assert bot.rows(STORED) == history
    assert github.writes == []
    number = github.open_issue(missing_file())
    bot.settle()
    assert "issues/1) (solved)" in github.answer(number)


def test_it_resumes_where_it_was_interrupted(github, bot, history, capsys):
    github.before = lambda call: call.query.get("page") == "2" and refusal(502, "Bad Gateway")
    assert main(["backfill", "acme/darknet"]) == 2
    assert bot.rows(STORED) == history[1:]
    github.before, github.calls = lambda call: None, []
    assert main(["backfill", "acme/darknet"]) == 0
    assert bot.rows(STORED) == history
    assert not [call for call in github.calls if call.path.endswith("/comments")]
    assert "2 were there already" in capsys.readouterr().out


def test_a_terminal_gets_a_progress_bar(github, history, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert main(["backfill", "acme/darknet"]) == 0
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_json_of_gh_issue_list(github, bot, tmp_path, encoding):
    ann, when = {"id": "U_1", "is_bot": False, "login": "ann", "name": ""}, "2021-03-04T05:06:07Z"
    listed = [
        {"number": 9, "title": "Fails", "body": missing_file()},
        {
            "number": 5,
            "title": "Crash",
            "body": VAGUE,
            "author": ann,
            "state": "CLOSED",
            "stateReason": "COMPLETED",
            "createdAt": when,
            "url": "https://github.com/acme/darknet/issues/5",
            "comments": [
                {"id": "IC_1", "author": {"login": "bob"}, "body": missing_file()},
                {"id": "IC_2", "author": {"login": "ann"}, "body": OUT_OF_MEMORY},
            ],
        },
    ]
    (tmp_path / "issues.json").write_text(json.dumps(listed), encoding)
    assert main(["backfill", "acme/darknet", str(tmp_path / "issues.json")]) == 0
    assert bot.rows(STORED) == [(5, "gpu-out-of-memory", "closed"), (9, "file-not-found", "open")]
    assert github.calls == []


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("darknet", None, "OWNER/REPO"),
        ("acme/absent", None, "does not exist"),
        ("acme/darknet", "", "gh issue list"),
        ("acme/darknet", '[{"number": 1, "title": "No body was asked for"}]', "body"),
        (
            "acme/darknet",
            '[{"number": 1, "body": "", "url": "javascript:x"}]',
            "not from acme/darknet",
        ),
    ],
)
def test_bad_input_gets_one_line(tmp_path, capsys, name, content, complaint):
    (tmp_path / "issues.json").write_text(content or "")
    file = [] if content is None else [str(tmp_path / "issues.json")]
    assert main(["backfill", name, *file]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert complaint in line
