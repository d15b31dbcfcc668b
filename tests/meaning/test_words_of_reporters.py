"""What people write in words, and what they must and must not be told."""

import pytest

from tests.reports import assessed
from triage.rendering.markdown import render_comment

pytestmark = pytest.mark.usefixtures("with_model")


def post(title, body=""):
    return assessed(f"# {title}\n\n{body}\n")


def test_the_computers_memory_is_not_said_to_be_the_gpus():
    assessment = post("My computer runs out of memory during training and it freezes")
    assert [*assessment.diagnoses, *assessment.possibilities][0].cause == "host-out-of-memory"


def test_meaning_alone_gives_a_possibility_with_its_question():
    assessment = post("darknet ignores my GPU, help please")
    assert (assessment.verdict, assessment.diagnoses) == ("needs-info", [])
    assert assessment.possibilities[0].cause == "built-without-gpu"
    assert "**To find out:** Do darknet's first lines show CUDA" in render_comment(assessment)


def test_a_stray_word_does_not_undo_a_diagnosis():
    assessment = post("Help", "Training is not using the GPU. I read the README fully.")
    assert assessment.diagnoses[0].cause == "built-without-gpu"


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("My desktop reboots some minutes into training", "computer-restarts"),
        ("mAP is still 0 after 4000 iterations", "map-stays-zero"),
        ("Loss is 0 all the time", "loss-is-zero"),
        ("The picture from my RTSP camera lags more and more", "stream-lags"),
        ("我训练的模型什么都检测不出来", "no-detections-custom"),
        ("训练了很久损失还是降不下来", "loss-not-falling"),
    ],
)
def test_a_complaint_gets_one_test_and_no_list_of_versions(title, topic):
    assessment = post(title)
    assert (assessment.verdict, assessment.answers[0].topic) == ("needs-info", topic)
    assert "test" in assessment.missing
    assert not {"os", "gpu", "cuda_version"} & set(assessment.missing)
    assert render_comment(assessment).count("**To find the cause:**") >= 1


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("It mixes up my left turn and right turn signs", "flip=0"),
        ("I added -map and there is no mAP after 500 iterations", "1,000"),
        ("My PyTorch weights give no boxes in darknet", "fine-tune"),
        ("Detection is slow with darknet.exe on Windows, only 5 FPS on my GPU", "Debug"),
    ],
)
def test_limits_that_print_no_error(title, said):
    assert said in render_comment(post(title)).partition("<details>")[0]


def test_a_crash_keeps_its_checklist_though_a_topic_is_near():
    assessment = post("calc_anchors crashes", "I want to compute anchors, and it crashes.")
    assert {"log", "command"} <= set(assessment.missing)


def test_a_mac_is_not_asked_for_nvidia_smi():
    comment = render_comment(post("Problem on my MacBook", "![image](https://example.org/a.png)"))
    assert "screenshot" in comment
    assert "nvidia-smi" not in comment


@pytest.mark.parametrize(
    "title", ["Why is the loss derived like this?", "Please add YOLOv9", "hello", "Nice work!"]
)
def test_silence_on_research_requests_and_junk(title):
    assert render_comment(post(title)) == ""


@pytest.mark.parametrize("title", ["It fails", "Error", "It crashes"])
def test_words_that_tell_nothing_get_no_guess(title):
    assert post(title, "```\nCUDA Error: gadget 17 jammed\n```").possibilities == []
