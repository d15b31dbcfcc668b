import re
from pathlib import Path

import pytest

from benchmarks.replay.project import make_project
from tests.doctor.bench import edit
from tests.reports import SAMPLE
from triage.cli import main
from triage.maintenance.pages import pages

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", pages())
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == pages()[name], "run `make docs`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda p: p.name
)
def test_relative_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_what_the_demo_prints(capsys):
    main(["parse", str(SAMPLE)])
    answer = capsys.readouterr().out.partition("\nEvidence")[0].strip()
    assert answer in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_shows_what_fix_prints(tmp_path, monkeypatch, capsys, filled_database):
    make_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    edit("cfg/obj.cfg", "filters=21", "filters=255")
    main(["fix", "data/obj.data", "cfg/obj.cfg"])
    diff = "".join(capsys.readouterr().out.splitlines(keepends=True)[:4]).replace("\\", "/")
    assert f"obj.cfg\n{diff}" in (ROOT / "README.md").read_text(encoding="utf-8")
