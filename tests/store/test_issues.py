from datetime import timedelta, timezone
from pathlib import Path

import pytest
from sqlalchemy import func, select

from tests.store.stored import (
    GADGET,
    PASCAL,
    TURING,
    WIDGET,
    WIDGET_RULE,
    add_issue,
    add_rule,
    day,
    fill,
)
from triage.model.report import Evidence
from triage.store import tables
from triage.store.details import issue_details
from triage.store.feedback import record_feedback, replace_reactions
from triage.store.issues import delete_issue, delete_repository, find_issue, similar_issues
from triage.store.queries.filters import Selection
from triage.store.queries.named import count_issues
from triage.store.text.excerpts import END_CHARACTERS, Excerpt


def stored(engine, issue_id, *names):
    return tuple(issue_details(engine, issue_id).issue[name] for name in names)


def test_an_issue_comes_back_with_its_text_facts_and_reply(engine):
    details = issue_details(fill(engine), 1)
    assert details.lines["issue"][3] == WIDGET.strip()
    assert details.assessment.diagnoses[0].evidence[0].line == 3
    assert details.assessment.report.runs[0].errors[0].source == "cuda"
    assert "The widget is loose." in details.reply
    assert stored(engine, 1, "generation", "cuda", "created_at") == ("Turing", "10.2", day(1))


def test_saving_again_replaces_the_text_but_keeps_feedback_and_the_first_reply(engine):
    fill(engine)
    assert add_issue(engine, 1, WIDGET + "rewritten", repository="O/R", replied_at=day(9)) == 1
    assert stored(engine, 1, "reply_seconds", "review", "gpu") == (2, "confirmed", None)
    found = [count_issues(engine, Selection({"search": w})) for w in ("rewritten", "tesla widget")]
    assert found == [1, 0]


def test_days_are_counted_in_utc(engine):
    late = day(1).replace(hour=23, tzinfo=timezone(timedelta(hours=-5)))
    add_issue(engine, 1, WIDGET, created_at=late)
    assert stored(engine, 1, "day", "created_at") == ("2024-03-02", late)


def test_secrets_and_unstorable_characters_never_reach_the_database(engine):
    secret = "ghp_" + "a1" * 18
    body = f"CUDA Error: lost /home/alice/x with {secret}\nodd \0 \ud800 text"
    add_issue(engine, 1, body, title=f"In /home/alice/ \0 \ud800 {secret}")
    with engine.connect() as connection:
        everything = str(
            [
                connection.execute(select(t)).all()
                for t in tables.metadata.tables.values()
                if t is not tables.rules
            ]
        )
    assert "/home/user/x" in everything
    assert "alice" not in everything
    assert secret not in everything


def test_deleting_leaves_nothing_behind(engine):
    fill(engine)
    delete_issue(engine, "O/R", 3)
    assert (find_issue(engine, "o/r", 3), find_issue(engine, "o/r", 2)) == (None, 2)
    assert count_issues(engine, Selection({"search": "gadget"})) == 1
    delete_repository(engine, "o/r")
    kept = (tables.issues, tables.contents, tables.unexplained, tables.feedback)
    with engine.connect() as connection:
        assert [connection.scalar(select(func.count()).select_from(t)) for t in kept] == [
            1,
            1,
            1,
            0,
        ]


def test_deleted_text_leaves_the_sqlite_files(sqlite):
    path = Path(sqlite.url.database)
    add_issue(sqlite, 1, "CUDA Error: zanzibarian trouble")
    assert any(b"zanzibarian" in file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    delete_issue(sqlite, "o/r", 1)
    assert all(b"zanzibarian" not in f.read_bytes() for f in path.parent.glob(f"{path.name}*"))


@pytest.mark.parametrize(
    ("body", "details", "turn"),
    [
        (WIDGET, {"last_speaker": "bot"}, "reporter"),
        (WIDGET, {"last_speaker": "reporter"}, "maintainer"),
        (GADGET, {"last_speaker": "maintainer"}, "reporter"),
        (GADGET, {"last_speaker": "reporter", "state": "closed"}, "nobody"),
        (GADGET, {}, "maintainer"),
        (WIDGET, {}, "nobody"),
    ],
)
def test_whose_turn(sqlite, body, details, turn):
    add_rule(sqlite, "widget", WIDGET_RULE)
    assert stored(sqlite, add_issue(sqlite, 1, body, **details), "turn") == (turn,)


def test_similar_issues_are_earlier_alike_and_solved_first(engine):
    add_rule(engine, "widget", WIDGET_RULE)
    add_issue(engine, 1, WIDGET, solved=True)
    add_issue(engine, 2, TURING + WIDGET)
    add_issue(engine, 3, WIDGET)
    add_issue(engine, 4, PASCAL + WIDGET, solved=True)
    add_issue(engine, 5, TURING + GADGET)
    add_issue(engine, 6, TURING + WIDGET, repository="o/private")
    add_issue(engine, 8, TURING + WIDGET)
    ours = issue_details(engine, add_issue(engine, 7, TURING + WIDGET)).assessment
    assert [found.number for found in similar_issues(engine, "O/R", 7, ours)] == [1, 2, 3]


def test_the_latest_ruling_stands_however_often_old_ones_are_replayed(engine):
    fill(engine)
    record_feedback(engine, 1, "second", "cause", "other-cause", at=day(8))
    record_feedback(engine, 1, "maintainer", "cause", "widget-loose", at=day(7))
    assert stored(engine, 1, "cause", "review") == ("other-cause", "corrected")
    record_feedback(engine, 1, "second", "wrong", at=day(9))
    record_feedback(engine, 1, "second", "cause", "other-cause", at=day(8))
    assert stored(engine, 1, "cause", "diagnosed_cause") == (None, "widget-loose")
    said = [(entry["kind"], entry["agrees"]) for entry in issue_details(engine, 1).feedback]
    assert said == [("cause", True), ("wrong", False)]


def test_reactions_are_replaced(engine):
    replace_reactions(fill(engine), 2, [("first", "up"), ("third", "up")])
    said = {(entry["author"], entry["rule"]) for entry in issue_details(engine, 2).feedback}
    assert said == {("first", "widget"), ("third", "widget")}


def test_a_long_log_keeps_its_ends_and_its_evidence():
    excerpt = Excerpt()
    excerpt.add("log", "".join(f"line {number}\n" for number in range(1, 50_001)))
    kept = excerpt.lines([Evidence("log", 25_000, "line 25000", "log")])["log"]
    assert all(text == f"line {number}" for number, text in kept.items())
    assert {1, 25_000, 50_000} <= kept.keys()
    assert sum(map(len, kept.values())) < 2 * END_CHARACTERS
