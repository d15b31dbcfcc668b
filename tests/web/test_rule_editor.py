import html
import itertools
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.store.stored import GADGET_RULE, WIDGET_RULE, add_rule, fill
from tests.web.client import field, post
from triage.engine.rules.rule_files import parse_rule, parse_rules
from triage.engine.rules.shipped import shared_steps
from triage.store.rule_edits import editable, save
from triage.store.rules import load_rules, stored_rules
from triage.store.text.error_shapes import masked
from triage.web import reruns
from triage.web.drafts import draft_rule


@pytest.fixture(autouse=True)
def wait_for_history(monkeypatch):
    monkeypatch.setattr(reruns, "PATIENCE_SECONDS", 120)


def editor(page):
    text = re.search(r"<textarea[^>]*>\n(.*)</textarea>", page.text, re.S)[1]
    return {name: field(page, name) for name in ("id", "base", "shown")} | {
        "text": html.unescape(text)
    }


def changed(form, old, new):
    assert old in form["text"]
    return form | {"text": form["text"].replace(old, new)}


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
    opened = editor(client.get(f"/rules/{name}"))
    post(client, "/rules", action="enable", **changed(opened, "title = ", "# Ours.\ntitle = "))
    assert state(sqlite, name) == ("override", True, "stable")
    post(client, f"/rules/{name}/remove")
    assert state(sqlite, name) == ("shipped", True, "stable")


def test_disabling_a_rule_reruns_its_issues(client, sqlite):
    fill(sqlite)
    assert "2 issues changed, and nothing was posted" in post(client, "/rules/widget/disable").text
    assert "0 issues changed" in post(client, "/rerun").text
    assert "widget has come loose" in client.get("/unexplained").text
    assert 'formaction="/rules/widget/resume"' in client.get("/rules/widget").text
    assert "2 issues changed" in post(client, "/rules/widget/resume").text
    assert state(sqlite, "widget") == ("local", True, "stable")


@pytest.mark.parametrize("query", ["show=yours", "show=disputed", "search=TIGHTEN+widget"])
def test_the_list_of_rules_is_narrowed(client, sqlite, query):
    fill(sqlite)
    page = client.get(f"/rules?{query}").text
    assert re.findall(r'href="/rules/([^"]+)"', page) == ["widget"]
    assert "67%" in page


def test_every_shipped_problem_opens_whole_and_saves_as_it_is(sqlite):
    families = {s.rule.problem or s.id: s for s in stored_rules(sqlite)}
    for stored in list(families.values())[::7]:
        whole = editable(sqlite, stored.id)
        assert whole.apart == []
        assert {r.id for r in parse_rules(whole.text, f"{whole.name}.toml")} == {
            m.id for m in whole.members
        }
        save(sqlite, stored.id, whole.text, whole.version)
    assert {stored.origin for stored in stored_rules(sqlite)} == {"shipped"}


def test_a_problems_advice_changes_for_all_its_rules_and_shows_its_shared_steps(client, sqlite):
    page = client.get("/rules/filters-refused")
    assert "network-classes-from-data&#34;" in page.text and "Shared steps" in page.text
    ours = changed(editor(page), "Write the result, not the", "Write the result, never the")
    assert "saved and enabled" in post(client, "/rules", action="enable", **ours).text
    family = [s for s in stored_rules(sqlite) if s.rule.problem == "filters-do-not-fit-classes"]
    assert len(family) > 1
    assert all("never the" in stored.text for stored in family)
    post(client, "/rules/filters-refused/remove")
    assert {stored.origin for stored in stored_rules(sqlite)} == {"shipped"}


def test_a_preview_runs_beside_the_live_rule(client, sqlite):
    fill(sqlite)
    wider = changed(editor(client.get("/rules/widget")), '= "widget has', '= "jammed|widget has')
    post(client, "/rules", action="preview", **wider).raise_for_status()
    assert client.get("/api/issues/2").json()["cause"] == "widget-loose"
    assert client.get("/api/issues/3").json()["cause"] is None
    assert len(client.get("/api/queries/issues?rule=widget--preview").json()) == 4
    again = editor(client.get("/rules/widget--preview"))
    assert again["text"] == wider["text"]
    post(client, "/rules", action="enable", **again)
    assert client.get("/api/issues/3").json()["cause"] == "widget-loose"
    assert client.get("/api/queries/issues?rule=widget--preview").json() == []


ACTIONS = {
    "save": lambda client, form, word: post(
        client, "/rules", action="enable", **changed(form, "Tighten", word)
    ),
    "preview": lambda client, form, word: post(
        client, "/rules", action="preview", **changed(form, "Tighten", word)
    ),
    "disable": lambda client, form, _: post(client, "/rules/widget/disable", **form),
    "remove": lambda client, form, _: post(client, "/rules/widget/remove", **form),
}


@pytest.mark.parametrize(("first", "second"), list(itertools.product(ACTIONS, repeat=2)))
def test_an_older_tab_changes_nothing_and_a_double_click_is_one(client, sqlite, first, second):
    add_rule(sqlite, "widget", WIDGET_RULE)
    opened = editor(client.get("/rules/widget"))
    assert [ACTIONS[first](client, opened, "Glue").status_code for _ in range(2)] == [200, 200]
    after = editable(sqlite, "widget")
    page = ACTIONS[second](client, opened, "Weld")
    assert editable(sqlite, "widget") == after
    assert page.status_code == (200 if first == second in ("disable", "remove") else 409)
    assert ("Weld it" in page.text) == (second in ("save", "preview"))
    assert ("Glue it" in page.text) == (first in ("save", "preview"))


def test_of_two_saves_at_one_instant_one_wins(engine):
    add_rule(engine, "widget", WIDGET_RULE)
    base = editable(engine, "widget").version
    with ThreadPoolExecutor(4) as tabs:
        texts = (WIDGET_RULE.replace("Tighten", f"Tab {n}:") for n in range(4))
        saves = [tabs.submit(save, engine, "widget", text, base) for text in texts]
    assert sorted(type(each.exception()).__name__ for each in saves) == ["Conflict"] * 3 + [
        "NoneType"
    ]


def test_disable_keeps_what_was_typed(client, sqlite):
    add_rule(sqlite, "widget", WIDGET_RULE)
    typed = changed(editor(client.get("/rules/widget")), "Tighten", "Glue")
    kept = editor(post(client, "/rules/widget/disable", **typed))
    assert kept["text"] == typed["text"]
    assert post(client, "/rules", action="enable", **kept).status_code == 200


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('on = "message"', "on =", "Line 2</a>: not valid TOML"),
        ('"message"', '"mesage"', "Line 2</a>: on: &#39;mesage&#39; is not allowed; use message,"),
        ('"gadget-loose"', '"Gadget"', "Line 1</a>: cause: use only lower-case"),
        ("summary", "sumary", "Line 4</a>: unknown field"),
        ('it." }', 'it.", command = "TODO" }', "Line 6</a>: Replace each TODO"),
        ('it." }', '{{ gpu.nmae }}" }', "Line 6</a>: fix[0].text"),
    ],
)
def test_a_fault_points_at_its_line(client, old, new, fault):
    text = GADGET_RULE.replace(old, new)
    assert fault in post(client, "/rules", action="enable", id="gadget", text=text).text


def test_a_backtest_says_when_nothing_differs_or_nothing_is_stored(client, sqlite):
    assert "No issues are stored" in client.get("/rules").text
    tried = post(client, "/rules", action="backtest", id="gadget", text=GADGET_RULE)
    assert "No issues are stored" in tried.text
    fill(sqlite)
    same = post(client, "/rules", action="backtest", **editor(client.get("/rules/widget"))).text
    assert "0 gained" in same and "same as the text in use" in same


@pytest.mark.parametrize("words", ["filters before a detection layer", "SHARED"])
def test_search_finds_titles_and_shared_steps(client, words):
    if words == "SHARED":
        words = " ".join(shared_steps("network-classes-from-data")[0].text.split()[:5])
    assert "filters-refused" in client.get("/rules", params={"search": words}).text
