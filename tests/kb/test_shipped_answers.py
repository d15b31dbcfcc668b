import re
from collections import Counter

import pytest

from tests.reports import report_of
from triage.engine.rules.shipped import shipped_rules
from triage.maintenance.validation import faults
from triage.model.assessment import Assessment
from triage.pipeline import advise, answer
from triage.rendering.markdown import render_comment

RULES = shipped_rules()
SET_UPS = (
    "How?",
    "I use pjreddie's darknet on Ubuntu.",
    "I use https://codeberg.org/CCodeRun/darknet with 3 classes.",
    "I use AlexeyAB's darknet on Windows 10.",
    "I use AlexeyAB's darknet on Colab.",
)
TRAINING = "```\n$ ./darknet detector train my.data cfg/cones.cfg yolov4.conv.137 -map\n```\n"


def text_of(topic, post):
    return answer(report_of(post), RULES.get(topic)).text


@pytest.mark.parametrize("rule", RULES.answers(), ids=lambda rule: rule.id)
def test_an_answer_is_valid_and_fits_on_a_screen_for_everyone(rule):
    assert list(faults(rule)) == []
    assert any(re.search("[\u4e00-\u9fff]", text) for text in rule.phrasings)
    for words in SET_UPS:
        report = report_of(f"# Question\n\n{words}\n")
        written = answer(report, rule)
        assert written.summary
        assert written.steps
        assert len(written.test) == bool(rule.test)
        shown = Assessment("no-failure", report, {}, answers=[written], answer_leads=True)
        assert len(re.sub(r"\]\(\S+\)|<sub>.*", "", render_comment(shown))) < 1800


def test_no_sentence_stands_for_two_things():
    texts = (text for rule in RULES.by_meaning for text in rule.phrasings + rule.near_misses)
    assert [text for text, count in Counter(map(str.lower, texts)).items() if count > 1] == []


def test_every_described_cause_has_a_step_without_a_log():
    report = report_of("# It fails\n")
    described = (rule for rule in RULES.by_meaning if not rule.is_answer)
    assert [rule.id for rule in described if not advise(report, rule).fix] == []


@pytest.mark.parametrize(
    ("topic", "post", "wanted"),
    [
        ("resume-training", TRAINING, "train my.data cfg/cones.cfg backup/cones_last.weights -map"),
        ("resume-training", f"On pjreddie's darknet:\n{TRAINING}", "backup/cones.backup\n"),
        ("compute-map", TRAINING, "map my.data cfg/cones.cfg backup/cones_last.weights"),
        ("classes-and-filters", "# Filters\n\nI have 7 classes.", "`filters=36`"),
        ("max-batches-and-steps", "# Steps\n\nI have 7 classes.", "max_batches=14000"),
        ("compute-anchors", "```\n[net]\nwidth=608\nheight=352\n```", "-width 608 -height 352"),
        ("run-on-video", SET_UPS[2], "darknet_03_display_videos"),
        ("compute-map", SET_UPS[1], "pjreddie's darknet cannot do this"),
        ("compute-map", SET_UPS[3], "darknet.exe detector map"),
        ("compute-map", SET_UPS[4], "!./darknet detector map"),
    ],
)
def test_an_answer_uses_the_reporters_own_files_numbers_fork_and_shell(topic, post, wanted):
    assert wanted in text_of(topic, post)


def test_hank_ais_fork_is_given_no_command_that_it_has_dropped():
    texts = [text_of(rule.id, SET_UPS[2]) for rule in RULES.answers()]
    assert not re.search(r"darknet detector demo|\bmake clean|-mjpeg_port", "\n".join(texts))
