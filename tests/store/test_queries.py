from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event, inspect

from tests.store.stored import fill
from triage.errors import InputError
from triage.store.queries.export import as_json
from triage.store.queries.filters import FILTERS, Selection
from triage.store.queries.named import QUERIES, ask, count_issues, values_of
from triage.store.queries.periods import periods
from triage.store.queries.sql import run_sql

GADGET_SHAPE = "gadget <n> jammed in <path>"
SELECTED = [
    ({"host": "github", "ruling": "cause"}, [1]),
    ({"host": "codeberg.org"}, []),
    ({"outcome": "worked", "advice": "widget"}, [1]),
    ({}, [6, 5, 4, 3, 2, 1]),
    ({"repository": "O/OTHER"}, [4]),
    ({"since": "2024-03-02", "until": "2024-03-03"}, [3, 2]),
    ({"verdict": "no-failure"}, [5]),
    ({"cause": "widget-loose"}, [2, 1]),
    ({"cause": "unknown", "state": "open"}, [6, 4, 3]),
    ({"turn": "maintainer"}, [4, 3]),
    ({"gpu": "Tesla T4"}, [3, 1]),
    ({"generation": "Pascal", "capability": "6.1", "cuda": "9.2"}, [2]),
    ({"gpu": "gtx1080", "generation": "PASCAL", "cause": "Widget-Loose"}, [2]),
    ({"gpu": "t4", "cuda": "10.2.89"}, [3, 1]),
    ({"cuda": "9"}, [2]),
    ({"generation": "Unknown"}, [6, 5, 4]),
    ({"os": "windows"}, [4]),
    ({"fork": "alexeyab", "until": "2024-03-03"}, [3, 2, 1]),
    ({"fork": "unknown", "since": "2024-03-06"}, [6]),
    ({"rule": "widget"}, [2, 1]),
    ({"shape": GADGET_SHAPE}, [4, 3]),
    ({"review": "confirmed"}, [1]),
    ({"answered": "yes"}, [5, 2, 1]),
    ({"search": "JAMMED gadget"}, [4, 3]),
    ({"search": "compute_capability 750"}, [3, 1]),
    ({"search": "ärger"}, [3]),
    ({"search": "显卡"}, [3]),
    ({"search": '"widget" * (loose) -'}, [2, 1]),
    ({"search": "widget OR gadget"}, []),
    ({"search": "%"}, []),
    ({"cause": "it's\0"}, []),
    ({"limit": "2", "offset": "1"}, [5, 4]),
]


def rows(engine, name, **filters):
    return ask(engine, name, Selection.parse(filters)).rows


def test_every_filter_selects_its_issues(engine):
    fill(engine)
    assert {name for filters, _ in SELECTED for name in filters} >= FILTERS.keys()
    for filters, numbers in SELECTED:
        assert [row[0] for row in rows(engine, "issues", **filters)] == numbers, filters


def test_the_answers(engine):
    fill(engine)
    assert rows(engine, "summary") == [(6, 2, 3, 1, 0.4, 2, 3, 3, 10)]
    assert rows(engine, "top-causes") == [("widget-loose", 2, "Widget loose", "other")]
    assert rows(engine, "gpu-cuda") == [("Turing", "10.2", 2), ("Pascal", "9.2", 1)]
    assert [row[0] for row in rows(engine, "waiting")] == [3, 4]
    days = rows(engine, "over-time", since="2024-03-02", until="2024-03-05")
    assert [row[3:] for row in days] == [(1, 0, 0), (0, 1, 0), (0, 1, 0), (0, 0, 1)]
    assert [(*row[:3], row[4]) for row in rows(engine, "unexplained")] == [
        (GADGET_SHAPE, 2, "2024-03-04", 4),
        ("a sprocket is missing", 1, "2024-03-06", 6),
    ]
    widget = next(row for row in rows(engine, "rules") if row[0] == "widget")
    assert widget[4:] == ("local", True, 2, "2024-03-02", 2, 1, 0.667)
    assert values_of(engine, "cuda") == ["9.2", "10.2"]
    assert values_of(engine, "repository") == ["o/other", "o/r"]


def test_both_databases_give_the_same_answers(sqlite, postgres):
    engines = fill(sqlite), fill(postgres)
    for name in QUERIES:
        for filters, _ in SELECTED:
            first, second = (as_json(ask(e, name, Selection.parse(filters))) for e in engines)
            assert first == second, (name, filters)
    for view in ("issues", "hits", "unexplained", "feedback", "rules"):
        first, second = (run_sql(engine, f"SELECT * FROM v_{view}") for engine in engines)
        assert first.columns == second.columns
        assert set(first.rows) == set(second.rows) != set()


def test_an_empty_database_has_answers(engine):
    assert rows(engine, "summary") == [(0, 0, 0, 0, None, 0, 0, 0, None)]
    assert {name for name in QUERIES if rows(engine, name)} == {
        "summary",
        "rules",
        "readers",
        "outcomes",
    }


@pytest.mark.parametrize(
    ("filters", "reason"),
    [
        ({"since": "last week"}, "a day such as"),
        ({"since": "2024-03-02", "until": "2024-03-01"}, "is after until"),
        ({"turn": "mine"}, "one of maintainer"),
        ({"colour": "red"}, "no filter 'colour'"),
        ({"limit": "-1"}, "whole number"),
        ({"offset": "9" * 30}, "whole number"),
        ({"search": "x" * 301}, "at most 300"),
    ],
)
def test_a_bad_filter_is_named(filters, reason):
    with pytest.raises(InputError, match=reason):
        Selection.parse(filters)


@given(st.dates(date(1970, 1, 1), date(2100, 1, 1)), st.integers(0, 8000))
def test_periods_cover_their_span_without_gaps(first, days):
    spans = periods(first, first + timedelta(days))
    assert spans[0].first <= first <= spans[0].last
    assert spans[-1].first <= first + timedelta(days) <= spans[-1].last
    assert all(a.last + timedelta(1) == b.first for a, b in pairwise(spans))
    assert len(spans) <= 48


def test_sql_reads(engine):
    statement = "SELECT id, id FROM v_issues WHERE title LIKE '%:t%' OR title LIKE '%t 2';"
    assert run_sql(fill(engine), statement).dicts() == [{"id": 2, "id_2": 2}]


def test_sql_cannot_write(engine, tmp_path):
    fill(engine)
    for statement in [
        "DELETE FROM issues",
        "DROP VIEW v_issues",
        "SELECT 1; DELETE FROM issues",
        "COMMIT; DELETE FROM issues",
        "WITH gone AS (DELETE FROM issues RETURNING id) SELECT * FROM gone",
        "SELECT * INTO copied FROM issues",
        "PRAGMA query_only = OFF",
        f"ATTACH '{tmp_path / 'copy.db'}' AS other",
        f"VACUUM INTO '{tmp_path / 'copy.db'}'",
        "",
    ]:
        with pytest.raises(InputError, match="one SELECT"):
            run_sql(engine, statement)
    assert len(rows(engine, "issues")) == 6
    assert not (tmp_path / "copy.db").exists()
    fill(engine)  # The pool's connections can still write.


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT rolpassword FROM pg_authid",
        'SELECT * FROM U&"\\0070g_authid"',
        "SELECT table_to_xml(('p' || 'g_authid')::regclass, true, true, '')",
        "SELECT PG_READ_FILE('PG_VERSION')",
        "SELECT lo_export(lo_from_bytea(0, 'x'), 'written')",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "SELECT current_setting('data_directory')",
    ],
)
def test_sql_cannot_reach_the_postgresql_server_itself(postgres, statement):
    with pytest.raises(InputError, match="stored data, without"):
        run_sql(postgres, statement)


def test_sql_may_hold_everyday_words_and_functions(engine):
    statement = "SELECT count(random()) FROM v_issues WHERE title NOT LIKE '%system jpg_file%'"
    assert run_sql(fill(engine), statement).rows == [(6,)]


def test_postgresql_searches_by_its_index(postgres):
    sent = []
    event.listen(fill(postgres), "before_cursor_execute", lambda *call: sent.append(call[2:4]))
    assert count_issues(postgres, Selection({"search": "cuda"})) == 5
    statement, parameters = sent[-1]
    with postgres.connect() as connection:
        plan = connection.exec_driver_sql(f"EXPLAIN {statement}", parameters).scalars().all()
    assert "Bitmap Index Scan on search" in "".join(plan)


def test_endless_sql_is_stopped(engine):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    with pytest.raises(InputError, match=r"stopped after 0\.05 s"):
        run_sql(engine, endless, seconds=0.05)


def test_every_query_filter_view_and_column_is_documented(sqlite):
    manual = (Path(__file__).parents[2] / "docs" / "database.md").read_text(encoding="utf-8")
    views = inspect(sqlite).get_view_names()
    names = {*QUERIES, *FILTERS, *views, *(c for query in QUERIES.values() for c in query.columns)}
    names |= {
        column for view in views for column in run_sql(sqlite, f"SELECT * FROM {view}").columns
    }
    assert {name for name in names if f"`{name}`" not in manual} == set()
