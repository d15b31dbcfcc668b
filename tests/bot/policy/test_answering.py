import pytest

from tests.bot.doubles.posts import QUESTION, QUESTION_TITLE, heading
from tests.cli.test_answers import OWN

TITLE, BODY = "How to count objects?", "How can I count the objects of each class in a video?"
COUNTING = "### Counting and tracking objects"
FEEDBACK = "SELECT kind, rule, agrees FROM v_feedback ORDER BY kind"


@pytest.fixture
def opened(github, bot):
    def open_issue(settings="", title=TITLE, body=BODY):
        github.files[".github/triage.yml"] = settings.encode()
        number = github.open_issue(body, title=title)
        bot.settle()
        return number

    return open_issue


def test_a_question_is_answered_as_likely_and_gets_no_label(github, bot, opened):
    comment = github.answer(number := opened())
    assert heading(comment) == COUNTING
    assert "likely" in comment
    assert github.labels(number) == []
    stored = bot.rows("SELECT verdict, cause, rule, turn FROM issues")
    assert stored == [("no-failure", None, "count-and-track", "reporter")]


@pytest.mark.parametrize(
    "settings", ["answer_questions: false", "disabled_rules: [count-and-track]"]
)
def test_answers_can_be_switched_off(github, opened, settings):
    opened(settings)
    assert github.writes == []


def test_a_repository_may_have_its_own_answer(github, opened):
    github.files["our-cluster.toml"] = OWN.encode()
    number = opened("extra_rules: [our-cluster.toml]", "How do I book a cluster node?", "")
    assert heading(github.answer(number)) == "### Our cluster"


@pytest.mark.parametrize("settings", ["", "answer_questions: false"])
def test_a_maintainer_can_post_an_answer(github, bot, opened, settings):
    number = opened(settings, QUESTION_TITLE, QUESTION)
    assert github.writes == []
    github.comment(number, "/triage answer licence", "helper")
    bot.settle()
    comment = github.answer(number)
    assert heading(comment) == "### The licence"
    assert "A maintainer chose this answer." in comment
    assert "likely" not in comment


def test_a_misspelt_topic_is_told_and_changes_nothing(github, bot, opened):
    github.comment(number := opened(), "/triage answer license", "helper")
    bot.settle()
    assert "There is no answer `license`; try `licence`." in github.answer(number)
    assert heading(github.answer(number)) == COUNTING


def test_wrong_takes_an_answer_back_and_counts_against_it(github, bot, opened):
    github.comment(number := opened(), "/triage wrong", "helper")
    bot.settle()
    assert "marked the earlier answer as wrong" in github.answer(number)
    assert "tracker" not in github.answer(number)
    assert bot.rows(FEEDBACK) == [("wrong", "count-and-track", False)]
