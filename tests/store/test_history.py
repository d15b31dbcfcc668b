import pytest

from tests.store.stored import GADGET, GADGET_RULE, WIDGET_RULE, add_issue, add_rule, fill
from triage.engine.rules.rule_files import parse_rule
from triage.store import history
from triage.store.details import issue_details
from triage.store.feedback import record_feedback
from triage.store.history import backtest, rerun
from triage.store.queries.filters import Selection
from triage.store.queries.named import ask
from triage.store.rules import load_rules, set_enabled
from triage.store.work import waiting_work

PREVIEW = 'status = "preview"\n'


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(history, "BATCH", 2)


def effects(result):
    return [(change.number, change.effect) for change in result.changes]


def test_a_new_rule_gains_issues_and_nothing_is_stored(engine):
    before = ask(fill(engine), "issues")
    result = backtest(engine, [parse_rule(PREVIEW + GADGET_RULE, "gadget.toml")])
    assert (effects(result), result.tried) == ([(3, "gained")], 1)
    assert result.changes[0].after.startswith("gadget-loose")
    assert ask(engine, "issues") == before
    assert load_rules(engine).get("gadget") is None


def test_an_edit_changes_some_issues_and_loses_others(engine):
    edited = 'when = "gpu.capability > 7.0"\n' + WIDGET_RULE.replace("widget-loose", "other")
    result = backtest(fill(engine), [parse_rule(edited, "widget.toml")])
    assert effects(result) == [(2, "lost"), (1, "changed")]
    assert [change.contradicts for change in result.changes] == [None, "widget-loose"]


def test_a_rule_in_force_is_compared_with_its_absence(sqlite):
    rule = parse_rule(WIDGET_RULE, "widget.toml")
    assert effects(backtest(fill(sqlite), [rule])) == [(2, "gained"), (1, "gained")]
    assert effects(backtest(sqlite, disable=["widget"])) == [(2, "lost"), (1, "lost")]
    limited = backtest(sqlite, [rule], selection=Selection(limit=1))
    assert (effects(limited), limited.complete) == ([(2, "gained")], False)


@pytest.mark.parametrize("words", ['"odd" 100%_\\\\ sprocket', "ÜBERLAUF", "sprocket|cog"])
def test_choosing_candidates_misses_no_issue(engine, words):
    add_issue(engine, 1, 'CUDA Error: "odd" 100%_\\ Sprocket Überlauf')
    text = WIDGET_RULE.replace('pattern = "widget has come loose"', f"pattern = '{words}'")
    assert effects(backtest(engine, [parse_rule(text, "odd.toml")])) == [(1, "gained")]


def test_rerunning_updates_outcomes_and_queues_nothing(engine):
    assert rerun(fill(engine)) == 0
    add_rule(engine, "gadget", GADGET_RULE)
    set_enabled(engine, "widget", False)
    assert (rerun(engine), rerun(engine), waiting_work(engine)) == (3, 0, 0)
    confirmed, posted, unposted = (issue_details(engine, number) for number in (1, 2, 3))
    assert (confirmed.issue["cause"], posted.issue["cause"]) == ("widget-loose", None)
    assert "The widget is loose." in posted.reply
    assert "The gadget is loose." in unposted.reply
    assert unposted.issue["turn"] == "maintainer"


def test_an_imported_file_stops_waiting_once_it_is_explained(sqlite):
    add_issue(sqlite, 1, GADGET, digest="abc")
    rerun(sqlite, [add_rule(sqlite, "gadget", GADGET_RULE)])
    assert ask(sqlite, "waiting").rows == []


def test_an_imported_file_waits_until_a_maintainer_names_its_cause(engine):
    imported = add_issue(engine, 1, GADGET, digest="abc")
    posted = add_issue(engine, 2, GADGET, last_speaker="reporter")
    for issue_id in (imported, posted):
        record_feedback(engine, issue_id, "maintainer", "cause", "gpu-too-old")
    add_issue(engine, 1, GADGET, digest="abc")
    assert [issue["id"] for issue in ask(engine, "waiting").dicts()] == [posted]


def test_wrong_does_not_bind_a_later_rule(sqlite):
    record_feedback(fill(sqlite), 2, "maintainer", "wrong")
    set_enabled(sqlite, "widget", False)
    add_rule(sqlite, "better", WIDGET_RULE.replace("widget-loose", "real-cause"))
    rerun(sqlite)
    assert issue_details(sqlite, 2).issue["cause"] == "real-cause"


def test_a_preview_is_recorded_but_is_in_no_reply(engine):
    add_rule(engine, "gadget", PREVIEW + GADGET_RULE)
    details = issue_details(engine, add_issue(engine, 1, GADGET))
    assert len(ask(engine, "issues", Selection({"rule": "gadget"})).rows) == 1
    assert details.issue["cause"] is None
    assert "loose" not in details.reply
