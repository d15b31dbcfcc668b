"""`triage import`, `triage query`, `triage kb backtest` and `triage dashboard`'s refusals."""

import json
import os
import socket
import time
from datetime import UTC, datetime

import pytest

from tests.store.stored import GADGET, GADGET_RULE, HEALTHY, fill
from triage.cli import main
from triage.store.database import open_database

pytestmark = pytest.mark.usefixtures("filled_database")


@pytest.fixture
def triage(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def test_import_skips_what_it_cannot_read_and_never_doubles(triage, tmp_path):
    folder = tmp_path / "logs"
    (folder / "deeper").mkdir(parents=True)
    (folder / "deeper" / "post.md").write_text(f"# It jams\r\n\r\n{GADGET}", encoding="utf-16")
    (folder / "fine.log").write_text(HEALTHY)
    (folder / "empty.log").touch()
    (folder / ".hidden").write_text(GADGET)
    for _ in range(2):
        status, said, complaint = triage("import", folder)
        assert (status, "Stored 2 of 3 files" in said) == (2, True)
        assert "empty.log" in complaint and complaint.count("\n") == 1
    listed = triage(
        "query", "--sql", "SELECT number, title FROM v_issues ORDER BY 1", "--format=csv"
    )
    assert listed[1] == "number,title\n1,It jams\n2,fine.log\n"


def test_import_names_files_by_their_folder_and_counts_copies_once(triage, tmp_path):
    for name, text in {"a": GADGET, "b": HEALTHY, "c": HEALTHY, "d": "", ".git": GADGET}.items():
        (tmp_path / "logs" / name).mkdir(parents=True)
        (tmp_path / "logs" / name / "train.log").write_text(text)
    os.utime(tmp_path / "logs" / "a" / "train.log", (0, time.time() + 9 * 86400))
    for new in (2, 0):
        _, said, complaint = triage("import", tmp_path / "logs")
        assert f"issues: 2, of which {new} new (1 needs-info, 1 no-failure)" in said
        assert "d/train.log is empty" in complaint
    issues = json.loads(triage("query", "issues", "--format=json")[1])
    assert {issue["title"] for issue in issues} == {"a/train.log", "c/train.log"}
    assert datetime.fromisoformat(issues[0]["created_at"]) <= datetime.now(UTC)


def test_a_table_of_issues_fits_a_terminal_and_csv_has_every_column(triage):
    fill(open_database())
    for name in ("issues", "waiting"):
        table = triage("query", name)[1]
        assert "Report 4" in table and max(map(len, table.splitlines())) < 100
        assert "cudnn" in triage("query", name, "--format=csv")[1]


def test_a_named_query_in_each_format(triage):
    fill(open_database())
    (top,) = json.loads(triage("query", "top-causes", "--format", "json")[1])
    assert (top["cause"], top["count"]) == ("widget-loose", 2)
    assert triage("query", "gpu-cuda", "--cuda", "9.2", "--format", "csv")[1].endswith(
        "Pascal,9.2,1\n"
    )
    assert "Turing" in triage("query", "gpu-cuda", "--limit", "1")[1].splitlines()[-1]
    assert "top-causes" in triage("query")[1]


def test_backtest_and_rerun(triage, tmp_path):
    fill(open_database())
    rule = tmp_path / "gadget.toml"
    rule.write_text(GADGET_RULE, encoding="utf-8-sig")
    said = triage("kb", "backtest", rule, "--disable", "widget")[1]
    assert said.endswith("1 gained, 0 changed and 2 lost, of 6 stored issues.\n")
    changes = json.loads(triage("kb", "backtest", "widget", "--cuda=9.2", "--format=json")[1])
    assert [(change["effect"], change["number"]) for change in changes] == [("gained", 2)]
    triage("kb", "disable", "widget")
    assert "result: 2." in triage("kb", "rerun")[1]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["query", "absent"], "no query 'absent'"),
        (["query", "issues", "--since", "May"], "a day such as"),
        (["query", "--sql", "SELECT * FROM absent"], "no such table"),
        (["query", "--sql", "SELECT 1", "--os", "linux"], "use WHERE"),
        (["import", "absent-folder"], "no such file or folder"),
        (["import", ".", "--repository", "o/r"], "plain name"),
        (["kb", "backtest"], "name a rule"),
        (["kb", "backtest", "absent"], "neither a file nor"),
        (["kb", "backtest", "--disable", "absent"], "no enabled rule"),
        (["dashboard", "--port", "70000"], "cannot listen"),
    ],
)
def test_a_refusal_is_one_line(triage, arguments, reason):
    status, said, complaint = triage(*arguments)
    assert (status, said, complaint.count("\n")) == (2, "", 1)
    assert reason in complaint


def test_a_port_in_use_is_named(triage):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in triage("dashboard", "--port", port)[2]
