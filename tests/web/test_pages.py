import csv
import html
import io
import re
import shutil
from importlib.resources import files

import pytest
from PIL import Image, ImageDraw, ImageFont
from sqlalchemy import event

from tests.store.stored import GADGET, WIDGET, add_issue, fill
from tests.web.client import post
from triage.store.imports import import_file
from triage.store.queries.named import ask
from triage.store.rules import load_rules
from triage.store.samples import import_samples
from triage.store.work import add_delivery, claim, fail, failed_work, want

PAGES = ["/", "/issues", "/unexplained", "/rules", "/new-rule", "/try", "/deliveries"]


def total(page):
    return int(re.search(r'id="total">(\d+)<', page.text)[1])


def test_an_empty_database_says_how_to_begin(client):
    pages = [client.get(path) for path in PAGES]
    assert [page.status_code for page in pages] == [200] * len(PAGES)
    assert all("triage import FOLDER" in page.text for page in pages[:3])


@pytest.mark.parametrize("path", ["/", "/?since=2024-03-02&repository=o/r", "/unexplained"])
def test_every_number_links_to_exactly_its_issues(client, sqlite, path):
    fill(sqlite)
    anchors = re.findall(r'href="(/issues(?:\?[^"]*)?)">(.*?)</a>', client.get(path).text, re.S)
    numbers = [
        (link, re.search(r"(?:^|<b>|: )(\d+)(?:$|</b>| [a-z-]+</title>)", text))
        for link, text in anchors
    ]
    promised = [(html.unescape(link), int(number[1])) for link, number in numbers if number]
    assert len(promised) >= (2 if path == "/unexplained" else 25)
    for link, count in promised:
        assert total(client.get(link)) == count, link


def test_no_page_makes_a_query_per_row(client, sqlite):
    statements = []
    event.listen(fill(sqlite), "before_cursor_execute", lambda *_: statements.append(1))

    def count_statements():
        statements.clear()
        assert all(client.get(path).is_success for path in [*PAGES, "/issues/2", "/issues.csv"])
        return len(statements)

    few = count_statements()
    for number in range(7, 30):
        add_issue(sqlite, number, f"CUDA Error: strange trouble E{number}")
    assert count_statements() == few


def test_pages_keep_their_filters_and_the_export_has_every_row(client, sqlite, monkeypatch):
    monkeypatch.setattr("triage.web.page_request.PAGE_SIZE", 2)
    fill(sqlite)
    first = client.get("/issues?verdict=needs-info&os=&page=")
    second = client.get(html.unescape(re.search(r'rel="next" href="([^"]+)"', first.text)[1]))
    shown = [re.findall(r'href="/issues/(\d+)"', page.text) for page in (first, second)]
    assert shown == [["6", "4"], ["3"]]
    exported = client.get("/issues.csv?verdict=needs-info").content.decode("utf-8-sig")
    titles = [row["title"] for row in csv.DictReader(io.StringIO(exported))]
    assert titles == ["Report 6", "Report 4", "Ärger mit 显卡"]


def test_a_reporters_text_stays_text(client, sqlite):
    markup = '"><marquee>{{ 6 * 7 }}'
    body = f"```\nCUDA Error: strange {markup}\n```"
    add_issue(sqlite, 1, body, title=markup, author=markup, url="javascript:void(0)")
    shape = ask(sqlite, "unexplained").rows[0][0]
    pages = [client.get(path) for path in ("/", "/issues", "/issues/1", "/unexplained")]
    pages += [
        client.get("/new-rule", params={"shape": shape}),
        client.get("/issues", params={"search": markup, "gpu": markup, "rule": markup}),
        client.get("/issues", params={"since": markup}),
        post(client, "/try", text=body),
    ]
    for page in pages:
        assert "&lt;marquee&gt;" in page.text
        assert "<marquee" not in page.text and "javascript:" not in page.text


def test_an_issue_shows_its_evidence_layers_and_loss(client, sqlite):
    import_samples(sqlite)
    issues = ask(sqlite, "issues").dicts()
    assert len(issues) >= 12 and all(issue["sample"] for issue in issues)
    assert "Sample data" in client.get("/").text
    pages = {issue["title"]: client.get(f"/issues/{issue['id']}").text for issue in issues}
    assert all("Facts" in page for page in pages.values())
    assert re.search("<mark>[^<]*out of memory", pages["alexeyab-gpu-memory-at-start.log"])
    assert "96×96×3" in pages["healthy-alexeyab-detect.log"]
    assert "<polyline" in pages["healthy-pjreddie-train.log"]


def test_a_flattened_log_marks_only_the_evidence(client, sqlite):
    add_issue(fill(sqlite), 7, "Loaded: 0.000041 seconds " * 20 + WIDGET)
    assert f"<mark>{WIDGET.strip()}</mark>" in client.get("/issues/7").text


def test_a_title_that_is_evidence_is_shown_and_marked(client, sqlite, tmp_path):
    (tmp_path / "post.md").write_text(f"# {WIDGET}\nPlease help.\n")
    issue_id, _ = import_file(fill(sqlite), load_rules(sqlite), tmp_path / "post.md", "post", "x")
    assert f"<mark>{WIDGET.strip()}</mark>" in client.get(f"/issues/{issue_id}").text


def test_those_waiting_are_listed_longest_wait_first(client, sqlite):
    fill(sqlite)
    for query, order in (("verdict=needs-info", "643"), ("turn=maintainer&page=9", "34")):
        page = client.get(f"/issues?{query}").text
        assert re.findall(r'href="/issues/(\d+)"', page) == list(order)


def test_direction_and_control_characters_cannot_rearrange_a_list(client, sqlite):
    add_issue(sqlite, 1, "CUDA Error: gadget \u202ejammed\n", title="a\u202e\x1bb")
    for path in ("/", "/issues", "/unexplained"):
        assert not {"\u202e", "\x1b"} & set(client.get(path).text)


def test_a_crash_is_one_error_with_or_without_a_core_dump(client, sqlite):
    for number, ending in enumerate(("", " (core dumped)"), 1):
        add_issue(sqlite, number, f"$ ./darknet\nAborted{ending}\n")
    (crash,) = client.get("/api/queries/unexplained").json()
    assert (crash["shape"], crash["count"]) == ("Aborted", 2)


def test_a_cause_is_confirmed_marked_wrong_or_corrected(client, sqlite):
    fill(sqlite)
    for fields, expected in [
        ({"cause": "widget-loose"}, ["widget-loose", "confirmed"]),
        ({"wrong": "yes"}, [None, "corrected"]),
        ({"cause": "gpu-too-old"}, ["gpu-too-old", "corrected"]),
    ]:
        post(client, "/issues/2/cause", **fields).raise_for_status()
        issue = client.get("/api/issues/2").json()
        assert [issue["cause"], issue["review"]] == expected
    assert post(client, "/issues/2/cause", cause="made-up").status_code == 400


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/issues/99", 404),
        ("/issues/" + "9" * 30, 404),
        ("/issues/²", 404),
        ("/rules/absent", 404),
        ("/new-rule?shape=absent", 404),
        ("/issues?page=x", 400),
        ("/?until=2024-02-30", 400),
        ("/issues?page=9999999", 200),
    ],
)
def test_a_bad_address_gets_a_page(client, path, status):
    page = client.get(path)
    assert (page.status_code, "<h1>" in page.text) == (status, True)


def test_the_api_answers_the_named_queries(client, sqlite):
    add_issue(fill(sqlite), 7, "Why is a sigmoid used for the box centre?")
    for query in client.get("/api/queries").json()["queries"]:
        assert list(client.get(f"/api/queries/{query['name']}").json()[0]) == query["columns"]
    (newest,) = client.get("/api/queries/issues?cause=widget-loose&limit=1").json()
    assert (newest["number"], newest["created_at"]) == (2, "2024-03-02T12:00:00Z")
    assert client.get("/api/issues/1").json()["assessment"]["diagnoses"][0]["rule"] == "widget"
    assert "no filter" in client.get("/api/queries/issues?colour=red").json()["error"]
    assert client.get("/api/queries/absent").status_code == 404


def test_trying_a_log_stores_nothing(client, sqlite):
    fill(sqlite)
    assert "The widget is loose." in post(client, "/try", text=WIDGET).text
    upload = {"files": ("run.log", WIDGET.encode("utf-16"))}
    assert "The widget is loose." in post(client, "/try", files=upload).text
    assert total(client.get("/issues")) == 6
    assert "Paste some text" in post(client, "/try", text=" ").text
    refused = post(client, "/try", files={"files": ("empty.log", b"")}, text=GADGET)
    assert refused.status_code == 422
    assert "empty.log" in refused.text and GADGET in refused.text


def test_a_long_paste_is_accepted(client):
    log = files("triage").joinpath("samples/healthy-pjreddie-train.log").read_text("utf-8")
    assert "not kept" in post(client, "/try", text=log * 200).text


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_trying_a_screenshot(client, sqlite):
    fill(sqlite)
    picture, data = Image.new("RGB", (700, 80), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((20, 20), WIDGET, "black", ImageFont.load_default(24))
    picture.save(data, "PNG")
    page = post(client, "/try", files={"files": ("shot.png", data.getvalue())})
    assert "The widget is loose." in page.text and "read from a screenshot" in page.text


def test_failed_work_is_shown_and_retried(client, sqlite):
    for number in (1, 2, 3):
        with sqlite.begin() as connection:
            want(connection, "o/r", number)
            add_delivery(connection, f"guid-{number}", "issues", "opened", ("o/r", number))
        fail(sqlite, claim(sqlite, [""]), "GitHub answered 502")
    page = client.get("/deliveries").text
    assert "GitHub answered 502" in page and "guid-3" in page
    post(client, "/deliveries/retry", repository="o/r", number="2")
    assert {work.number for work in failed_work(sqlite)} == {1, 3}
    assert "Nothing has failed" in post(client, "/deliveries/retry").text
