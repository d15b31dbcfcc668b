"""A GitHub that has only the obvious routes and sends only the obvious fields, as a proxy may."""

import pytest

from tests.bot.doubles.fake import PERSONAL_TOKEN, WORKFLOW_TOKEN
from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.routes import Answer, refusal
from tests.bot.doubles.world import BOT, user
from triage.bot.service.catch_up import catch_up
from triage.cli import main

ROUTES = ("/access_tokens", "/issues", "{issue_number}", "/comments", "{comment_id}", "/labels")
NEEDED = {"id", "number", "body", "user", "login", "token"}
STYLES = {
    "absent": lambda key, value: {},
    "null": lambda key, value: {key: None},
    "old dates": lambda key, value: {key: "2020-01-01T00:00:00" if key.endswith("_at") else value},
}


@pytest.fixture(params=STYLES)
def plain(request, github):
    def thinned(data):
        if not isinstance(data, dict):
            return [*map(thinned, data)] if isinstance(data, list) else data
        kept = {key: thinned(value) for key, value in data.items() if key in NEEDED}
        for key in data.keys() - NEEDED:
            kept |= STYLES[request.param](key, data[key])
        return kept

    obvious = (*ROUTES, "/labels/{name}")
    github.before = lambda call: not call.template.endswith(obvious) and refusal(404, "Not Found")
    github.after = lambda call: Answer(call.answer.status, thinned(call.answer.body))


def test_the_server_answers_once_and_edits(github, plain, bot):
    number = github.open_issue(VAGUE)
    bot.settle()
    assert github.labels(number) == ["needs-info"]
    catch_up(bot.engine, bot.site)
    github.comment(number, github.answer(number), "other[bot]")
    github.comment(number, "/triage mute", "helper")  # Whose rights nobody can confirm.
    github.comment(number, missing_file())
    bot.settle()
    assert "data/train.txt" in github.answer(number)
    assert github.labels(number) == ["area: data"]
    assert len(github.answers(number, "other[bot]")) == 1
    assert sum(call.path.endswith("/access_tokens") for call in github.calls) == 1
    assert bot.rows("SELECT cause FROM issues WHERE day > '2000'") == [("file-not-found",)]

    github.comment(number, "/triage wrong", "acme")  # The account that owns the repository.
    bot.settle()
    assert "as wrong" in github.answer(number)


@pytest.mark.parametrize("token", [PERSONAL_TOKEN, WORKFLOW_TOKEN])
def test_reply_finds_its_comment_and_no_copy_of_it(github, plain, monkeypatch, token):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    number, login = github.open_issue(VAGUE), github.tokens[token]
    main(["reply", "acme/darknet#1"])
    copy = github.answer(number, login)
    github.comment(number, copy, "stranger")
    github.comment(number, missing_file())
    for _ in range(2):
        assert main(["reply", "acme/darknet#1"]) == 0
        assert "data/train.txt" in github.answer(number, login)
        github.delete_comment(github.answers(number, login)[0]["id"])  # First only the trimmed one.
    assert github.answer(number, "stranger") == copy


def test_backfill_reads_the_comments_and_resumes(github, plain, bot, capsys):
    github.comment(github.open_issue(VAGUE), missing_file())
    assert main(["backfill", "acme/darknet"]) == main(["backfill", "acme/darknet"]) == 0
    assert "1 were there already" in capsys.readouterr().out
    assert bot.rows("SELECT cause FROM issues") == [("file-not-found",)]
    assert github.writes == []


def test_lists_that_cannot_be_read_are_no_uninstall(github, bot):
    number = github.open_issue(VAGUE)
    bot.hear()
    missing = refusal(404, "Not Found")
    answers = {"installations": Answer(200, []), "repositories": missing, "installation": missing}
    github.before = lambda call: answers.get(call.path.rpartition("/")[2])
    catch_up(bot.engine, bot.site)
    bot.settle()
    assert github.answers(number)


def test_an_app_that_was_renamed_knows_its_comment(github, bot):
    github.files[".github/triage.yml"] = "follow_up: false"
    number = github.open_issue(VAGUE)
    bot.settle()
    github.answers(number, BOT)[0]["user"] = user("renamed[bot]")
    github.comment(number, missing_file())
    bot.settle()
    assert "data/train.txt" in github.answer(number, "renamed[bot]")
