"""A maintainer's day in a real Chromium, against the real commands."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.store.stored import GADGET, HEALTHY, TURING

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
TRIAGE = [sys.executable, "-m", "triage"]
PATIENCE_MS = 120_000
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    as_root = os.name == "posix" and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=not as_root)


@pytest.fixture
def dashboard(request, browser, monkeypatch):
    """Starts `triage dashboard`, and opens the link that it prints."""
    monkeypatch.setenv("TRIAGE_DASHBOARD_TOKEN", "a token for the browser")
    expect.set_options(timeout=PATIENCE_MS)
    context = browser.new_context(**getattr(request, "param", {}))
    page, servers, complaints = context.new_page(), [], []
    page.set_default_timeout(PATIENCE_MS)
    page.on(
        "console",
        lambda said: re.search("of 4(01|09|22)", said.text) or complaints.append(said.text),
    )

    def start(*options):
        command = [*TRIAGE, "dashboard", "--port", "0", *options]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        page.goto(next(line.strip() for line in servers[0].stdout if "/login?" in line))
        return page

    yield start
    context.close()
    for server in servers:
        server.terminate()
        server.communicate()
    assert complaints == []  # Such as a style that the content security policy blocks.


def test_from_an_unexplained_error_to_an_enabled_rule(dashboard, tmp_path):
    reports = tmp_path / "reports"
    reports.mkdir()
    (reports / "memory.md").write_text(f"# Training stops\n\n{TURING}CUDA Error: out of memory\n")
    (reports / "first.log").write_text(GADGET)
    (reports / "second.log").write_text(GADGET.replace("17", "4").replace("run3", "x"))
    (reports / "fine.log").write_text(HEALTHY)
    subprocess.run([*TRIAGE, "import", reports], check=True)
    page = dashboard()

    page.get_by_role("link", name="Issues", exact=True).click()
    expect(page.locator("tbody tr")).to_have_count(4)
    page.get_by_text("Repository, dates and set-up").click()
    page.get_by_label("CUDA").select_option("10.2")
    page.get_by_label("Search").fill("memory")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"search=memory.*cuda=10\.2"))
    expect(page.locator("tbody tr")).to_have_count(1)

    page.get_by_role("link", name="Training stops").click()
    expect(page.locator("mark", has_text="CUDA Error: out of memory")).to_be_visible()
    expect(page.locator("#facts")).to_contain_text("Tesla T4")
    page.get_by_label("The real cause").select_option("gpu-too-old")
    page.get_by_role("button", name="Name the cause").click()
    expect(page.locator("#done")).to_contain_text("cause named")

    page.get_by_role("link", name="Unexplained", exact=True).click()
    cluster = page.locator("tbody tr").first
    expect(cluster).to_contain_text("gadget n jammed in path")
    cluster.get_by_role("link", name="Draft a rule").click()
    text = page.get_by_label("Rule (TOML)")
    worded = re.sub('"TODO: .*"', '"Free the gadget."', text.input_value())
    text.fill(worded.replace("https://TODO", "https://example.org/gadget"))
    page.get_by_role("button", name="Check and backtest").click()
    expect(page.locator("#backtest [role=status]")).to_have_text("2 gained 0 changed 0 lost")
    page.get_by_role("button", name="Save and enable").click()
    expect(page.get_by_text("It is saved and enabled.")).to_be_visible()

    def explained():
        page.reload()
        return page.get_by_text("History was re-run: 2 issues changed").is_visible()

    assert any(explained() for _ in range(200))
    page.get_by_role("link", name="2", exact=True).click()
    page.get_by_role("link", name="second.log").click()
    expect(page.locator("#reply")).to_contain_text("Free the gadget.")
    page.get_by_role("link", name="Unexplained", exact=True).click()
    expect(page.get_by_text("Nothing is unexplained")).to_be_visible()


def test_the_samples_fit_a_phone_and_leave_the_real_database_alone(dashboard):
    page = dashboard("--samples")
    expect(page.get_by_text("Sample data.")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    base, backgrounds = page.url, set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    page.set_viewport_size({"width": 360, "height": 740})
    paths = "issues issues/2 queue unexplained questions rules new-rule try deliveries"
    for path in ("", "rules/filters-refused", *paths.split()):
        assert page.goto(base + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    assert not Path(os.environ["TRIAGE_DB"]).exists()


def store(tmp_path, texts):
    for number, text in enumerate(texts):
        (path := tmp_path / "reports" / f"{number:02}.md").parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    subprocess.run([*TRIAGE, "import", tmp_path / "reports"], check=True)


def test_thirty_waiting_issues_are_cleared_by_keyboard(dashboard, tmp_path):
    store(tmp_path, [f"# Report {n}\n\n{GADGET}" for n in range(30)])
    page = dashboard()
    page.get_by_role("link", name="Queue", exact=True).click()
    for number in range(30):
        expect(page.get_by_text(f"Skip ({30 - number} waiting)")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("hudnc"[number % 5])
        if number % 5 == 4:
            page.keyboard.type("The GPU is too old")
            page.keyboard.press("Enter")
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("z")
    expect(page.locator("#done")).to_have_text("The ruling is undone.")
    issues = page.request.get(page.url.partition("/issues")[0] + "/api/queries/issues").json()
    assert Counter((issue["ruling"], issue["cause"]) for issue in issues) == {
        **{(kind, None): 6 for kind in ("handled", "unknown", "not-darknet", "not-a-failure")},
        ("cause", "gpu-too-old"): 5,
        (None, None): 1,
    }


PHONE = {"viewport": {"width": 360, "height": 640}, "java_script_enabled": False}


@pytest.mark.parametrize("dashboard", [PHONE], indirect=True)
def test_on_a_phone_with_no_script_a_question_teaches_its_answer(dashboard, tmp_path):
    title = "May the purchasing office sign off on this?"
    store(tmp_path, [f"# {title}\n"])
    page = dashboard()
    page.get_by_role("link", name="Questions").click()
    page.get_by_role("link", name="Draft an answer").click()
    assert title in page.get_by_label("Answer (TOML)").input_value()
    page.go_back()
    page.get_by_role("link", name="Name the answer").click()
    page.get_by_label("The right answer").select_option("licence")
    page.get_by_role("button", name="Name the answer").click()
    assert page.locator("#done").bounding_box()["y"] < 400
    page.get_by_role("link", name="Add its title as an example").click()
    page.get_by_role("button", name="Check and backtest").click()
    assert "1 gained" in page.locator("#backtest").inner_text()
    page.get_by_role("button", name="Save and enable").click()
    page.get_by_role("link", name="Questions").click()
    assert "No question is without an answer" in page.content()


@pytest.mark.parametrize("dashboard", [{}, {"java_script_enabled": False}], indirect=True)
def test_back_two_tabs_and_a_double_click_lose_no_text(dashboard):
    page = dashboard()
    page.on("dialog", lambda dialog: dialog.accept())
    address, other = page.url + "rules/filters-refused", page.context.new_page()
    for tab, remark in ((page, "mine"), (other, "theirs")):
        tab.goto(address)
        tab.locator("#text").fill(f"# {remark}\n{tab.locator('#text').input_value()}")
    page.get_by_role("link", name="Its issues").click()
    other.get_by_role("button", name="Save and enable").dblclick()
    other.wait_for_url("**/rules?done=enable*")
    page.go_back()
    assert page.locator("#text").input_value().startswith("# mine")
    page.get_by_role("button", name="Save and enable").click()
    assert "-# theirs\n+# mine" in page.locator("#conflict").inner_text()
    assert page.locator("#text").input_value().startswith("# mine")
    page.get_by_role("button", name="Save and enable").click()
    page.wait_for_url("**/rules?done=enable*")
    other.goto(address)
    assert other.locator("#text").input_value().startswith("# mine")
