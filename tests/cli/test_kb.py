import json
import re
from pathlib import Path

import pytest

from tests.reports import RULE_FILE, SAMPLE
from triage import diagnose

DISK_FULL = "write: No space left on device"


@pytest.fixture
def rule_file(tmp_path):
    path = tmp_path / "disk-full.toml"
    path.write_text(RULE_FILE)
    return path


def test_an_own_rule_is_added_disabled_exported_and_removed(kb, rule_file, tmp_path):
    assert kb("add", rule_file) == (0, "Added disk-full.\n")
    assert diagnose(DISK_FULL).diagnoses[0].summary == "The device is full."
    kb("disable", "disk-full")
    assert diagnose(DISK_FULL).diagnoses == []
    assert kb("search", "enospc", "df")[1].split() == [
        "disk-full",
        "other/disk-full",
        "local,",
        "disabled",
    ]
    kb("enable", "disk-full")
    kb("export", tmp_path / "out")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == [RULE_FILE]
    kb("remove", "disk-full")
    assert kb("show", "disk-full")[0] == 2


def test_export_overwrites_nothing(kb, rule_file):
    kb("add", rule_file)
    rule_file.write_text("edited since")
    assert kb("export", rule_file.parent)[0] == 2
    assert rule_file.read_text() == "edited since"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_saved_by_notepad_is_the_same_rule(kb, rule_file, encoding):
    rule_file.write_text(RULE_FILE, encoding=encoding, newline="\r\n")
    assert kb("check", rule_file) == (0, "Checked 1 rule: 0 faults.\n")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('on = "message"', 'on = "line"', "on: 'line' is not allowed"),
        ('on = "message"', 'on = "message"\nwen = "x"', "unknown field `wen`"),
        (
            'on = "message"',
            'on = "message"\nwhen = "gpu.nam == 1"',
            "when: unknown signal 'gpu.nam'; did you mean 'gpu.name'?",
        ),
        ('on = "message"', 'on = "message"\nrefines = ["nothing"]', "refines: no rule"),
        ("match.device", "match.disk", "summary: unknown signal 'match.disk'"),
        ("\\w+)", "\\w+)+", "pattern: can blow up"),
        (
            'on = "message"',
            f'on = "message"\nwhen = "{"not " * 400}system.windows"',
            "when: the condition nests",
        ),
        (
            "The {{",
            "{% if system.windows %}" * 120 + "{% endif %}" * 120 + "{{",
            "summary: the template nests",
        ),
        ('on = "message"', "on = " + "9" * 5000, "not valid TOML"),
        ('["https://example.org/enospc"]', "[]", "sources: cite"),
        ("write: No space", "write: Some space", "examples.matches[0]: the rule does not fire"),
        ("Saving weights to", "No space left on", "examples.rejects[0]: the rule fires"),
        ("[examples]", "[examples", "not valid TOML"),
    ],
)
def test_a_fault_names_the_file_and_the_field(kb, rule_file, old, new, fault):
    rule_file.write_text(RULE_FILE.replace(old, new))
    status, output = kb("check", rule_file)
    assert status == 1
    assert f"disk-full.toml: {fault}" in output
    assert kb("add", rule_file)[0] == 2


def test_list_and_show_cover_the_shipped_rules(kb):
    assert "gpu/gpu-too-old" in kb("list", "gpu")[1]
    assert 'cause = "gpu-too-old"' in kb("show", "gpu-too-old")[1]


def test_eval_scores_a_labelled_folder(kb, tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    labels = [{"file": "a", "cause": "gpu-arch-not-compiled"}, {"file": "b", "cause": "no-display"}]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    output = kb("eval", tmp_path)[1]
    assert "b: wanted no-display, got gpu-arch-not-compiled" in output
    assert re.search(r"found +50\.0%  1/2", output)


def test_the_files_in_the_manual_are_valid(kb, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    problem, one_more_block, plain = re.findall(r"(?s)```toml\n(.*?)```", manual)
    (tmp_path / "disk-full.toml").write_text(problem + one_more_block)
    (tmp_path / "read-only.toml").write_text(plain)
    assert kb("check", tmp_path) == (0, "Checked 3 rules: 0 faults.\n")


def test_rules_given_together_may_name_each_other_but_not_share_an_id(kb, rule_file, tmp_path):
    sharper = RULE_FILE.replace("space", "inodes").replace("on =", 'refines = ["full"]\non =')
    (tmp_path / "a-sharper.toml").write_text(sharper)
    rule_file.rename(tmp_path / "full.toml")
    assert kb("add", tmp_path) == (0, "Added a-sharper.\nAdded full.\n")
    (tmp_path / "twin.toml").write_text(f'id = "full"\n{RULE_FILE}')
    assert "twin.toml: id: " in kb("check", tmp_path)[1]


def test_eval_names_the_line_of_an_impossible_label(kb, tmp_path):
    (tmp_path / "labels.jsonl").write_text(json.dumps({"file": "a\0", "cause": "none"}))
    assert "labels.jsonl, line 1" in kb("eval", tmp_path)[1]
