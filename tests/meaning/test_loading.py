"""When the model is loaded, and what happens without it. Each case is a process of its own."""

import json
import os
import socket
import subprocess
import sys

import pytest

from tests.reports import SAMPLE
from triage.meaning.sentence_model import _downloaded

QUESTION = "# How do I resume training after it was interrupted?\n"
WITH_IMPORTS = """
import sys
from triage.cli import main
main(sys.argv[1:])
print("loaded" * ("numpy" in sys.modules or "onnxruntime" in sys.modules), file=sys.stderr, end="")
"""


def parse(*files, script=WITH_IMPORTS, **settings):
    command = [sys.executable, "-c", script, "parse", "--each", "--format", "json", *files]
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    return subprocess.run(command, env=env | settings, capture_output=True, text=True, timeout=120)


def topics(ended):
    return [json.loads(line)["answers"][0]["topic"] for line in ended.stdout.splitlines()]


@pytest.fixture
def question(tmp_path, filled_database):
    (path := tmp_path / "question.md").write_text(QUESTION)
    return path


def test_logs_and_posts_that_their_console_lines_settle_never_load_it(tmp_path, question):
    (settled := tmp_path / "post.md").write_text(f"{QUESTION}\n```\n{SAMPLE.read_text()}```\n")
    assert parse(settled, *SAMPLE.parent.iterdir(), TRIAGE_SENTENCE_MODEL="").stderr == ""
    assert parse(question).stderr == "loaded"


def test_without_the_extra_words_are_matched_and_it_is_said_once(question):
    script = "import sys; sys.modules['onnxruntime'] = None\n" + WITH_IMPORTS
    ended = parse(question, question, script=script, TRIAGE_SENTENCE_MODEL="")
    assert topics(ended) == ["resume-training"] * 2
    assert ended.stderr.count('"darknet-triage[meaning]"') == 1


def test_a_hub_that_cannot_be_reached_is_not_tried_again_at_once(tmp_path, question):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {
            "TRIAGE_SENTENCE_MODEL": "",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }
        first, second = parse(question, **offline), parse(question, **offline)
    assert topics(first) == topics(second) == ["resume-training"]
    assert "by words alone" in first.stderr
    assert ("downloading" in first.stderr, "downloading" in second.stderr) == (True, False)


def test_it_can_be_taken_from_a_folder(with_model, question):
    ended = parse(question, TRIAGE_SENTENCE_MODEL=str(_downloaded()), HF_HUB_OFFLINE="1")
    assert topics(ended) == ["resume-training"]
    assert "by words alone" not in ended.stderr


def test_a_folder_without_it_is_a_clear_error(tmp_path, question):
    ended = parse(question, TRIAGE_SENTENCE_MODEL=str(tmp_path))
    assert f"TRIAGE_SENTENCE_MODEL names {tmp_path}, which cannot be used" in ended.stderr
