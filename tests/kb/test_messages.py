"""`messages/` lists what the programs can print, each with its rule or a reason to have none."""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.reports import report_of
from triage.engine.matching import read_line
from triage.engine.rules.shipped import shipped_rules
from triage.patterns.compiling import compile_pattern

FOLDER = Path(__file__).parent / "messages"
INVENTORIES = sorted(path.name for path in FOLDER.iterdir() if path.name.endswith(".tsv"))


def rows_of(name):
    lines = (FOLDER / name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_every_program_has_an_inventory():
    assert {"pjreddie.tsv", "alexeyab.tsv", "hank.tsv", "caffe-yolov3.tsv"} <= set(INVENTORIES)


@pytest.mark.parametrize("name", INVENTORIES)
def test_each_message_has_a_place_and_either_a_rule_or_a_reason(name):
    rows = rows_of(name)

    assert list(rows[0]) == ["message", "where", "rule", "reason"]
    assert [row for row in rows if not (row["message"] and row["where"])] == []
    assert [row for row in rows if bool(row["rule"]) == bool(row["reason"])] == []


@pytest.mark.parametrize("name", INVENTORIES)
def test_each_named_rule_matches_its_message(name):
    rules = shipped_rules()

    def matches(row):
        rule = rules.get(row["rule"])
        report = report_of(f"```\n{row['message']}\n```")
        lines = [line for run in report.runs for line in run.messages]
        if rule.on in ("message", "error") and rule.statements:
            return any(read_line(replace(rule, on="message"), line) is not None for line in lines)
        return rule.pattern and compile_pattern(rule.pattern).search(row["message"])

    assert [row for row in rows_of(name) if row["rule"] and not matches(row)] == []
