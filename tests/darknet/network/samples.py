"""A small two-headed detector, and ways to put it in front of the rules."""

from functools import cache

from triage.darknet.network.cfgs import split_cfgs
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.parsing.cfg import read_cfg
from triage.pipeline import assess_sources

JOIN_ERROR = "Layer before convolutional layer must output image.: Success"


def section(name, **options):
    return f"[{name}]\n" + "".join(f"{key}={value}\n" for key, value in options.items()) + "\n"


def conv(filters, stride=1, **options):
    usual = {"batch_normalize": 1, "size": 3, "pad": 1, "activation": "leaky"}
    return section("convolutional", filters=filters, stride=stride, **usual | options)


def head(mask):
    feeder = section("convolutional", filters=24, size=1, activation="linear")
    anchors = "9,9, 20,20, 40,40, 80,80, 160,160, 300,300"
    return feeder + section("yolo", mask=mask, anchors=anchors, classes=3, num=6)


def detector(halvings=5, size=416):
    """Its last route joins the upsampled deepest layer with the one before that."""
    net = section("net", batch=64, subdivisions=16, width=size, height=size, channels=3)
    backbone = "".join(conv(8 << level, stride=2) for level in range(halvings))
    neck = section("route", layers=-3) + section("upsample", stride=2)
    join = section("route", layers=f"-1,{halvings - 2}")
    return net + backbone + head("3,4,5") + neck + join + conv(32) + head("0,1,2")


def cfg_of(text, fork=None):
    return split_cfgs(read_cfg("a.cfg", text).sections, fork)[0]


@cache
def rules():
    return shipped_rules()


def assess_files(*texts):
    sources = [Source.from_text(f"file{number}", text) for number, text in enumerate(texts)]
    return assess_sources(sources, rules())


def assess_post(body):
    return assess_sources([Source.from_post("post", f"It fails for me.\n\n{body}")], rules())


def fenced(text):
    return f"```\n{text}\n```\n"


def causes(assessment):
    return [diagnosis.cause for diagnosis in assessment.diagnoses + assessment.possibilities]


def wording(assessment):
    first = assessment.diagnoses[0]
    return "\n".join([first.summary, *(f"{step.text} {step.command}" for step in first.fix)])
