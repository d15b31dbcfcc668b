"""What is stored, what is forgotten, and what is caught up on."""

import pytest
from sqlalchemy import update

from tests.bot.doubles.posts import VAGUE, missing_file
from tests.bot.doubles.routes import refusal
from tests.bot.doubles.world import INSTALLATION
from triage.bot.service.catch_up import catch_up
from triage.store.work_tables import repositories

TOKEN = "ghp_" + "a1B2" * 9


def on_disk(tmp_path):
    return b"".join(file.read_bytes() for file in tmp_path.glob("triage.db*"))


@pytest.fixture
def watching(bot):
    """The server has known the repository for an hour."""
    catch_up(bot.engine, bot.site)
    with bot.engine.begin() as connection:
        earlier = repositories.c.watched_since - 3600
        connection.execute(update(repositories).values(watched_since=earlier, swept_at=earlier))


def test_secrets_are_neither_quoted_nor_stored(github, bot, tmp_path):
    body = f"git clone https://bob:hunter2pass@example.org/x with {TOKEN}\n"
    number = github.open_issue(body + missing_file("/home/alicia/data/train.txt"), f"Fails {TOKEN}")
    bot.settle()
    assert "line 5: Couldn't open file" in github.answer(number)
    kept = on_disk(tmp_path) + github.answer(number).encode()
    assert [secret for secret in (TOKEN, "hunter2pass", "alicia") if secret.encode() in kept] == []


@pytest.mark.parametrize("heard", [True, False], ids=["by webhook", "by catch-up"])
@pytest.mark.parametrize("how", ["uninstall", "deselect"])
def test_uninstalling_deletes_the_text(github, bot, tmp_path, how, heard):
    github.open_issue(missing_file("data/zanzibar.txt"))
    bot.settle()
    assert b"zanzibar" in on_disk(tmp_path)
    getattr(github, how)()
    if not heard:
        github.take_events()
        catch_up(bot.engine, bot.site)
    bot.settle()
    assert b"zanzibar" not in on_disk(tmp_path)
    assert bot.rows("SELECT * FROM answers") == bot.rows("SELECT * FROM repositories") == []


@pytest.mark.parametrize("heard", [True, False], ids=["by webhook", "by a 410"])
def test_deleting_an_issue_deletes_its_text_alone(github, bot, tmp_path, heard):
    number = github.open_issue(missing_file("data/zanzibar.txt"), "In Zanzibar")
    other = github.open_issue(missing_file())
    bot.settle()
    github.delete_issue(number)
    if not heard:
        github.take_events()
    github.change_issue(number)  # A late delivery must not bring it back.
    bot.settle()
    assert b"zanzibar" not in on_disk(tmp_path).lower()
    assert bot.rows("SELECT number FROM issues") == [(other,)]


def test_a_delivery_after_the_uninstall_leaves_nothing_behind(either_database, github, bot):
    github.uninstall()
    github.open_issue(VAGUE)
    bot.hear()
    bot.settle()
    assert bot.queue() == bot.rows("SELECT * FROM repositories") == []


def test_late_news_of_an_earlier_installations_end_deletes_nothing(github, bot):
    github.open_issue(VAGUE)
    earlier = {"installation": {"id": INSTALLATION - 1}, "repositories": [github.repository()]}
    github.emit("installation", "deleted", "owner", **earlier)
    bot.settle()
    assert bot.rows("SELECT number FROM issues") == [(1,)]


@pytest.mark.parametrize("status", [401, 403, 500])
def test_an_outage_is_not_an_uninstall(github, bot, status):
    github.open_issue(VAGUE)
    bot.settle()
    github.before = lambda call: call.path != "/app/installations" and refusal(status, "No")
    catch_up(bot.engine, bot.site)
    bot.settle()
    assert bot.rows("SELECT number FROM issues") == [(1,)]


def test_a_transferred_issue_is_left_to_its_new_home(github, bot):
    number = github.open_issue(VAGUE)
    github.issues[number].moved_to = "acme/other"
    bot.settle()
    assert github.writes == bot.rows("SELECT * FROM issues") == []


@pytest.mark.parametrize("noticed", ["by an event", "by a redirect", "by catch-up"])
def test_a_renamed_repository_keeps_its_history(either_database, github, bot, noticed):
    number = github.open_issue(VAGUE)
    bot.settle()
    github.delete_comment(github.answers(number)[0]["id"])
    if noticed != "by a redirect":
        github.take_events()
    github.rename("acme/yolo")
    if noticed == "by an event":
        github.comment(number, missing_file())
    elif noticed == "by catch-up":
        catch_up(bot.engine, bot.site)
    bot.settle()
    assert github.answers(number) == []
    assert bot.rows("SELECT repository FROM issues") == [("acme/yolo",)]
    assert bot.rows("SELECT name FROM repositories") == [("acme/yolo",)]


def test_whose_turn_it_is(github, bot):
    number, turns = github.open_issue(VAGUE), []
    for login in (None, "reporter", "stranger", "owner"):
        if login:
            github.comment(number, "Hello.", login)
        bot.settle()
        turns += bot.rows("SELECT turn FROM issues")[0]
    assert turns == ["reporter", "maintainer", "maintainer", "reporter"]


def test_the_sweep_answers_what_was_never_delivered(either_database, github, bot, watching):
    old = github.open_issue(missing_file(), created_at="2020-01-01T00:00:00Z")
    new = github.open_issue(VAGUE)
    github.take_events()
    catch_up(bot.engine, bot.site)
    bot.settle()
    assert github.answers(old) == []
    assert github.labels(new) == ["needs-info"]
    github.comment(new, missing_file())
    github.issues[new].data["updated_at"] = "2099-01-01T00:00:00Z"  # Never the same second.
    github.take_events()
    catch_up(bot.engine, bot.site)
    bot.settle()
    assert github.labels(new) == ["area: data"]


def test_a_first_start_answers_no_existing_issue(github, bot):
    github.open_issue(missing_file())
    github.take_events()
    catch_up(bot.engine, bot.site)
    assert bot.queue() == []


def test_only_deliveries_that_we_lack_are_asked_for_again(github, bot):
    for _ in range(5):
        github.open_issue(VAGUE)
    github.label(1, "bug")
    lost, recovered, stored, refused, fine, unwanted = github.take_events()
    github.outbox.append(stored)
    bot.hear()
    github.attempts += [(lost, 0), (recovered, 502), (recovered, 202), (stored, 504)]
    github.attempts += [(refused, 400)] * 6 + [(fine, 202)] * 120 + [(unwanted, 0)]
    catch_up(bot.engine, bot.site)
    asked = [call.names["delivery_id"] for call in github.calls if call.path.endswith("/attempts")]
    assert asked == ["0"]


def test_characters_that_no_database_takes(either_database, github, bot):
    number = github.open_issue(missing_file("data/a\x00b\ud83d.txt"), "\x00\ud83d")
    bot.settle()
    assert "Couldn't open file" in github.answer(number)
