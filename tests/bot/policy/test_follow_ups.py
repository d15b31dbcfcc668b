"""New comments for real news, and what came of our advice."""

import gzip
import io
import zipfile

import pytest

from tests.bot.doubles.fake import HANG_UP
from tests.bot.doubles.posts import OUT_OF_MEMORY, VAGUE, heading, missing_file
from tests.bot.doubles.world import BOT
from triage.rendering.markdown import MARKER

OUTCOMES = "SELECT outcome FROM v_outcomes ORDER BY outcome"
TURN = "SELECT turn, outcome FROM v_issues"
NO_DISPLAY = "```\n(predictions:71): Gtk-WARNING **: cannot open display: \n```"


@pytest.fixture
def thread(github, bot):
    def write(opening, *comments, **fields):
        number = github.open_issue(opening, **fields)
        bot.settle()
        for comment in comments:
            github.comment(number, *([comment] if isinstance(comment, str) else comment))
            bot.settle()
        return [comment["body"] for comment in github.answers(number)]

    return write


@pytest.mark.parametrize("how", ["comment", "edit"])
def test_a_log_that_settles_it_gets_a_new_comment_and_the_first_is_trimmed(
    github, bot, thread, how
):
    thread(VAGUE)
    if how == "comment":
        github.comment(1, missing_file())
    else:
        github.change_issue(1, body=missing_file())
    bot.settle()
    first, second = (comment["body"] for comment in github.answers(1))
    assert "- [ ]" not in first
    assert "data/train.txt" in second
    assert github.labels(1) == ["area: data"]
    assert bot.rows(TURN) == [("reporter", "no-word")]


def test_each_new_failure_leads_its_comment_and_there_are_two_at_most(github, bot, thread):
    later = f"That fixed it, but now:\n{OUT_OF_MEMORY}", missing_file("b.names"), NO_DISPLAY
    first, second, third = thread(missing_file(), *later, "Any news?")
    assert "Earlier: The GPU ran out of memory" in second
    assert "b.names" in third
    assert "train.txt" not in first + third
    assert "worked" in [outcome for (outcome,) in bot.rows(OUTCOMES)]


def test_an_error_that_nothing_explains_is_news_after_a_fix(thread):
    assert "sprocket" in thread(missing_file(), "Now:\n```\nCUDA Error: a sprocket\n```")[1]


@pytest.mark.parametrize(
    ("opening", "added"),
    [
        (VAGUE, "It is Windows 10."),
        (VAGUE, "```\nCUDA Error: a sprocket\n```"),
        (missing_file(), missing_file()),
        (OUT_OF_MEMORY, "Again:\n```\nCUDA Error: out of memory: File exists\n```"),
        (VAGUE, ("/triage cause no-display", "helper")),
        (VAGUE, f"Hm.\n\nFrom: Someone\nSent: Monday\nTo: me\n\n{missing_file()}"),
    ],
    ids=range(6),
)
def test_anything_less_is_no_news(thread, opening, added):
    assert len(thread(opening, added)) == 1


def test_a_fix_that_did_not_help_is_not_repeated_and_waits_for_a_maintainer(bot, thread):
    [comment] = thread(OUT_OF_MEMORY, f"That did not help.\n{OUT_OF_MEMORY}")
    assert "needs a maintainer" in comment
    assert bot.rows(TURN) == [("maintainer", "failed")]
    assert bot.rows("SELECT rule FROM v_outcomes") == bot.rows("SELECT rule FROM v_issues")


def test_words_written_before_our_comment_appeared_are_not_about_it(github, bot):
    number = github.open_issue(OUT_OF_MEMORY)

    def write_first(call):
        if call.verb == "POST" and call.path.endswith("/comments"):
            github.before = lambda _: None
            github.comment(number, "That did not help.")

    github.before = write_first
    bot.settle()
    [comment] = github.answers(number)
    assert "needs a maintainer" not in comment["body"]
    assert bot.rows(OUTCOMES) == [("no-word",)]


def test_thanks_leave_the_answer_as_it_is(bot, thread):
    title = "How do I resume training after it was interrupted?"
    [comment] = thread("", "Thanks, it works now.", title=title)
    assert heading(comment) == "### Continuing a training run"
    assert bot.rows(TURN) == [("nobody", "worked")]


def test_success_after_a_maintainers_advice_is_not_ours(bot, thread):
    thread(missing_file(), ("Use an absolute path.", "owner"), "That worked!")
    assert bot.rows(TURN) == [("nobody", "maintainer")]


@pytest.mark.parametrize("verb", ["POST", "PATCH"])
def test_a_write_in_doubt_doubles_nothing(github, bot, thread, verb):
    thread(VAGUE)
    ending = "/comments" if verb == "POST" else str(github.answers(1)[0]["id"])
    github.fail_once(verb, ending, HANG_UP, landed=True)
    github.comment(1, missing_file())
    bot.hear()
    bot.work()
    bot.skip_waits()
    bot.settle()
    assert len(github.answers(1)) == 2
    assert "data/train.txt" in github.answer(1)


def test_a_removed_follow_up_is_not_brought_back(github, bot, thread):
    thread(VAGUE, missing_file())
    github.delete_comment(github.answers(1)[1]["id"])
    github.comment(1, OUT_OF_MEMORY)
    bot.settle()
    assert len(github.answers(1)) == 1


def test_a_comment_of_the_first_release_gets_a_follow_up_only_for_news(github, bot):
    github.open_issue(missing_file())
    old = '<!-- darknet-triage-state {"basis":"0123","cause":"file-not-found"} -->'
    github.comment(1, f"{MARKER}\n### A file is missing\n\n{old}", BOT)
    github.comment(1, "+1", "stranger")
    bot.settle()
    assert len(github.answers(1)) == 1
    github.comment(1, OUT_OF_MEMORY)
    bot.settle()
    assert len(github.answers(1)) == 2


def test_an_upload_that_is_absent_for_a_while_loses_no_answer(github, bot, thread):
    address = github.upload("train.log", b"Couldn't open file: data/attached.txt\n")
    thread(f"It fails: [train.log]({address})")
    github.uploads.clear()
    github.comment(1, "Any news?")
    bot.settle()
    assert "data/attached.txt" in github.answer(1)
    assert (bot.rows("SELECT cause FROM v_issues"), bot.queue()) == ([("file-not-found",)], [1])


def test_an_upload_that_comes_late_is_tried_again(github, bot, thread):
    address = github.upload("train.log", b"Couldn't open file: data/attached.txt\n")
    late, github.uploads = github.uploads, {}
    thread(f"It fails: [train.log]({address})")
    github.uploads = late
    bot.skip_waits()
    bot.settle()
    assert "data/attached.txt" in github.answer(1)
    assert bot.queue() == []


def test_an_upload_is_read_once_however_many_strangers_write(github, thread):
    address = github.upload("a.gz", gzip.compress(b"Couldn't open file: data/attached.txt\n"))
    thread(f"It fails: [a.gz]({address})", ("+1", "stranger"), ("+1", "reader"))
    assert len(github.downloads) == 1


@pytest.mark.parametrize("kind", ["zip", "gz"])
def test_too_large_an_archive_is_refused_unread_and_the_limit_is_told(github, thread, kind):
    data, packed = b"Couldn't open file: data/attached.txt\n" * 2_900_000, io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("a.log", data)
    else:
        packed.write(gzip.compress(data, 1))
    [comment] = thread(f"It fails: [a.{kind}]({github.upload(f'a.{kind}', packed.getvalue())})")
    assert "limit of 100 MB" in comment
    assert "attached.txt" not in comment


@pytest.mark.parametrize("command", ["/triage wrong", "/triage cause no-display"])
def test_advice_that_a_maintainer_replaced_needed_a_maintainer(bot, thread, command):
    thread(missing_file(), (command, "helper"), ("+1", "stranger"))
    assert bot.rows(OUTCOMES) == bot.rows("SELECT outcome FROM v_issues") == [("maintainer",)]
