"""The Action, our own workflows, and the issue form."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from tests.bot.doubles.fake import ACTIONS_BOT, WORKFLOW_TOKEN
from tests.bot.doubles.posts import QUESTION, QUESTION_TITLE, VAGUE, missing_file

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
FORM = yaml.safe_load((ROOT / ".github/ISSUE_TEMPLATE/darknet.yml").read_text())


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def submitted(**answers):
    """The Markdown that GitHub makes of the form."""
    fields = []
    for field in FORM["body"]:
        answer, render = answers.get(field["id"]), field["attributes"].get("render")
        if answer and render:
            answer = f"```{render}\n{answer}\n```"
        empty = "None" if field["type"] == "dropdown" else "_No response_"
        fields.append(f"### {field['attributes']['label']}\n\n{answer or empty}")
    return "\n\n".join(fields)


def test_actionlint_passes_on_our_workflows_and_the_documented_one(tmp_path):
    documented = (ROOT / "docs/github.md").read_text().split("```yaml\n")[1].split("```")[0]
    (tmp_path / "documented.yml").write_text(documented)
    files = [*(ROOT / ".github/workflows").iterdir(), tmp_path / "documented.yml"]
    lint = subprocess.run([program("actionlint"), *files], cwd=ROOT, capture_output=True, text=True)
    assert lint.returncode == 0, lint.stdout + lint.stderr


def test_docker_is_sent_exactly_what_it_copies():
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    copied = {name for line in lines if line.startswith("COPY") for name in line.split()[1:-1]}
    sent = {line[1:] for line in (ROOT / ".dockerignore").read_text().split("\n") if "!" in line}
    assert copied == sent <= {path.name for path in ROOT.iterdir()}


def test_the_action_pins_every_package_that_it_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    pinned = dict(line.split("==") for line in (ROOT / "action.lock").read_text().split())
    for needed in map(Requirement, project["dependencies"] + extras["ocr"] + extras["meaning"]):
        assert pinned[needed.name.lower()] in needed.specifier, "run `make lock`"


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in STEPS if "${{" in step.get("run", "")] == []


@pytest.mark.parametrize(
    ("dry_run", "status", "comments"), [("false", 0, 1), ("True", 0, 0), ("yes", 2, 0)]
)
def test_the_actions_reply_step(github, tmp_path, dry_run, status, comments):
    number = github.open_issue(missing_file(), '"; $(touch injected) #')
    (tmp_path / "event.json").write_text(json.dumps(github.take_events()[0].payload))
    (tmp_path / "darknet-triage").mkdir()
    (tmp_path / "darknet-triage/bin").symlink_to(Path(sys.executable).parent)
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
        "GITHUB_TOKEN": WORKFLOW_TOKEN,
        "DRY_RUN": dry_run,
    }
    script = [program("bash"), "-eo", "pipefail", "-c", STEPS[-1]["run"]]
    assert subprocess.run(script, env={**os.environ, **runner}, cwd=tmp_path).returncode == status
    assert len(github.answers(number, ACTIONS_BOT)) == comments
    assert not (tmp_path / "injected").exists()


def test_the_forms_own_words_are_no_evidence(github, bot):
    question = github.open_issue(submitted(what=QUESTION), QUESTION_TITLE)
    vague = github.open_issue(submitted(what=VAGUE))
    bot.settle()
    assert github.answers(question) == []
    assert "- [ ]" in github.answer(vague)
    assert "- [x]" not in github.answer(vague)


def test_a_filled_form_gives_all_that_the_reporter_has(github, bot):
    body = submitted(
        what=VAGUE,
        command="./darknet detector train data/obj.data cfg/obj.cfg",
        log="Loading weights from obj.weights...Done!\nSegmentation fault (core dumped)",
        os="Linux",
        gpu="GeForce RTX 2060",
        cuda_version="Cuda compilation tools, release 11.4, V11.4.120",
        fork="AlexeyAB/darknet",
        build="make GPU=1",
        cfg="[net]\nbatch=64\nsubdivisions=16\nwidth=416\nheight=416\nchannels=3",
    )
    number = github.open_issue(body)
    bot.settle()
    asked = [line for line in github.answer(number).splitlines() if line.startswith("- [ ]")]
    assert [line for line in asked if "backtrace" not in line] == []  # That takes another run.
    setup = bot.rows("SELECT program, os, cuda, capability FROM v_issues")
    assert setup == [("darknet-alexeyab", "linux", "11.4", "7.5")]
