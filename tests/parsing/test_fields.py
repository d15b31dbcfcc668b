"""Rules read a known line by its fields."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import triage
from tests.reports import assessed, report_of
from triage.engine.rules.shipped import shipped_rules
from triage.model.report import Report
from triage.pipeline import assess_report, parse_stored
from triage.store.text import documents

NAMES = "in the file a.names number of names 2 that isn't equal to classes=3 in the file a.cfg"
WORDS = st.from_regex(r"[A-Za-z][A-Za-z0-9_-]{0,8}", fullmatch=True)
FOLDERS = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


def innermost(text):
    [line] = [line for run in report_of(text).runs for line in run.messages if line.parsed]
    return line.parsed[-1]


@pytest.mark.parametrize(
    ("printed", "path"),
    [
        (r"D:\Deep Learning\obj.data", r"D:\Deep Learning\obj.data"),
        (
            "/content/gdrive/My Drive/yolo v4/a.conv.137",
            "/content/gdrive/My Drive/yolo v4/a.conv.137",
        ),
        ('"my list.txt"', "my list.txt"),
        ("data/train.txt and obj.data", "data/train.txt"),
        ("data/train", "data/train"),
        ("train.txt^M", "train.txt^M"),
        ("no idea which", None),
    ],
)
def test_a_path_ends_at_its_ending_and_not_at_a_space(printed, path):
    assert innermost(f"Couldn't open file: {printed}").fields.get("path") == path


@given(st.sampled_from(["/", "\\"]), WORDS, FOLDERS, WORDS)
def test_a_folder_with_spaces_stays_whole(slash, top, folder, name):
    path = slash.join([top, folder, f"{name}.cfg"])
    assert innermost(f"Couldn't open file: {path}").fields == {"path": path}


def test_the_reply_names_the_whole_path():
    [diagnosis] = assessed(r"Couldn't open file: D:\Deep Learning\obj.data").diagnoses
    assert r"`D:\Deep Learning\obj.data`" in diagnosis.summary
    assert diagnosis.fix[0].command == "dir /b /s obj.data"


@pytest.mark.parametrize("lead", ["", " Error: ", "* Error message:  "])
def test_a_statement_is_read_inside_any_forks_envelope(lead):
    parsed = innermost(lead + NAMES)
    assert parsed.statement == "darknet_names_count"
    assert parsed.fields == {"path": "a.names", "names": "2", "classes": "3"}


def test_a_stale_errno_is_not_what_the_error_says():
    log = "CUDA Error: the widget came loose: Device or resource busy or unavailable"
    assert assessed(log).diagnoses == []


def test_hanks_cuda_error_is_read_past_its_status():
    said = "current CUDA error: status=700 cudaErrorIllegalAddress: an illegal memory access"
    [run] = triage.to_json(assessed(f"* Error message:  {said}"))["runs"]
    assert run["errors"][-1]["message"].endswith("memory access")


def test_fields_are_never_stored():
    line = "Couldn't open file: https://ann:hunter2@example.org/a.cfg"
    stored = documents.encode(documents.redacted(report_of(line), Report))
    assert "parsed" not in stored
    assert "hunter2" not in stored


def test_a_stored_report_gets_the_same_rules_as_a_fresh_one():
    examples = (e for rule in shipped_rules() if rule.statements for e in rule.examples.matches)
    for example in examples:
        fresh = report_of(getattr(example, "text", example))
        stored = parse_stored(documents.decode_report(documents.encode(fresh)))
        assert answers(stored) == answers(fresh), example


def answers(report: Report):
    assessment = assess_report(report, shipped_rules())
    return assessment.diagnoses, assessment.possibilities, assessment.notes
