import pytest
from starlette.testclient import TestClient

from tests.bot.doubles.posts import (
    OUT_OF_MEMORY,
    QUESTION,
    QUESTION_TITLE,
    VAGUE,
    heading,
    missing_file,
)
from tests.bot.doubles.routes import refusal
from triage.bot.policy.settings import PATH
from triage.web.dashboard import create_dashboard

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
        "dry_run: !!bool perhaps",
        "dry_run: tru",
        "dry_run:true",
        "\tdry_run = true",
        "#" * 70_000,
    ],
    ids=lambda value: repr(value)[:30],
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
        ("fork: !!bool perhaps", "perhaps"),
        ("fork: !!timestamp soon", "partly ignored"),
        ("extra_rules: [example.toml]", "example.toml: examples.matches"),
        ("extra_rules: [relation.toml]", "relation.toml: refines"),
        ('labels: {area: "\\ud83d"}', "emoji"),
        ("[" * 5000, "recursion"),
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
    github.files["example.toml"] = RULE.replace('["flux capacitor drained', '["other words')
    github.files["relation.toml"] = 'refines = ["no-such-rule"]' + RULE
    comment = github.answer(opened(settings, missing_file()))
    assert "data/train.txt" in comment
    assert complaint in comment.partition("Maintainers:")[2]


def test_the_sound_settings_apply_beside_a_broken_one(github, opened):
    assert github.labels(opened("labels: false\nfork: 9", missing_file())) == []


@pytest.mark.parametrize(
    "settings",
    [
        "labels: false\n\tfork: hank\ndisabled_rules: [gpu-out-of-memory]",
        "\tlabels: false\ndisabled_rules:\n\t- gpu-out-of-memory",
        "labels: {needs_info: \ndisabled_rules: [gpu-out-of-memory",
        "labels: flase\ndisabled_rules: gpu-out-of-memory",
    ],
)
def test_a_slip_allows_nothing_that_the_file_forbids(github, bot, opened, settings):
    number = opened(settings, OUT_OF_MEMORY)
    assert "Maintainers:" in github.answer(number)
    assert github.labels(number) == []
    assert bot.rows("SELECT cause FROM v_hits WHERE cause = 'gpu-out-of-memory'") == []


def test_a_file_that_may_not_be_read_is_told_everywhere(github, bot, opened, caplog):
    github.before = lambda call: refusal(403, "No") if "/contents/" in call.path else None
    with caplog.at_level("INFO"):
        number = opened("dry_run: true", missing_file())
    assert "cannot be read" in github.answer(number).partition("Maintainers:")[2]
    assert any("cannot be read" in str(getattr(line, "fields", "")) for line in caplog.records)
    dashboard = TestClient(create_dashboard(bot.engine, "a-token-for-this-test"))
    assert "cannot be read" in dashboard.get("/login?token=a-token-for-this-test").text
    github.before = lambda call: None
    opened("", missing_file())
    assert "cannot be read" not in dashboard.get("/").text
