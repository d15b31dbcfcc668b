"""Nothing that the first release documented may break. `first.json` and `first.sql` are its own
output, and are never regenerated."""

import argparse
import inspect
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

import triage
from tests.reports import SAMPLE, assessed, rules_from
from triage.bot.policy.settings import PATH, read_settings
from triage.cli import main
from triage.cli.commands import load
from triage.darknet.knowledge import SIGNALS
from triage.darknet.released import released_values, typed_values
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import shared_steps, shipped_rules
from triage.intake.source import Source
from triage.maintenance.validation import faults
from triage.model.report import Finding, Report
from triage.pipeline import assess_report, assess_sources
from triage.store.database import open_database
from triage.store.details import issue_details
from triage.store.history import backtest, rerun
from triage.store.rules import load_rules, stored_rules
from triage.web.dashboard import create_dashboard

HERE = Path(__file__).parent
FIRST = json.loads((HERE / "first.json").read_text(encoding="utf-8"))
COMPLETE = "sources = ['https://example.org']\nexamples = { matches = ['a'], rejects = ['b'] }\n"


def valid_plain_rule(body):
    [rule] = rules = rules_from(ours=body + COMPLETE)
    assert list(faults(rule)) == []
    return rules


def test_every_rule_keeps_its_id_and_its_cause():
    released = {rule: cause for cause, rules in FIRST["rules"].items() for rule in rules}
    assert len(released) == 370
    assert {rule: shipped_rules().get(rule).cause for rule in released} == released


def test_every_signal_keeps_its_type_and_a_rule_may_read_it():
    assert len(FIRST["signals"]) == 169
    assert {name: SIGNALS[name].type.__name__ for name in FIRST["signals"]} == FIRST["signals"]
    steps = ", ".join(f"{{ text = '{name} {{{{ {name} | d(0) }}}}' }}" for name in FIRST["signals"])
    rules = valid_plain_rule(f"pattern = 'no kernel'\nfix = [{steps}]\n")
    fix = [step.text for step in assessed(SAMPLE.read_text(), rules).diagnoses[0].fix]
    assert [step.split()[0] for step in fix] == [*FIRST["signals"]]
    assert "build.gpu_switches GPU=1 CUDNN=1" in fix


@pytest.mark.parametrize("name", FIRST["steps"])
def test_every_shared_step_may_be_used(name):
    rules = valid_plain_rule(f"pattern = 'widget'\nfix = [{{ use = '{name}' }}]\n")
    settings = ("", "RTX 3080 with CUDA 10.2 on Ubuntu", "It is my GT 610")
    logs = [
        f"{setting}\n```\n$ ./darknet detector test\nthe widget is loose\n```"
        for setting in settings
    ]
    assert shared_steps(name)
    assert any(assessed(log, rules).diagnoses[0].fix for log in logs)


@pytest.mark.parametrize(("check", "values"), FIRST["findings"])
def test_a_plain_rule_gets_a_findings_values_as_the_same_text(check, values):
    typed = Finding(check, [], typed_values(Finding(check, [], values)))
    assert released_values(typed) == values
    steps = ", ".join(f"{{ text = '{name}={{{{ match.{name} }}}}' }}" for name in values)
    rules = valid_plain_rule(
        f"on = 'finding'\npattern = '{check}'\nfix = [{{ text = '-' }}, {steps}]\n"
    )
    report = Report()
    report.findings.append(typed)
    fix = assess_report(report, rules).diagnoses[0].fix
    assert [step.text for step in fix[1:]] == [f"{name}={value}" for name, value in values.items()]


def flags_of(parser, name):
    for action in parser._actions:
        yield from ((name, flag) for flag in [None, *action.option_strings])
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from flags_of(inner, f"{name} {word}")


@pytest.mark.parametrize(("command", "flags"), FIRST["flags"].items())
def test_every_command_keeps_its_flags(command, flags):
    load(name := command.split()[0]).configure(parser := argparse.ArgumentParser())
    assert {(command, flag) for flag in [None, *flags]} <= set(flags_of(parser, name))


def keys_of(value, path=""):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from [path + key, *keys_of(inner, f"{path}{key}.")]
    for inner in value if isinstance(value, list) else ():
        yield from keys_of(inner, path)


def test_the_json_keeps_its_keys():
    with_a_note = "Is this warning a problem?\n Warning: You set batch=4 lower than 64!"
    samples = [*map(Source.from_path, SAMPLE.parent.iterdir()), Source.from_text("a", with_a_note)]
    answers = [triage.to_json(assess_sources([s], shipped_rules(), explain=True)) for s in samples]
    assert set(FIRST["json_keys"]) <= set(keys_of(answers))


@pytest.mark.parametrize(("name", "parameters"), FIRST["python"].items())
def test_python_names_keep_their_parameters(name, parameters):
    assert name in triage.__all__
    if parameters:
        assert [*inspect.signature(getattr(triage, name)).parameters][
            : len(parameters)
        ] == parameters


def test_the_dashboard_keeps_its_routes():
    routes = create_dashboard(open_database(), "x" * 32).routes
    today = {f"{method} {r.path}" for r in routes for method in getattr(r, "methods", ())}
    assert set(FIRST["routes"]) <= today


@pytest.fixture
def upgraded(tmp_path):
    """An override, a rule with a slip in it, a switch, feedback, and four issues."""
    dump = (HERE.parent / "store" / "released" / "0003.sql").read_text(encoding="utf-8")
    tables = re.split(r"(?m)^INSERT INTO (?!triage_revision)", dump)[0]
    with closing(sqlite3.connect(tmp_path / "triage.db")) as connection:
        connection.executescript(tables + (HERE / "first.sql").read_text(encoding="utf-8"))
    engine = open_database()
    yield engine
    engine.dispose()


def test_own_rules_overrides_and_switches_stay(upgraded, caplog):
    states = {s.id: (s.origin, s.enabled) for s in stored_rules(upgraded)}
    assert {rule: state for rule, state in states.items() if state != ("shipped", True)} == {
        "batch-one-refused": ("shipped", False),
        "our-names": ("local", True),
        "steps-refused": ("override", True),
    }
    assert len(states) == len(shipped_rules()) + 1
    [overridden] = triage.diagnose("STEPS policy must have steps and scales in cfg file").diagnoses
    assert overridden.fix[0].text.startswith("Ask Support")
    assert triage.diagnose("Error: You set incorrect value batch=1 for Training!").diagnoses == []


def test_a_rule_with_a_slip_still_answers_though_check_now_names_the_slip(
    upgraded, tmp_path, capsys
):
    pasted = 'doctor found "names-count" 1 file="obj.names" names="2" classes="3"'
    assert triage.diagnose(pasted).diagnoses[0].summary == "We count 2 names."
    main(["kb", "export", str(tmp_path / "out")])
    assert main(["kb", "check", str(tmp_path / "out")]) == 1
    assert "unknown signal 'match.naems'" in capsys.readouterr().out
    files = {
        PATH: b"extra_rules: [a.toml]",
        "a.toml": (tmp_path / "out/our-names.toml").read_bytes(),
    }
    settings = read_settings(files.get, RuleSet([]))
    assert len(settings.extra_rules) == 1
    [named] = settings.problems
    assert "unknown signal 'match.naems'" in named


def test_its_issues_keep_their_rules_and_feedback_when_run_again(upgraded):
    def rows():
        queries = (
            "SELECT issue_id, rule, role FROM v_hits",
            "SELECT * FROM v_feedback",
            "SELECT id, cause, review FROM v_issues",
        )
        with upgraded.connect() as connection:
            return [sorted(map(tuple, connection.execute(text(query)))) for query in queries]

    before = rows()
    assert (1, "no-input-printed", "diagnosis") in before[0]
    rerun(upgraded)
    assert rows() == before
    said = [diagnosis.summary for diagnosis in issue_details(upgraded, 4).assessment.diagnoses]
    assert any("1,200" in summary for summary in said)


def test_a_backtest_finds_its_lines_though_they_were_stored_without_fields(upgraded):
    assert not load_rules(upgraded).get("no-input-printed").pattern
    changes = backtest(upgraded, disable=["no-input-printed"]).changes
    assert [(change.id, change.effect) for change in changes] == [(1, "lost")]
