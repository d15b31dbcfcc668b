"""What the bot says on a thread, and when it keeps quiet."""

import io
import shutil

import pytest
from PIL import Image, ImageDraw

from tests.bot.doubles.posts import (
    OUT_OF_MEMORY,
    QUESTION,
    QUESTION_TITLE,
    VAGUE,
    heading,
    missing_file,
)
from tests.bot.doubles.world import BOT
from triage.cli import main
from triage.rendering.markdown import MARKER


def answered(github, bot, body, **fields):
    number = github.open_issue(body, **fields)
    bot.settle()
    return number


def test_the_comment_is_what_parse_prints(github, bot, tmp_path, capsys):
    number = answered(github, bot, missing_file())
    (tmp_path / "post").write_text(f"# It fails\n{missing_file()}")
    main(["parse", str(tmp_path / "post"), "--format", "markdown"])
    printed = capsys.readouterr().out.replace(f"{tmp_path / 'post'}:5", "line 4")
    text, _, hidden = github.answer(number).rpartition("\n")
    assert text == printed.replace("line 5", "line 4")
    assert hidden.startswith("<!--")
    assert github.labels(number) == ["area: data"]


@pytest.mark.parametrize("how", ["comment", "edit"])
def test_with_follow_ups_off_a_log_updates_the_comment_and_drops_needs_info(github, bot, how):
    github.files[".github/triage.yml"] = "follow_up: false"
    number = answered(github, bot, VAGUE)
    [first] = github.answers(number)
    assert "- [ ]" in first["body"]
    assert github.labels(number) == ["needs-info"]
    if how == "comment":
        github.comment(number, missing_file())
    else:
        github.change_issue(number, body=missing_file())
    bot.settle()
    assert [comment["id"] for comment in github.answers(number)] == [first["id"]]
    assert "data/train.txt" in github.answer(number)
    assert github.labels(number) == ["area: data"]


def test_a_follow_up_is_found_on_a_later_page(github, bot):
    github.largest_page = 2
    number = answered(github, bot, VAGUE)
    for _ in range(5):
        github.comment(number, "Same here.", "stranger")
    github.comment(number, missing_file())
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_nothing_is_written_when_there_is_nothing_new_to_say(github, bot):
    number = answered(github, bot, VAGUE)
    github.comment(number, missing_file())
    bot.settle()
    writes = len(github.writes)
    github.comment(number, "Thanks, I will try.")
    github.comment(number, "Any news?", "stranger")
    bot.settle()
    assert len(github.writes) == writes


def test_other_peoples_logs_are_not_the_reporters(github, bot):
    number = answered(github, bot, VAGUE)
    github.comment(number, missing_file("theirs/list.txt"), "stranger")
    github.comment(number, OUT_OF_MEMORY, "owner")
    quoted = "".join(f"> {line}\n" for line in missing_file("theirs/list.txt").splitlines())
    github.comment(number, f"{quoted}\nMine looks different.")
    bot.settle()
    assert "theirs" not in github.answer(number)
    assert github.labels(number) == ["needs-info"]


def test_a_reporters_own_log_counts_even_in_a_quote(github, bot):
    number = answered(github, bot, VAGUE)
    github.comment(number, "".join(f"> {line}\n" for line in missing_file().splitlines()))
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_a_huge_thread_gets_a_comment_of_the_usual_size(github, bot):
    number = github.open_issue(missing_file("data/" + "`@x" * 20_000), "x" * 256)
    for place in range(30):
        github.comment(number, f"> the same long remark, quoted {place} times\n" * 1500)
    bot.settle()
    assert "Couldn't open file" in github.answer(number)
    assert len(github.answer(number)) < 5000


def test_a_quote_of_our_old_answer_is_no_evidence(github, bot):
    number = answered(github, bot, OUT_OF_MEMORY)
    old = github.answer(number)
    github.comment(number, "".join(f"> {line}\n" for line in old.splitlines()) + "\nWrong log.")
    github.change_issue(number, body=VAGUE)
    bot.settle()
    github.comment(number, "Any news?")
    bot.settle()
    assert github.labels(number) == ["needs-info"]


@pytest.mark.parametrize(
    "fields",
    [
        {"body": QUESTION, "title": QUESTION_TITLE},
        {"body": None, "title": "Hello"},
        {"body": OUT_OF_MEMORY, "pull_request": {"url": None}},
        {"body": OUT_OF_MEMORY, "login": "other[bot]"},
        {"body": OUT_OF_MEMORY, "locked": True},
        {"body": OUT_OF_MEMORY, "state": "closed"},
    ],
    ids=["question", "null body", "pull request", "bot", "locked", "closed"],
)
def test_silence(github, bot, fields):
    answered(github, bot, **fields)
    assert github.writes == []


def test_a_question_that_turns_into_a_failure_is_answered(github, bot):
    number = answered(github, bot, QUESTION, title=QUESTION_TITLE)
    github.comment(number, missing_file())
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_an_issue_by_a_deleted_account_is_answered_but_other_ghosts_are_not_its_author(github, bot):
    number = answered(github, bot, VAGUE, login=None)
    github.comment(number, missing_file(), None)
    bot.settle()
    assert github.labels(number) == ["needs-info"]


def test_a_closed_issues_comment_is_left_alone(github, bot):
    number = answered(github, bot, VAGUE)
    writes = len(github.writes)
    github.close_issue(number)
    github.comment(number, missing_file())
    bot.settle()
    assert len(github.writes) == writes


def test_an_old_issue_is_answered_only_on_request(github, bot):
    number = github.open_issue(missing_file())
    github.take_events()
    github.comment(number, "Still happens.")
    bot.settle()
    assert github.writes == []
    github.comment(number, "/triage")
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_a_removed_comment_stays_removed_until_a_maintainer_asks(github, bot):
    number = answered(github, bot, VAGUE)
    github.comment(number, "/triage", "owner")
    bot.settle()
    github.delete_comment(github.answers(number)[0]["id"])
    github.take_events()  # Even if the news of it never arrives.
    github.comment(number, missing_file() + "/triage")
    bot.settle()
    assert github.answers(number) == []
    github.comment(number, "/triage", "helper")
    bot.settle()
    assert "data/train.txt" in github.answer(number)


def test_a_removed_label_stays_removed(github, bot):
    number = answered(github, bot, VAGUE)
    github.unlabel(number, "needs-info")
    for body in (VAGUE + " On Windows 10.", missing_file(), VAGUE):
        github.change_issue(number, body=body)
        bot.settle()
        assert "needs-info" not in github.labels(number)


def test_a_maintainers_own_labels_are_never_removed(github, bot):
    number = answered(github, bot, missing_file())
    for name in ("needs-info", "area: build", "bug"):
        github.label(number, name)
    github.change_issue(number, body=OUT_OF_MEMORY)
    bot.settle()
    assert github.labels(number) == ["needs-info", "area: build", "bug", "area: gpu"]


def test_a_maintainers_edit_stands_until_the_reporter_says_more(github, bot):
    number = answered(github, bot, missing_file())
    [ours] = github.answers(number)
    github.edit_comment(ours["id"], ours["body"].replace("###", "### Indeed:"), "owner")
    github.comment(number, "Me too.", "stranger")
    bot.settle()
    assert "Indeed" in heading(github.answer(number))


@pytest.mark.parametrize("login", ["stranger", "reporter", "other[bot]"])
def test_a_pasted_marker_has_no_effect(github, bot, login):
    pasted = github.answer(answered(github, bot, VAGUE))
    number = github.open_issue(missing_file())
    github.comment(number, pasted, login)
    bot.settle()
    assert github.answer(number, login) == pasted
    assert "data/train.txt" in github.answer(number)


def test_a_second_copy_of_our_comment_is_taken_down(github, bot):
    number = answered(github, bot, missing_file())
    [first] = github.answers(number)
    github.comment(number, first["body"], BOT)
    github.comment(number, "Why twice?")
    bot.settle()
    assert github.answers(number) == [first]


def test_when_the_failure_is_edited_away_so_is_the_diagnosis(github, bot):
    number = answered(github, bot, missing_file())
    github.change_issue(number, body=QUESTION, title=QUESTION_TITLE)
    bot.settle()
    assert github.answer(number).startswith(f"{MARKER}\n### No failure")
    assert github.labels(number) == []


def test_three_earlier_issues_are_linked_quietly_and_solved_ones_first(github, bot):
    for _ in range(4):
        answered(github, bot, missing_file())
    answered(github, bot, OUT_OF_MEMORY)
    github.close_issue(1)
    github.close_issue(2, "not_planned")
    bot.settle()
    comment = github.answer(answered(github, bot, missing_file()))
    link = "[issue {0}](https://redirect.github.com/acme/darknet/issues/{0})".format
    assert f"cause: {link(1)} (solved), {link(4)}, {link(3)}.\n" in comment
    assert "//github.com/acme" not in comment


def test_on_enterprise_no_link_points_straight_at_an_earlier_issue(github, bot):
    answered(github, bot, missing_file(), html_url="https://git.example/acme/darknet/issues/1")
    comment = github.answer(answered(github, bot, missing_file()))
    assert "[issue 1](https://git.example/acme/darknet/issues?q=1&state=all)" in comment


def test_an_attachment_is_read_without_the_token(github, bot):
    address = github.upload("train.log", b"Couldn't open file: data/attached.txt\n")
    comment = github.answer(answered(github, bot, f"It fails: [train.log]({address})"))
    assert "train.log:1" in comment
    assert "data/attached.txt" in comment
    assert {token for _, token in github.downloads} == {""}


@pytest.mark.parametrize("fault", ["gone", "binary", "host not listed"])
def test_an_attachment_that_cannot_be_read_never_loses_the_reply(github, bot, monkeypatch, fault):
    address = github.upload("train.log", bytes(range(256)) * 20)
    if fault == "gone":
        github.uploads.clear()
    elif fault == "host not listed":
        monkeypatch.setenv("TRIAGE_ATTACHMENT_HOSTS", "")
    comment = github.answer(answered(github, bot, f"It crashes: [train.log]({address})"))
    assert "- [ ] The last lines of your attachment" in comment
    assert bool(github.downloads) == (fault == "binary")


def test_a_download_that_fails_later_does_not_undo_the_answer(github, bot):
    address = github.upload("train.log", b"Couldn't open file: data/attached.txt\n")
    number = answered(github, bot, f"It fails: [train.log]({address})")
    github.uploads.clear()
    github.comment(number, "Me too.", "stranger")
    bot.settle()
    assert "data/attached.txt" in github.answer(number)


@pytest.mark.parametrize("installed", [True, False])
def test_a_screenshot_is_read_or_else_its_text_is_asked_for(github, bot, monkeypatch, installed):
    if not installed:
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    lines = (
        "$ ./darknet detector train data/obj.data cfg/obj.cfg\nCouldn't open file: data/shot.txt"
    )
    image, png = Image.new("L", (900, 120), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 20), lines, font_size=26, spacing=12)
    image.save(png, "PNG")
    address = github.upload("shot.png", png.getvalue())
    comment = github.answer(answered(github, bot, f"It fails.\n![image]({address})"))
    assert ("data/shot.txt" if installed else "- [ ] The text in your screenshot") in comment
