import pytest

from tests.bot.doubles.posts import (
    OUT_OF_MEMORY,
    QUESTION,
    QUESTION_TITLE,
    VAGUE,
    heading,
    missing_file,
)
from triage.bot.policy.settings import PATH

RULE = """
cause = "flux-capacitor"
on = "message"
pattern = 'flux capacitor drained'
summary = "Ask @everyone to charge it."
sources = ["https://example.org/flux"]
[[fix]]
text = "Charge it."
[examples]
matches = ["flux capacitor drained"]
rejects = ["flux capacitor full"]
"""


@pytest.fixture
def opened(github, bot):
    def open_with(settings, body, title="It fails"):
        github.files[PATH] = settings
        number = github.open_issue(body, title)
        bot.settle()
        return number

    return open_with


@pytest.mark.parametrize(
    "settings",
    [
        "dry_run: true",
        "dry-run: 'true'\n",
        "dry_run: true\nlabels: [",
        "dry-run: 'true'\nlabels: [",
        "dry_run: true\r\n".encode("utf-8-sig"),
        "dry_run: true\r\n".encode("utf-16"),
    ],
)
def test_a_dry_run_is_recorded_but_never_posted(github, bot, opened, settings):
    opened(settings, missing_file())
    assert github.writes == []
    assert bot.rows("SELECT cause, replied_at FROM issues") == [("file-not-found", None)]


def test_questions_can_be_answered(github, opened):
    number = opened("answer_questions: true", QUESTION, QUESTION_TITLE)
    assert heading(github.answer(number)) == "### No failure to diagnose"


@pytest.mark.parametrize(
    ("settings", "before", "after"),
    [
        ("labels: false", [], []),
        (
            "labels: {needs_info: 'Status/Waiting?', area: 'c-{area}'}",
            ["Status/Waiting?"],
            ["c-data"],
        ),
        ("labels: {area: ''}", ["needs-info"], []),
    ],
)
def test_labels(github, bot, opened, settings, before, after):
    number = opened(settings, VAGUE)
    assert github.labels(number) == before
    github.comment(number, missing_file())
    bot.settle()
    assert github.labels(number) == after


def test_a_disabled_rule_does_not_fire(bot, opened):
    opened("disabled_rules: [gpu-out-of-memory]", OUT_OF_MEMORY)
    assert bot.rows("SELECT cause FROM v_hits WHERE cause = 'gpu-out-of-memory'") == []


def test_an_extra_rule_fires_and_can_mention_nobody(github, opened):
    github.files["rules/flux.toml"] = RULE
    number = opened("extra_rules: [rules/flux.toml]", "```\nflux capacitor drained\n```")
    assert "Ask `@everyone` to charge it." in github.answer(number)


def test_extra_items_are_asked_for_until_given(github, bot, opened):
    settings = "checklist:\n- {label: Your camera, command: lsusb, given: [ZED, RealSense]}"
    number = opened(settings, VAGUE)
    assert "- [ ] Your camera: `lsusb`" in github.answer(number)
    github.comment(number, "It is a realsense.")
    bot.settle()
    assert "- [x] Your camera" in github.answer(number)


def test_the_fork_is_assumed_only_where_the_log_does_not_tell(bot, opened):
    opened("fork: pjreddie", missing_file())
    opened("fork: pjreddie", OUT_OF_MEMORY)
    programs = bot.rows("SELECT program FROM v_issues ORDER BY number")
    assert programs == [("darknet-pjreddie",), ("darknet-alexeyab",)]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("fork: hank\nlabels: [", "line 2"),
        ("- a list", "setting: value"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("a: !!python/object:os.getcwd {}", "constructor"),
        ("dry_run: !!bool perhaps", "perhaps"),
        ("dry_run: !!timestamp soon", "partly ignored"),
        ('labels: {area: "\\ud83d"}', "emoji"),
        ("[" * 5000, "recursion"),
        ("#" * 70_000, "larger than"),
        (b"\x00\x01\xff", "special characters"),
        ("lables: false", "lables: no such setting"),
        ("fork: darknet9", "fork: "),
        ("disabled_rules: [no-such-rule]", "no-such-rule"),
        ("extra_rules: [../secret.toml]", "extra_rules: "),
        ("extra_rules: [absent.toml]", "absent.toml: no such file"),
        ("extra_rules: [slow.toml]", "slow.toml: pattern"),
        ("extra_rules: [loop.toml]", "loop.toml: summary"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_broken_file_is_reported_and_never_stops_triage(github, opened, settings, complaint):
    github.files["slow.toml"] = RULE.replace("drained'", "(a+)+b'")
    github.files["loop.toml"] = RULE.replace("Ask", "{% for x in y %}{% endfor %}")
    comment = github.answer(opened(settings, missing_file()))
    assert "data/train.txt" in comment
    assert complaint in comment.partition("Maintainers:")[2]


def test_the_sound_settings_apply_beside_a_broken_one(github, opened):
    assert github.labels(opened("labels: false\nfork: 9", missing_file())) == []
