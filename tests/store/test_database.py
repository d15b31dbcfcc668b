import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, text

import triage.store.work_tables  # noqa: F401
from tests.postgres import free_port
from triage.errors import TriageError
from triage.store import location
from triage.store.database import open_database
from triage.store.details import issue_details
from triage.store.history import rerun
from triage.store.migrations import REVISION_TABLE, upgrade
from triage.store.queries.filters import Selection
from triage.store.queries.named import QUERIES, ask
from triage.store.rules import load_rules
from triage.store.standing import apply_ruling
from triage.store.tables import metadata
from triage.store.work import failed_work

OPEN = "import sys; from triage.store.database import open_database; open_database(sys.argv[1])"


def test_the_migrations_equal_the_table_definitions(engine):
    def ours(name, kind, parents):
        return not (name or "").startswith("search")  # Each database has its own kind of index.

    options = {"version_table": REVISION_TABLE, "include_name": ours}
    with engine.connect() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_processes_may_start_together(kind, request, tmp_path):
    url = str(tmp_path / "new.db") if kind == "sqlite" else request.getfixturevalue("postgres_url")
    command = [sys.executable, "-c", OPEN, url]
    started = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    assert [(p.communicate()[1], p.returncode) for p in started] == [("", 0)] * 3


def test_an_up_to_date_database_opens_without_alembic(sqlite):
    script = f"{OPEN}; print('alembic' in sys.modules)"
    command = [sys.executable, "-c", script, sqlite.url.database]
    assert subprocess.check_output(command, text=True).strip() == "False"


def test_the_default_is_a_private_file_in_the_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("TRIAGE_DB")
    monkeypatch.setattr(location, "data_folder", lambda: tmp_path / "a b?c" / "100%")
    assert len(load_rules(open_database())) > 0
    mode = (tmp_path / "a b?c" / "100%" / "triage.db").stat().st_mode
    assert os.name == "nt" or mode & 0o077 == 0


def test_the_first_schema_is_upgraded(tmp_path):
    url = f"sqlite:///{tmp_path / 'old.db'}"
    with create_engine(url).begin() as connection:
        upgrade(connection, "0001")
    assert ask(open_database(url), "issues").rows == []


def test_a_database_from_a_newer_release_is_refused(engine):
    with engine.begin() as connection:
        connection.execute(text(f"UPDATE {REVISION_TABLE} SET version_num = '9999'"))
    with pytest.raises(TriageError, match=r"newer release \(schema 9999"):
        open_database(engine.url.render_as_string(hide_password=False))


def test_another_file_is_refused_and_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("These are my notes, not a database.")
    with pytest.raises(TriageError, match=r"notes\.txt: file is not a database$"):
        open_database(str(notes))
    assert notes.read_text() == "These are my notes, not a database."
    with pytest.raises(TriageError, match="cannot create the database"):
        open_database(str(notes / "below.db"))


def test_damage_found_later_is_one_line_too(sqlite):
    sqlite.dispose()
    path = Path(sqlite.url.database)
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))
    with pytest.raises(TriageError, match=r"malformed$"):
        load_rules(sqlite)


@pytest.mark.parametrize("url", ["mysql://u:hunter2@h/d", "://", "postgresql://u:hunter2@h:x/d"])
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(TriageError) as refusal:
        open_database(url)
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_is_down_is_one_line_without_the_password():
    with pytest.raises(TriageError, match="cannot use the database") as refusal:
        open_database(f"postgres://me:hunter2@127.0.0.1:{free_port()}/triage")
    assert "hunter2" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "dump", sorted(Path(__file__).parent.glob("released/*.sql")), ids=lambda p: p.stem
)
def test_a_released_database_always_opens(dump, tmp_path):
    """These dumps are never regenerated: a release with a new schema adds its own."""
    with closing(sqlite3.connect(tmp_path / "released.db")) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    engine = open_database(str(tmp_path / "released.db"))
    assert load_rules(engine).get("widget").summary == "The widget is loose."
    assert all(ask(engine, name).rows for name in QUERIES.keys() - {"advice", "questions"})
    assert [row[0] for row in ask(engine, "issues", Selection({"search": "显卡"})).rows] == [3]
    assert [work.number for work in failed_work(engine)] == [3]
    rerun(engine)
    details = issue_details(engine, 1)
    assert (details.issue["cause"], details.issue["review"]) == ("widget-loose", "confirmed")
    run = issue_details(engine, 7).assessment.report.runs[0]
    assert run.networks[0].layers[0].kind == "conv"
    assert run.training.curve


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_the_first_releases_rulings_are_kept_and_counted(kind, request, tmp_path):
    url = (
        f"sqlite:///{tmp_path}/a.db"
        if kind == "sqlite"
        else request.getfixturevalue("postgres_url")
    )
    issues = [
        (1, "diagnosed", "no-display", "no-display", "confirmed", "cause"),
        (2, "diagnosed", "no-display", None, "corrected", "wrong"),
        (3, "needs-info", None, "gpu-too-old", "corrected", "cause"),
    ]
    old = create_engine(url)
    with old.begin() as connection:
        upgrade(connection, "0003")
        for number, verdict, found, cause, review, said in issues:
            values = {"n": number, "v": verdict, "f": found, "c": cause, "r": review, "k": said}
            for statement in (
                "INSERT INTO issues (id, repository, number, day, verdict, cause, turn, state,"
                " review, diagnosed_cause, rule, solved, sample, created_at, updated_at, title)"
                " VALUES (:n, 'o/r', :n, '2024-01-01', :v, :c, 'reporter', 'open', :r, :f, :f,"
                " FALSE, FALSE, {0}, {0}, '')",
                "INSERT INTO feedback (issue_id, author, kind, cause, rule, created_at)"
                " VALUES (:n, 'helper', :k, :c, :f, {0})",
            ):
                connection.execute(text(statement.format("'2024-01-01 00\\:00\\:00'")), values)
    old.dispose()
    engine, standing = (
        open_database(url),
        "SELECT verdict, cause, review, ruling, turn FROM v_issues ORDER BY id",
    )
    with engine.begin() as connection:
        migrated = connection.execute(text(standing)).all()
        for number, *_ in issues:
            apply_ruling(connection, number)
        assert connection.execute(text(standing)).all() == migrated
    engine.dispose()
    assert migrated == [
        ("diagnosed", "no-display", "confirmed", "cause", "reporter"),
        ("needs-info", None, "corrected", "wrong", "reporter"),
        ("diagnosed", "gpu-too-old", "corrected", "cause", "reporter"),
    ]
