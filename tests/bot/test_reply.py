"""`triage reply`, by hand and with an event file as the Action runs it."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.bot.doubles.fake import ACTIONS_BOT, PERSONAL_TOKEN, WORKFLOW_TOKEN, FakeGitHub
from tests.bot.doubles.posts import OUT_OF_MEMORY, QUESTION, QUESTION_TITLE, VAGUE, missing_file
from tests.bot.doubles.routes import refusal
from tests.bot.doubles.world import BOT
from tests.postgres import free_port
from triage.cli import main
from triage.rendering.markdown import MARKER


@pytest.fixture
def with_token(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", PERSONAL_TOKEN)


@pytest.fixture
def workflow(github, monkeypatch, tmp_path):
    """Runs for the latest event."""
    monkeypatch.setenv("GITHUB_TOKEN", WORKFLOW_TOKEN)

    def run(*options):
        (tmp_path / "event.json").write_text(json.dumps(github.take_events()[-1].payload))
        assert main(["reply", "--event", str(tmp_path / "event.json"), *options]) == 0

    return run


@pytest.mark.parametrize("login", ["owner", ACTIONS_BOT, BOT])
def test_run_again_it_edits_its_own_comment(github, request, monkeypatch, capsys, login):
    if login == BOT:
        request.getfixturevalue("as_app")
    else:
        monkeypatch.setenv("GITHUB_TOKEN", PERSONAL_TOKEN if login == "owner" else WORKFLOW_TOKEN)
    github.files[".github/triage.yml"] = "follow_up: false"
    number = github.open_issue(VAGUE)
    github.comment(number, f"{MARKER}\nI pasted this.", "stranger")
    github.comment(number, f"{MARKER}\nI echoed this.", "other[bot]")
    for follow_up in (None, None, missing_file()):
        if follow_up:
            github.comment(number, follow_up)
        assert main(["reply", f"Acme/Darknet#{number}"]) == 0
    said = [line.rpartition(" ")[2] for line in capsys.readouterr().err.splitlines()]
    assert said == ["posted", "unchanged", "edited"]
    assert "data/train.txt" in github.answer(number, login)
    assert github.labels(number) == ["area: data"]


def test_our_comment_is_not_the_reporters_even_with_their_token(github, with_token):
    number = github.open_issue(OUT_OF_MEMORY, login="owner")
    main(["reply", f"acme/darknet#{number}"])
    github.change_issue(number, body=VAGUE)
    main(["reply", f"acme/darknet#{number}"])
    assert github.labels(number) == ["needs-info"]


@pytest.mark.parametrize(
    "name", ["acme/darknet#1", "https://github.com/acme/darknet/issues/1#issuecomment-9"]
)
def test_a_dry_run_needs_no_credentials_and_also_reads_closed_issues(github, capsys, name):
    github.open_issue(missing_file(), state="closed")
    github.comment(1, "/triage wrong", "stranger")
    assert main(["reply", name, "--dry-run"]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith(MARKER)
    assert "data/train.txt" in printed.out
    assert "closed" in printed.err
    assert {(call.verb, call.token) for call in github.calls} == {("GET", "")}


def test_a_dry_run_prints_nothing_where_the_bot_is_silent(github, capsys):
    github.open_issue(QUESTION, QUESTION_TITLE)
    assert main(["reply", "acme/darknet#1", "--dry-run"]) == 0
    assert capsys.readouterr().out == ""


def test_a_502_after_the_comment_landed_does_not_double_it(github, with_token):
    github.open_issue(missing_file())
    github.fail_once("POST", "/comments", refusal(502, "Bad Gateway"), landed=True)
    assert main(["reply", "acme/darknet#1"]) == 0
    assert sum(call.path.endswith("/comments") for call in github.writes) == 1


def test_a_short_rate_limit_is_waited_out(github, with_token):
    github.open_issue(missing_file())
    github.fail_once("GET", "/issues/1", refusal(429, "Slow down", retry_after="1"))
    assert main(["reply", "acme/darknet#1"]) == 0
    limited, following = github.calls[1:3]
    assert following.at - limited.at >= 1


def test_enterprise_and_a_renamed_repository(monkeypatch, with_token):
    with FakeGitHub(prefix="/api/v3") as enterprise:
        monkeypatch.setenv("GITHUB_API_URL", enterprise.url + "/")
        enterprise.open_issue(missing_file())
        enterprise.rename("acme/yolo")
        assert main(["reply", f"http://{enterprise.host}/acme/darknet/issues/1"]) == 0
        assert "data/train.txt" in enterprise.answer(1, "owner")


@pytest.mark.parametrize(
    ("arguments", "environment", "complaint"),
    [
        (["acme/darknet#1"], {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN"),
        (["acme/darknet#1"], {"GITHUB_TOKEN": "stale"}, "Bad credentials"),
        (["acme/darknet#1"], {"GITHUB_TOKEN": "two\nlines"}, "characters"),
        (["acme/darknet#1"], {"GITHUB_TOKEN": "", "TRIAGE_APP_ID": "7"}, "both"),
        (["acme/darknet#1"], {"GITHUB_API_URL": "ftp://127.0.0.1"}, "GITHUB_API_URL"),
        (["acme/darknet#9"], {}, "does not exist"),
        (["acme/..#1"], {}, "neither"),
        (["acme/darknet"], {}, "neither"),
        (["--event", "absent.json"], {}, "absent.json"),
        (["--event", __file__], {}, "not a GitHub event"),
    ],
)
def test_bad_input_gets_one_line(
    github, with_token, monkeypatch, capsys, arguments, environment, complaint
):
    github.open_issue(VAGUE)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert main(["reply", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert complaint in line
    assert github.writes == []


def test_when_github_cannot_be_reached(with_token, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{free_port()}")
    assert main(["reply", "acme/darknet#1"]) == 2
    assert "no answer from GitHub" in capsys.readouterr().err.splitlines()[-1]


def test_a_workflow_creates_a_comment_only_on_opened_or_triage(github, workflow):
    number = github.open_issue(VAGUE)
    workflow()
    github.comment(number, missing_file() + "/triage")
    workflow()
    assert "data/train.txt" in github.answer(number, ACTIONS_BOT)

    for comment in github.answers(number, ACTIONS_BOT):
        github.delete_comment(comment["id"])
    workflow()
    github.change_issue(number, body=OUT_OF_MEMORY)
    workflow()
    github.comment(number, "/triage", "stranger")
    workflow()
    assert github.answers(number, ACTIONS_BOT) == []
    github.comment(number, "/triage")
    workflow()
    assert "out of memory" in github.answer(number, ACTIONS_BOT)


def test_a_workflow_keeps_verdicts_and_removed_labels_with_no_state_of_its_own(github, workflow):
    number = github.open_issue(VAGUE)
    workflow()
    github.unlabel(number, "needs-info")
    github.comment(number, "It is Windows 10.")
    workflow()
    assert github.labels(number) == []
    github.comment(number, "/triage mute", "helper")  # Its own run is cancelled by the next.
    github.comment(number, missing_file())
    workflow()
    assert "data/train.txt" not in github.answer(number, ACTIONS_BOT)


@pytest.mark.parametrize("what", ["pull request", "deleted", "push"])
def test_a_workflow_passes_over_what_is_not_its_business(github, workflow, what):
    number = github.open_issue(VAGUE, **({"pull_request": {}} if what == "pull request" else {}))
    if what == "deleted":
        github.issues[number].deleted = True
    elif what == "push":
        github.emit("push", None, "owner")
    workflow()
    assert github.writes == []


def test_a_workflows_log_takes_no_commands_from_a_reporter(github, workflow, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    github.open_issue(missing_file("##[error]x"))
    workflow("--dry-run")
    first, *_, last = capsys.readouterr().out.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"


@pytest.mark.parametrize("first_run", ["dropped", "failed"])
def test_a_later_run_that_day_catches_up(github, workflow, tmp_path, first_run):
    number = github.open_issue(missing_file())
    if first_run == "failed":
        github.before = lambda call: refusal(422, "No") if "body" in (call.body or {}) else None
        (tmp_path / "opened.json").write_text(json.dumps(github.take_events()[-1].payload))
        assert main(["reply", "--event", str(tmp_path / "opened.json")]) == 2
        github.before = lambda call: None
    github.comment(number, "Me too.", "stranger")
    workflow()
    assert "data/train.txt" in github.answer(number, ACTIONS_BOT)
    assert github.labels(number) == ["area: data"]


def test_a_scheduled_run_answers_todays_missed_issues_and_no_old_ones(
    github, workflow, monkeypatch
):
    monkeypatch.setenv("GITHUB_REPOSITORY", github.name)
    hour_ago = f"{datetime.now(UTC) - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
    for created in (hour_ago, "2020-01-01T00:00:00Z"):
        github.open_issue(missing_file(), created_at=created, updated_at=hour_ago)
    github.open_issue(missing_file())  # Its own run is under way.
    github.emit("schedule", None, "owner", schedule="17 */6 * * *")
    workflow()
    assert [len(github.answers(number, ACTIONS_BOT)) for number in (1, 2, 3)] == [1, 0, 0]
