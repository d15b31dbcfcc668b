import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bot.doubles.posts import (
    OUT_OF_MEMORY,
    QUESTION,
    QUESTION_TITLE,
    VAGUE,
    heading,
    missing_file,
)
from triage.bot.conversation.commands import parse_command
from triage.bot.conversation.hidden_state import State, state_in, with_state
from triage.bot.service.catch_up import catch_up
from triage.engine.rules.shipped import describe

FEEDBACK = "SELECT author, kind, cause, rule, agrees FROM v_feedback ORDER BY author"


@pytest.fixture
def number(github, bot):
    number = github.open_issue(missing_file())
    bot.settle()
    return number


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/triage", ("look", None)),
        ("Here is mine.\r\n/triage please\r\n", ("look", None)),
        ("/Triage WRONG, it is the driver", ("wrong", None)),
        ("/triage mute", ("mute", None)),
        ("/triage cause `gpu-too-old`.", ("cause", "gpu-too-old")),
        ("```\nlog\n```\n/triage", ("look", None)),
        ("```one line```\n/triage", ("look", None)),
        ("> /triage mute", None),
        ("Try typing /triage mute", None),
        ("```\n/triage mute\n```", None),
        ("> A stranger wrote\u2028/triage mute", None),
        ("> A stranger wrote\x0c/triage mute", None),
        ("```\n```bash\n/triage mute\n```", None),
        ("````\n```\n/triage mute\n````", None),
        ("~~~\n    ~~~\n/triage mute", None),
        ("1. ```\n   /triage mute\n   ```\n/triage", ("look", None)),
        ("<!--\n/triage mute\n-->\n/triage", ("look", None)),
        ("<!-- a note -->\n/triage", ("look", None)),
        ("<PRE>\n/triage mute\n</pre>", None),
        ("    /triage mute", None),
        ("/triage/darknet/src/main.c", None),
    ],
)
def test_what_is_a_command(body, command):
    assert parse_command(body) == command


@given(st.text(), st.text())
def test_no_text_can_forge_or_break_the_hidden_state(text, label):
    state = State(labels=(label + " --> <!--",), withdrawn={3: "cause"})
    body = with_state(with_state(text, State(guest="forged")), state)
    assert state_in(body) == state
    assert body.rpartition("\n")[2].count("-->") == 1


def test_no_comment_passes_githubs_limit():
    assert len(with_state("x" * 100_000, State())) < 65_536


@pytest.mark.parametrize("login", ["stranger", "reader", "reporter"])
@pytest.mark.parametrize("command", ["wrong", "mute", "cause gpu-too-old"])
def test_without_triage_rights_a_command_has_no_effect(github, bot, number, login, command):
    writes = len(github.writes)
    github.comment(number, f"/triage {command}", login)
    bot.settle()
    assert len(github.writes) == writes
    assert bot.rows(FEEDBACK) == []
    github.change_issue(number, body=OUT_OF_MEMORY)
    bot.settle()
    assert github.labels(number) == ["area: gpu"]


def test_a_strangers_bare_triage_starts_nothing(github, bot):
    number = github.open_issue(missing_file())
    github.take_events()
    github.comment(number, "/triage", "stranger")
    github.comment(number, "I think it is CUDA out of memory.\n/triage", "reader")
    bot.settle()
    assert github.writes == []


def test_triage_on_a_question_gets_a_short_answer_and_no_label(github, bot):
    number = github.open_issue(QUESTION, QUESTION_TITLE)
    github.comment(number, "/triage")
    bot.settle()
    assert heading(github.answer(number)) == "### No failure to diagnose"
    assert github.labels(number) == []


def test_cause_replaces_the_diagnosis_and_counts_against_the_rule(github, bot, number):
    github.comment(number, "/triage cause gpu-too-old", "helper")
    bot.settle()
    assert heading(github.answer(number)) == f"### {describe('gpu-too-old').title}"
    assert github.labels(number) == ["area: gpu"]
    assert bot.rows(FEEDBACK) == [("helper", "cause", "gpu-too-old", "file-not-found", 0)]


def test_cause_can_confirm_and_the_last_word_counts(github, bot, number):
    github.comment(number, "/triage cause gpu-too-old", "owner")
    github.comment(number, "/triage cause file-not-found", "owner")
    bot.settle()
    assert "data/train.txt" in github.answer(number)
    assert bot.rows(FEEDBACK) == [("owner", "cause", "file-not-found", "file-not-found", 1)]


def test_naming_a_rule_brings_its_steps(github, bot):
    number = github.open_issue(VAGUE)
    github.comment(number, "/triage cause gpu-allocation-failed", "owner")
    bot.settle()
    assert "\n1. " in github.answer(number)
    assert bot.rows("SELECT cause FROM v_issues") == [("gpu-out-of-memory",)]


def test_a_misspelt_cause_is_pointed_out_and_changes_no_verdict(github, bot, number):
    github.comment(number, "/triage cause gpu-to-old", "owner")
    bot.settle()
    assert "There is no cause `gpu-to-old`; try `gpu-too-old`." in github.answer(number)
    assert "data/train.txt" in github.answer(number)
    assert bot.rows(FEEDBACK) == []


def test_wrong_withdraws_that_cause_but_not_a_later_one(github, bot, number):
    github.comment(number, "/triage wrong", "helper")
    github.comment(number, "/triage")
    bot.settle()
    assert "marked the earlier answer as wrong" in github.answer(number)
    assert "data/train.txt" not in github.answer(number)
    assert "area: data" not in github.labels(number)
    github.change_issue(number, body=OUT_OF_MEMORY)
    bot.settle()
    assert github.labels(number) == ["area: gpu"]
    assert bot.rows(FEEDBACK) == [("helper", "wrong", None, "file-not-found", 0)]


def test_wrong_and_mute_in_quick_succession_both_apply(github, bot, number):
    github.comment(number, "/triage wrong", "owner")
    github.comment(number, "/triage mute", "owner")
    bot.settle()
    assert "data/train.txt" not in github.answer(number)


def test_mute_holds_until_a_maintainer_lifts_it(github, bot, number):
    writes = len(github.writes)
    github.comment(number, "/triage mute", "helper")
    github.change_issue(number, body=OUT_OF_MEMORY)
    github.comment(number, "/triage")
    github.comment(number, missing_file() + "/triage", "stranger")
    bot.settle()
    assert len(github.writes) == writes
    assert bot.rows(FEEDBACK) == [("helper", "mute", None, "file-not-found", None)]
    github.comment(number, "/triage", "owner")
    bot.settle()
    assert github.labels(number) == ["area: gpu"]


def test_thumbs_are_stored_and_can_be_taken_back(github, bot, number):
    ours = github.answers(number)[0]["id"]
    for content, login in (("+1", "ann"), ("-1", "bob"), ("heart", "cy")):
        github.react(ours, content, login)
    catch_up(bot.engine, bot.site)
    up, down = ("ann", "up", None, "file-not-found", 1), ("bob", "down", None, "file-not-found", 0)
    assert bot.rows(FEEDBACK) == [up, down]
    del github.reactions[ours][0]
    github.comment(number, "Thanks.")
    bot.settle()
    assert bot.rows(FEEDBACK) == [down]


def test_a_guest_gets_one_answer_of_their_own(github, bot, number):
    reporters = github.answer(number)
    github.comment(number, missing_file("guest/list.txt"), "stranger")
    github.comment(number, "/triage", "stranger")
    bot.settle()
    github.comment(number, OUT_OF_MEMORY + "/triage", "stranger")
    bot.settle()
    first, second = (comment["body"] for comment in github.answers(number))
    assert first == reporters
    assert "**stranger**" in second
    assert "guest/list.txt" in second
    assert "out of memory" in second
    assert github.labels(number) == ["area: data"]


def test_a_guests_removed_answer_stays_removed(github, bot, number):
    github.comment(number, OUT_OF_MEMORY + "/triage", "stranger")
    bot.settle()
    github.delete_comment(github.answers(number)[1]["id"])
    github.comment(number, "/triage", "stranger")
    bot.settle()
    assert len(github.answers(number)) == 1


def test_guests_are_answered_three_a_day(github, bot, number):
    for guest in range(5):
        github.comment(number, OUT_OF_MEMORY + "/triage", f"guest{guest}")
    bot.settle()
    assert len(github.answers(number)) == 1 + 3
    for comment in github.issues[number].comments:
        comment["created_at"] = "2020-01-01T00:00:00Z"
    github.comment(number, "/triage", "guest4")
    bot.settle()
    assert len(github.answers(number)) == 1 + 4
    assert "**guest4**" in github.answers(number)[-1]["body"]
