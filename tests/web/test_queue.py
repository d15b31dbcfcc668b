"""Rulings: what each records, where it shows, and taking it back."""

import html
import io
import os

import pytest
from PIL import Image

from tests.store.stored import GADGET, WIDGET, add_issue, day, fill
from tests.web.client import field, post
from triage.store.imports import import_file
from triage.store.issues import Advice
from triage.store.queries.named import ask
from triage.store.rules import load_rules

STANDING = ("verdict", "cause", "review", "turn", "ruling")


@pytest.fixture
def filled(client, sqlite):
    fill(sqlite)
    return client


def standing(client, issue):
    whole = client.get(f"/api/issues/{issue}").json()
    return tuple(whole[name] for name in STANDING)


def figures(engine):
    return [ask(engine, name).rows for name in ("summary", "top-causes", "rules", "waiting")]


def rule_on(client, issue, query="", **fields):
    seen = html.unescape(field(client.get(f"/issues/{issue}"), "seen"))
    return post(client, f"/issues/{issue}/cause{query}", **{"seen": seen} | fields)


def undo(client, issue):
    made_at = field(client.get(f"/issues/{issue}"), "made_at")
    return post(client, f"/issues/{issue}/undo", made_at=made_at)


@pytest.mark.parametrize(
    ("fields", "expected", "disagree"),
    [
        (
            {"cause": "widget-loose"},
            ("diagnosed", "widget-loose", "confirmed", "nobody", "cause"),
            0,
        ),
        ({"cause": "gpu-too-old"}, ("diagnosed", "gpu-too-old", "corrected", "nobody", "cause"), 1),
        ({"answer": "licence"}, ("no-failure", None, "corrected", "nobody", "answer"), 1),
        ({"kind": "wrong"}, ("needs-info", None, "corrected", "maintainer", "wrong"), 1),
        ({"kind": "handled"}, ("diagnosed", "widget-loose", None, "nobody", "handled"), 0),
        ({"kind": "unknown"}, ("needs-info", None, "corrected", "nobody", "unknown"), 1),
        ({"kind": "not-darknet"}, ("no-failure", None, "corrected", "nobody", "not-darknet"), 1),
        (
            {"kind": "not-a-failure"},
            ("no-failure", None, "corrected", "nobody", "not-a-failure"),
            1,
        ),
    ],
)
def test_a_ruling_shows_alike_everywhere_and_can_be_undone(
    filled, sqlite, fields, expected, disagree
):
    before = figures(sqlite)
    assert "is recorded as" in rule_on(filled, 2, **fields).text
    assert standing(filled, 2) == expected
    assert ask(sqlite, "summary").dicts()[0]["diagnosed"] == 1 + (expected[0] == "diagnosed")
    assert ask(sqlite, "rules").dicts()[0]["disagree"] == 1 + disagree
    assert (
        'href="/issues/2"' in filled.get(f"/issues?ruling={expected[4]}&verdict={expected[0]}").text
    )
    assert "The ruling is undone" in undo(filled, 2).text
    assert figures(sqlite) == before


def test_the_queue_moves_on_skips_and_ends(filled):
    assert filled.get("/queue").url.path == "/issues/3"
    assert filled.get("/queue?after=3").url.path == "/issues/4"
    assert filled.get("/queue?after=4").url.path == "/issues/3"
    assert filled.get("/queue?queue=o/other").url.path == "/issues/4"
    assert rule_on(filled, 3, "?queue=all", kind="handled").url.path == "/issues/4"
    last = rule_on(filled, 4, "?queue=all", kind="unknown").text
    assert all(words in last for words in ("Nobody is waiting", "cause unknown", "Undo"))


def test_a_reporter_who_writes_again_is_waiting_again(filled, sqlite):
    rule_on(filled, 3, kind="handled")
    add_issue(sqlite, 3, GADGET, last_speaker="reporter")
    assert standing(filled, 3)[3] == "nobody"
    add_issue(sqlite, 3, GADGET, last_speaker="reporter", heard=77)
    assert standing(filled, 3)[3] == "maintainer"


def test_double_clicks_and_old_tabs_undo_nothing_unseen(filled):
    old_tab = html.unescape(field(filled.get("/issues/2"), "seen"))
    for _ in range(2):
        assert rule_on(filled, 2, seen=old_tab, cause="gpu-too-old").status_code == 200
    assert "Confirm:" not in filled.get("/issues/2").text
    assert rule_on(filled, 2, seen=old_tab, cause="widget-loose").status_code == 409
    first = field(filled.get("/issues/2"), "made_at")
    second = field(rule_on(filled, 2, kind="handled"), "made_at")
    assert post(filled, "/issues/2/undo", made_at=first).status_code == 409
    for _ in range(2):
        assert post(filled, "/issues/2/undo", made_at=second).status_code == 200
    assert standing(filled, 2)[1] == "gpu-too-old"


def test_naming_a_cause_that_was_offered_earns_its_rule_the_credit(client, sqlite):
    issue = add_issue(sqlite, 1, "I edited image.c but the output is the same as before, it fails.")
    [offered, *_] = client.get(f"/api/issues/{issue}").json()["assessment"]["possibilities"]
    rule_on(client, issue, cause=offered["cause"])
    assert [r["rule"] for r in ask(sqlite, "rules").dicts() if r["agree"]] == [offered["rule"]]


def test_earlier_issues_follow_the_ruling(filled, sqlite):
    add_issue(sqlite, 7, WIDGET)
    assert "Earlier, with this cause" in filled.get("/issues/7").text
    assert "Earlier, with this cause" not in rule_on(filled, 7, cause="gpu-too-old").text


@pytest.mark.parametrize("words", ["8010", "#8010", "@Ada-L", "ada-l"])
def test_search_finds_a_number_or_an_author(filled, sqlite, words):
    add_issue(sqlite, 8010, WIDGET, title="A title", author="Ada-L")
    found = filled.get("/api/queries/issues", params={"search": words}).json()
    assert [issue["number"] for issue in found] == [8010]


def test_the_waiting_csv_is_in_the_screens_order(filled):
    rows = filled.get("/issues.csv?turn=maintainer").text.splitlines()[1:]
    assert [row[0] for row in rows] == ["3", "4"]


@pytest.mark.parametrize("path", ["/", "/issues", "/unexplained", "/questions"])
def test_dates_in_the_wrong_order_keep_the_form(filled, path):
    page = filled.get(f"{path}?since=2024-05-02&until=2024-05-01").text
    assert all(words in page for words in ('value="2024-05-02"', "later than the To date"))


def test_a_copy_keeps_the_first_date(sqlite, tmp_path):
    for name, moment in (("a.log", day(1)), ("b.log", day(9))):
        (path := tmp_path / name).write_text(GADGET)
        os.utime(path, (moment.timestamp(),) * 2)
        import_file(sqlite, load_rules(sqlite), path, name, "local")
    assert [issue["created_at"] for issue in ask(sqlite, "issues").dicts()] == [day(1)]


def test_outcomes_lead_the_overview_worst_first(client, sqlite):
    results = [
        ("a", "worked"),
        ("b", "failed"),
        ("b", "maintainer"),
        ("c", "no-word"),
        ("a", "failed"),
    ]
    for number, result in enumerate(results, 1):
        add_issue(sqlite, number, GADGET, advice=[Advice(*result)])
    assert ask(sqlite, "outcomes").rows == [(5, 1, 2, 1, 1)]
    assert ask(sqlite, "advice").rows == [
        ("b", 2, 0, 1, 1, 0),
        ("a", 2, 1, 1, 0, 0),
        ("c", 1, 0, 0, 0, 1),
    ]
    page = client.get("/").text
    assert page.index("Did we help?") < page.index("40%") < page.index("Share diagnosed")
    assert len(client.get("/api/queries/issues?advice=b").json()) == 2


def test_try_it_keeps_the_page_and_tells_namesakes_apart(client):
    files = [("files", ("a.log", text)) for text in (WIDGET, GADGET)]
    assert "<h2>a.log (2)</h2>" in post(client, "/try", files).text
    for refused in (files * 5, [("files", ("a.log", b"x" * 12_000_001))]):
        page = post(client, "/try", refused, text="my own words")
        assert all(words in page.text for words in ("my own words</textarea>", "limit"))


@pytest.mark.parametrize("kind", ["BMP", "TIFF"])
def test_these_pictures_are_not_read_as_text(client, kind):
    Image.new("RGB", (300, 100), "white").save(picture := io.BytesIO(), kind)
    page = post(client, "/try", [("files", ("shot", picture.getvalue()))]).text
    assert "shows no console text" in page or "Tesseract" in page
