"""The bot's whole life, against a real Gitea."""

import time

import pytest

from tests.bot.doubles.fake import PERSONAL_TOKEN
from tests.bot.doubles.posts import OUT_OF_MEMORY, VAGUE, missing_file
from tests.bot.doubles.servers import Server, wait_for
from triage.bot.service.catch_up import catch_up
from triage.bot.service.sites import configured_sites
from triage.cli import main
from triage.store.database import open_database

LOG = b"Couldn't open file: data/attached.txt\n"


def test_from_a_vague_report_to_thanks(tracker, server, rows):
    number = tracker.open_issue(VAGUE)
    tracker.wait_for(number, "- [ ]")
    assert tracker.labels(number) == ["needs-info"]
    tracker.comment(number, missing_file())
    tracker.wait_for(number, "the newer answer is [below](#issuecomment-", place=0)
    assert "data/train.txt" in tracker.answers(number)[1]["body"]
    assert tracker.labels(number) == ["area: data"]
    tracker.comment(number, "That worked, thanks.")
    done = [(tracker.url[7:], tracker.name, "nobody", "worked")]
    wait_for(lambda: rows("SELECT host, repository, turn, outcome FROM v_issues") == done, "it")
    assert len(tracker.answers(number)) == 2
    assert tracker.tokens["bot"] not in server.log_file.read_text()


def test_only_a_maintainers_command_counts(tracker, server, rows):
    number = tracker.open_issue(missing_file())
    tracker.wait_for(number, "data/train.txt")
    tracker.comment(number, "/triage cause no-display", "stranger")
    tracker.comment(number, "/triage wrong", "helper")
    tracker.wait_for(number, "marked the earlier answer as wrong")
    wait_for(lambda: rows("SELECT author, kind FROM v_feedback") == [("helper", "wrong")], "it")
    tracker.comment(number, f"/triage\n{OUT_OF_MEMORY}", "stranger")
    tracker.wait_for(number, "On the log that **stranger** posted")


@pytest.mark.parametrize("tracker", [False, True], indirect=True, ids=["public", "private"])
def test_attachments_are_read_whether_linked_or_not(tracker, server):
    unlinked, linked = tracker.open_issue(VAGUE), tracker.open_issue(VAGUE)
    tracker.attach(unlinked, "train.log", LOG)
    link = f"[my.log](/attachments/{tracker.attach(linked, 'train.log', LOG)})"
    tracker.call("PATCH", f"issues/{linked}", "reporter", body=f"{VAGUE} {link}")
    for number in (unlinked, linked):
        assert ".log:1" in tracker.wait_for(number, "data/attached.txt")["body"]


@pytest.mark.parametrize("tracker", [True], indirect=True)
def test_the_token_opens_no_other_issues_attachment(tracker, capsys):
    private = tracker.attach(tracker.open_issue(VAGUE), "train.log", LOG)
    number = tracker.open_issue(f"It fails: [a.log](/attachments/{private})")
    assert main(["reply", f"{tracker.name}#{number}", "--dry-run"]) == 0
    assert "attached.txt" not in (printed := capsys.readouterr().out)
    assert "- [ ] The last lines of your attachment" in printed


@pytest.mark.parametrize("folder", [".forgejo", ".github"])
def test_reply_obeys_the_settings(tracker, folder):
    tracker.save_file(f"{folder}/triage.yml", "labels: {area: 'Kind/{area}'}")
    number = tracker.open_issue(missing_file())
    for name in (f"{tracker.name}#{number}", f"{tracker.url}/{tracker.name}/issues/{number}"):
        assert main(["reply", name]) == 0
    assert (len(tracker.answers(number)), tracker.labels(number)) == (1, ["Kind/data"])


def test_a_locked_issue_and_a_removed_label_are_left_alone(tracker):
    locked, other = tracker.open_issue(VAGUE), tracker.open_issue(VAGUE)
    tracker.call("PUT", f"issues/{locked}/lock", lock_reason="Spam")
    for number in (locked, other):
        main(["reply", f"{tracker.name}#{number}"])
    tracker.call("DELETE", f"issues/{other}/labels")
    tracker.comment(other, "It is Windows 10.")
    main(["reply", f"{tracker.name}#{other}"])
    assert (tracker.answers(locked), tracker.labels(other)) == ([], [])


def test_a_repository_and_its_mirror_do_not_collide(tracker, github, monkeypatch, rows, capsys):
    github.rename(tracker.name)
    github.open_issue(OUT_OF_MEMORY)
    for _ in range(55):  # More than a page.
        tracker.open_issue(missing_file())
    monkeypatch.setenv("GITHUB_TOKEN", PERSONAL_TOKEN)
    for name in (tracker.name, f"{tracker.url}/{tracker.name}"):
        assert main(["backfill", name]) == 0
    firsts = rows("SELECT repository, cause FROM v_issues WHERE number = 1 ORDER BY host")
    assert firsts == [(tracker.name, "gpu-out-of-memory"), (tracker.name, "file-not-found")]
    capsys.readouterr()
    for filters, count in (([], 56), (["--host", "github"], 1), (["--host", tracker.url[7:]], 55)):
        main(["query", "issues", "--repository", tracker.name, "--format", "csv", *filters])
        assert capsys.readouterr().out.count("\n") == count + 1
    assert not any(call.token == tracker.tokens["bot"] for call in github.calls)


def test_a_catch_up_finds_thumbs_a_new_name_and_a_deletion(tracker, server, rows):
    kept, deleted = tracker.open_issue(missing_file()), tracker.open_issue(missing_file())
    ours = tracker.wait_for(kept, "train.txt")["id"]
    wait_for(
        lambda: len(rows("SELECT id FROM v_issues")) == 2 and not rows("SELECT id FROM work"),
        "both",
    )
    tracker.call("POST", f"issues/comments/{ours}/reactions", "stranger", content="+1")
    tracker.call(
        "DELETE", f"hooks/{tracker.call('GET', 'hooks')[0]['id']}"
    )  # As Forgejo is silent.
    tracker.call("DELETE", f"issues/{deleted}")
    tracker.name = tracker.call("PATCH", "", name=tracker.name[6:] + "-new")["full_name"]
    engine, [site] = open_database(), configured_sites()
    for _ in range(2):
        catch_up(engine, site)
    left = [(tracker.name, kept)]
    wait_for(lambda: rows("SELECT repository, number FROM v_issues") == left, "the deletion")
    assert rows("SELECT kind, agrees FROM v_feedback") == [("up", 1)]
    engine.dispose()


def test_an_issue_opened_while_it_was_down_is_answered_and_an_older_one_is_not(
    tracker, request, tmp_path, rows
):
    old = tracker.open_issue(missing_file())
    opened = time.time()
    wait_for(lambda: time.time() > opened + 2, "a later second")
    port = request.getfixturevalue("port")
    missed = tracker.open_issue(missing_file())
    with Server({}, tmp_path / "log", port):
        tracker.wait_for(missed, "data/train.txt")
    assert tracker.answers(old) == []


def test_adding_twice_leaves_one_webhook(tracker, port):
    assert main(["forgejo", "add", tracker.name, "--url", f"http://127.0.0.1:{port}/webhook"]) == 0
    assert len(tracker.call("GET", "hooks")) == 1


@pytest.mark.parametrize(
    ("login", "complaint"),
    [("nobody", "does not accept"), ("stranger", "write access"), ("bot", "FORGEJO_ADMIN_TOKEN")],
)
def test_adding_says_what_is_wrong(tracker, monkeypatch, capsys, login, complaint):
    monkeypatch.setenv("FORGEJO_TOKEN", tracker.tokens.get(login, "0" * 40))
    assert main(["forgejo", "add", tracker.name, "--url", "http://127.0.0.1:9"]) == 2
    assert complaint in capsys.readouterr().err
