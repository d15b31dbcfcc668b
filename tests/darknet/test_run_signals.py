"""The signals about the command, the weights and training, and the answers built on them."""

import pytest

from tests.reports import assessed, report_of
from triage.engine.case import Case
from triage.model.report import Evidence, Fact, Report, Run

TRAIN = "./darknet detector train obj.data obj.cfg"
EMPTY_REGION = (
    "Region 16 Avg IOU: -nan, Class: -nan, Obj: -nan, No Obj: 0.589591, .5R: -nan, .75R: -nan,"
    "  count: 0\n"
)


def of_command(command, name):
    run = Run(command=Fact(command, Evidence("log", 1, command, "log")))
    return Case(Report([run]), run).value(name)


def of_log(text, name):
    report = report_of(text)
    return Case(report, report.runs[-1]).value(name)


def progress(number, average, rate="0.001000"):
    return f"{number}: {average}, {average} avg loss, {rate} rate, 0.5 seconds, 640 images\n"


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        (f"{TRAIN} yolov4.conv.137 -map", "command.weights", "yolov4.conv.137"),
        (f"{TRAIN} -map", "command.map", True),
        ("./darknet detector map obj.data obj.cfg obj.weights", "command.map", False),
        ("darknet detector -gpus 0,1 -map train obj.data obj.cfg", "command.action", "train"),
        ('./darknet detector test "My Drive/a.data" a.cfg', "command.data", "My Drive/a.data"),
        (r"./darknet detector test My\ Drive/a.data a.cfg", "command.data", "My Drive/a.data"),
        (rf"{TRAIN}\ darknet53.conv.74", "command.cfg", "obj.cfg"),
        ("./darknet detector demo a.data a.cfg -out_filename out.avi", "command.input", None),
        ("./darknet detector test a.data a.cfg a.weights < b.jpg", "command.input", None),
        ("./darknet detector demo a.data a.cfg rtsp://cam/1", "command.input", "rtsp://cam/1"),
        (f"{TRAIN} \N{EN DASH}dont_show", "command.misspelt", "\N{EN DASH}dont_show"),
        (f"{TRAIN} -dont_show.", "command.misspelt", ""),
        ("make -j4", "command.action", None),
    ],
)
def test_command_is_read(command, name, value):
    assert of_command(command, name) == value


@pytest.mark.parametrize(
    ("command", "wrong"),
    [
        ("./darknet detector train obj.cfg obj.data", True),
        ("./darknet detector test obj.data obj.cfg dog.jpg", True),
        ("./darknet detect obj.data obj.cfg obj.weights", True),
        ("./darknet detector test obj.data obj.cfg obj.weights -thresh 0.25 dog.jpg", False),
        ("./darknet detect obj.cfg obj.weights dog.jpg", False),
        ("./darknet yolo test obj.cfg obj.weights", False),
        ("./darknet detector train settings.txt obj.cfg", False),
    ],
)
def test_order_of_files(command, wrong):
    assert bool(of_command(command, "command.disorder")) is wrong


@pytest.mark.parametrize(
    ("command", "mended"),
    [
        ("./darknet detector train obj.cfg obj.data --dont-show", f"{TRAIN} -dont_show"),
        (
            "./darknet detect cfg/yolov3.cfg yolov3.weights -thresh .1 dog.jpg",
            "./darknet detector test cfg/coco.data cfg/yolov3.cfg yolov3.weights -thresh .1"
            " dog.jpg",
        ),
        (
            "./darknet detect mine.cfg mine.weights {path}",
            "./darknet detector test cfg/coco.data mine.cfg mine.weights {path}",
        ),
    ],
)
def test_command_is_mended(command, mended):
    assert of_command(command, "command.mended") == mended


def test_a_log_borrows_the_command_only_when_the_report_has_one():
    failure = "```\nLoading weights from a.weights...Done!\n```\n"

    assert of_log(f"{TRAIN}\n{failure}", "command.cfg") == "obj.cfg"
    runs = [Run(command=Fact(c, Evidence("", 1, c, "log"))) for c in (TRAIN, f"{TRAIN} -map")]
    assert Case(Report([*runs, Run()]), Run()).value("command.cfg") is None


@pytest.mark.parametrize(
    ("cfg", "weights", "other"),
    [
        ("cfg/yolov3.cfg", "yolov3-tiny.weights", True),
        (r"cfg\yolo.cfg", r"backup\yolo-voc_3000.weights", True),
        ("cfg/yolov3.cfg", "backup/yolov3_last.weights", False),
        ("obj-test.cfg", "obj_last.weights", False),
        ("cfg/yolov4.cfg", "model.weights", False),
    ],
)
def test_weights_of_another_model(cfg, weights, other):
    assert of_command(f"./darknet detect {cfg} {weights}", "weights.other_model") is other


@pytest.mark.parametrize(
    ("weights", "backbone"),
    [
        ("yolov4.weights", "yolov4.conv.137"),
        ("yolov4-tiny.weights", "yolov4-tiny.conv.29"),
        ("v4/yolov3.weights", "darknet53.conv.74"),
        ("v4/mine.weights", None),
    ],
)
def test_backbone_for_weights(weights, backbone):
    assert of_command(f"{TRAIN} {weights}", "weights.backbone") == backbone


@pytest.mark.parametrize(
    ("log", "diverged"),
    [
        (progress(1, "24000.5"), False),
        (progress(9, "-nan"), True),
        (progress(9, "8648297472.0"), True),
        (progress(1, "nan") + progress(2, "310.2"), False),
        (EMPTY_REGION, False),
        (EMPTY_REGION.replace("0.589591", "nan"), True),
    ],
)
def test_divergence(log, diverged):
    assert of_log(log, "training.diverged") is diverged


@pytest.mark.parametrize(
    ("rate", "safer"), [("10.000000", "0.001"), ("0.001000", "0.00025"), ("0.000000", "0.00025")]
)
def test_safer_rate(rate, safer):
    assert of_log(progress(9, "nan", rate), "training.safer_rate") == safer


def test_fixes_name_the_list_of_a_pasted_data_file():
    log = 'Cannot load image "a/1.jpg"\n\nclasses = 1\ntrain = lists/mine.txt\n'

    assert any("lists/mine.txt" in (step.command or "") for step in assessed(log).diagnoses[0].fix)


def test_finished_training_is_no_failure():
    log = (
        f"$ {TRAIN} obj_last.weights\nLoading weights from obj_last.weights...Done!\n"
        f"Learning Rate: 0.001, Momentum: 0.9, Decay: 0.0005\n{EMPTY_REGION}"
        f"{progress(6000, '0.21', '0.000000')}Saving weights to backup/obj_final.weights\n"
    )

    assert assessed(log).verdict == "no-failure"


def test_claims_are_single_sentences_with_one_negation():
    report = report_of("# Help\n\nI can't open a.mp4. It fails to start. What if I get NaN?\n")
    claims = Case(report, report.runs[0]).value("prose.claims")
    assert claims.strip().split("\n") == ["help", "i not open a.mp4.", "it not start."]
