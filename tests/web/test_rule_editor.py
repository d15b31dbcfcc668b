import html
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.store.stored import GADGET_RULE, WIDGET_RULE, fill
from tests.web.client import field, post
from triage.engine.rules.rule_files import parse_rule
from triage.store.rules import load_rules, stored_rules
from triage.store.text.error_shapes import masked
from triage.web import reruns
from triage.web.drafts import draft_rule


@pytest.fixture(autouse=True)
def wait_for_history(monkeypatch):
    monkeypatch.setattr(reruns, "PATIENCE_SECONDS", 120)


def editor(page):
    text = re.search(r"<textarea[^>]*>\n(.*)</textarea>", page.text, re.S)[1]
    return {"id": field(page, "id"), "base": field(page, "base"), "text": html.unescape(text)}


def state(engine, rule_id):
    found = [(s.origin, s.enabled, s.rule.status) for s in stored_rules(engine) if s.id == rule_id]
    return found[0] if found else None


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("./src/a.c:12:3: error C2065: 'x' at 0x7f", "<path>:<n>:<n>: error C2065: 'x' at <n>"),
        ("cannot  open C:\\data\\1.jpg (v4.2.0)", "cannot open <path> (v4.<n>)"),
        ("l.outputs == 255 in yolov4.cfg, I/O 3/4", "l.outputs == <n> in <path>, I/O <n>/<n>"),
    ],
)
def test_shapes(text, shape):
    assert masked(text) == shape


@given(st.text(st.sampled_from("ab Z09./\\:'\"`([{*+?|^$<>=é\t"), max_size=300))
@example('can\'t open "C:\\a b\\c.txt" [3]  (x+1)')
def test_a_draft_is_a_rule_that_matches_its_example(tail):
    line = f"trouble {tail}".strip()
    draft = draft_rule(masked(line), line)
    rule = parse_rule(draft.text, f"{draft.id}.toml")
    assert rule.examples.matches == (line,)
    assert re.search(rule.pattern, line)


def test_a_draft_can_be_a_preview_but_is_never_posted_unfinished(client, sqlite):
    fill(sqlite)
    draft = editor(client.get("/new-rule", params={"shape": "gadget <n> jammed in <path>"}))
    assert "2 gained" in post(client, "/rules", action="backtest", **draft).text
    assert "Replace each TODO" in post(client, "/rules", action="enable", **draft).text
    assert state(sqlite, draft["id"]) is None
    assert "2 issues changed" in post(client, "/rules", action="preview", **draft).text
    assert state(sqlite, draft["id"]) == ("local", True, "preview")
    assert "Preview, never posted" in client.get("/issues/3").text
    saved = editor(client.get(f"/rules/{draft['id']}"))
    post(client, "/rules", action="enable", **saved | {"text": saved["text"].replace("TODO", "x")})
    assert client.get("/api/issues/3").json()["cause"] == draft["id"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('on = "message"', "on =", "not valid TOML"),
        ("The gadget is loose.", "{{ gpu.nmae }}", "did you mean"),
        ("The gadget is loose.", "{{ gpu.name.upper() }}", "only values"),
        ('pattern = "gadget 17 jammed"', 'pattern = "(a+)+b"', "blow up"),
        ('pattern = "gadget 17 jammed"', 'pattern = "absent"', "does not fire"),
    ],
)
def test_a_faulty_rule_is_refused_and_its_text_kept(client, sqlite, old, new, reason):
    text = GADGET_RULE.replace(old, new)
    page = post(client, "/rules", action="enable", id="gadget", text=text)
    assert (page.status_code, state(sqlite, "gadget")) == (422, None)
    assert reason in page.text
    assert editor(page)["text"] == text


def test_nobodys_rule_is_overwritten_unseen(client, sqlite):
    fill(sqlite)
    assert (
        "already a rule"
        in post(client, "/rules", action="enable", id="widget", text=GADGET_RULE).text
    )
    opened = editor(client.get("/rules/widget"))
    first = WIDGET_RULE.replace("is loose.", "wobbles.").replace("\n", "\r\n")
    post(client, "/rules", action="enable", **opened | {"text": first}).raise_for_status()
    assert "has changed since" in post(client, "/rules", action="enable", **opened).text
    assert load_rules(sqlite).get("widget").summary == "The widget wobbles."


def test_a_shipped_rule_is_switched_overridden_and_restored(client, sqlite):
    name = stored_rules(sqlite)[0].id
    post(client, f"/rules/{name}/disable")
    assert state(sqlite, name) == ("shipped", False, "stable")
    opened = editor(client.get(f"/rules/{name}"))
    post(client, "/rules", action="enable", **opened)
    assert state(sqlite, name) == ("shipped", True, "stable")
    post(client, "/rules", action="preview", **opened)
    assert state(sqlite, name) == ("override", True, "preview")
    post(client, f"/rules/{name}/remove")
    assert state(sqlite, name) == ("shipped", True, "stable")


def test_disabling_a_rule_reruns_its_issues(client, sqlite):
    fill(sqlite)
    assert "2 issues changed, and nothing was posted" in post(client, "/rules/widget/disable").text
    assert "0 issues changed" in post(client, "/rerun").text
    assert "widget has come loose" in client.get("/unexplained").text
    assert 'action="/rules/widget/resume"' in client.get("/rules/widget").text
    assert "2 issues changed" in post(client, "/rules/widget/resume").text
    assert state(sqlite, "widget") == ("local", True, "stable")


@pytest.mark.parametrize("query", ["show=yours", "show=disputed", "search=TIGHTEN+widget"])
def test_the_list_of_rules_is_narrowed(client, sqlite, query):
    fill(sqlite)
    page = client.get(f"/rules?{query}").text
    assert re.findall(r'href="/rules/([^"]+)"', page) == ["widget"]
    assert "67%" in page
