"""Databases and a few issues for the store's and the dashboard's tests.

The errors are invented, so that no shipped rule explains them and only WIDGET_RULE does.
"""

from datetime import UTC, datetime, timedelta

import pytest

from triage.engine.rules.rule_files import parse_rule
from triage.intake.source import Source
from triage.rendering.markdown import render_comment
from triage.store.database import open_database
from triage.store.feedback import record_feedback, replace_reactions
from triage.store.imports import read_and_keep
from triage.store.issues import Advice, Issue, save_issue
from triage.store.rules import load_rules, save_rule

WIDGET = "CUDA Error: the widget has come loose\n"
GADGET = "CUDA Error: gadget 17 jammed in /data/run3/a.bin\n"
HEALTHY = "data/dog.jpg: Predicted in 24.1 milli-seconds.\ndog: 98%\n"
TURING = " CUDA-version: 10020 (10020), GPU count: 1\n 0 : compute_capability = 750, cudnn_half = 0, GPU: Tesla T4\n"  # noqa: E501
PASCAL = " CUDA-version: 9020 (9020), GPU count: 1\n 0 : compute_capability = 610, cudnn_half = 0, GPU: GeForce GTX 1080\n"  # noqa: E501
WIDGET_RULE = """\
cause = "widget-loose"
on = "message"
pattern = "widget has come loose"
summary = "The widget is loose."
sources = ["https://example.org/widget"]
fix = [{ text = "Tighten it." }]
examples = { matches = ["CUDA Error: the widget has come loose"], rejects = ["widget is fine"] }
"""
GADGET_RULE = WIDGET_RULE.replace("widget has come loose", "gadget 17 jammed").replace(
    "widget", "gadget"
)


@pytest.fixture
def sqlite(filled_database):
    engine = open_database()
    yield engine
    engine.dispose()


@pytest.fixture
def postgres(postgres_url):
    engine = open_database(postgres_url)
    yield engine
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def engine(request):
    return request.getfixturevalue(request.param)


def day(number):
    return datetime(2024, 3, 1, 12, tzinfo=UTC) + timedelta(days=number - 1)


def add_rule(engine, rule_id, text):
    rule = parse_rule(text, f"{rule_id}.toml")
    save_rule(engine, rule, text)
    return rule


def add_issue(engine, number, body, **details):
    details = {
        "repository": "o/r",
        "title": f"Report {number}",
        "created_at": day(number),
    } | details
    excerpt, assessment = read_and_keep([Source.from_post("issue", body)], load_rules(engine))
    issue = Issue(number=number, **details)
    return save_issue(engine, issue, excerpt, assessment, render_comment(assessment))


def fill(engine):
    """Six issues, whose ids equal their numbers."""
    add_rule(engine, "widget", WIDGET_RULE)
    for number, body, seconds in ((1, TURING + WIDGET, 2), (2, PASCAL + WIDGET, 10)):
        replied = day(number) + timedelta(seconds=seconds)
        advice = [Advice("widget", "worked" if number == 1 else "no-word")]
        add_issue(engine, number, body, last_speaker="bot", replied_at=replied, advice=advice)
    add_issue(engine, 3, TURING + GADGET, last_speaker="reporter", title="Ärger mit 显卡")
    other_gadget = "D:\\yolo>darknet.exe detect\nCUDA Error: gadget 4 jammed in data\\b.bin\n"
    add_issue(engine, 4, other_gadget, last_speaker="reporter", repository="O/Other")
    add_issue(engine, 5, HEALTHY, state="closed", answered_at=day(6))
    add_issue(engine, 6, "CUDA Error: a sprocket is missing\n", last_speaker="maintainer")
    record_feedback(engine, 1, "maintainer", "cause", "widget-loose", at=day(7))
    replace_reactions(engine, 2, [("first", "up"), ("second", "down")])
    return engine
