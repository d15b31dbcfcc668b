"""Settings of [net] that matter only to training."""

import re
from collections.abc import Iterator

from triage.darknet.findings.in_cfg import StepsUnreached
from triage.darknet.network.checks import mistyped_numbers, net
from triage.darknet.network.options import integer
from triage.doctor.mending.cfg_edits import cfg_edit, set_option
from triage.doctor.mending.set_up import SetUp
from triage.doctor.project.project_checks import needs_opencv
from triage.edits.edit import Edit
from triage.edits.text_lines import Lines
from triage.model.report import Section

USUAL_BATCH, USUAL_SUBDIVISIONS, USUAL_RATE = 64, 16, "0.001"
_SHORTEST_REAL_TRAINING = 1000  # In a shorter trial, the steps do not matter.


def _net_and_lines(set_up: SetUp) -> Iterator[tuple[Section, Lines]]:
    cfg, lines = set_up.cfg(), set_up.lines(set_up.given("cfg"))
    if cfg and cfg.net and lines:
        yield cfg.net, lines


def _batch(set_up: SetUp) -> Iterator[Edit]:
    for section, lines in _net_and_lines(set_up):
        batch, parts = integer(section, "batch", 1), integer(section, "subdivisions", 1)
        doubt = ""
        if set_up.trains and set_up.detects_boxes and batch <= 1:
            batch, parts = _training_batch(lines, parts)
            if set_up.use != "train" and set_up.votes().weights in set_up.votes().heads:
                doubt = "With these weights you may only want to detect, and then batch=1 is right."
        elif parts > batch >= 1 and set_up.fork == "hank":
            doubt = "This darknet runs as it is, with a larger batch than you wrote."
        batch = max(batch, 1)
        parts = min(max(parts, 1), batch)
        for key, value in (("batch", batch), ("subdivisions", parts)):
            if value != integer(section, key, 1):
                set_option(lines, section, key, value, after="batch")
        yield from cfg_edit(set_up, lines, f"Set batch={batch} and subdivisions={parts}.", doubt)


def _training_batch(lines: Lines, parts: int) -> tuple[int, int]:
    """A stock cfg keeps its values for training in comments."""
    text = "\n".join(line for _, line in lines.numbered()[:40])
    kept = re.findall(
        r"(?m)^[# \t]*batch *= *(\d{1,4})\s*\n[# \t]*subdivisions *= *(\d{1,4})", text
    )
    usual = USUAL_BATCH, parts if parts > 1 and USUAL_BATCH % parts == 0 else USUAL_SUBDIVISIONS
    return next(((int(batch), int(parts)) for batch, parts in kept if int(batch) > 1), usual)


def _mosaic(set_up: SetUp) -> Iterator[Edit]:
    for section, lines in _net_and_lines(set_up):
        if set_up.trains and set_up.opencv is False and needs_opencv(section, set_up.fork):
            set_option(lines, section, "mosaic", 0)
            yield from cfg_edit(set_up, lines, "Set mosaic=0, because this darknet has no OpenCV.")


def _rate(set_up: SetUp) -> Iterator[Edit]:
    cfg = set_up.cfg()
    for section, lines in _net_and_lines(set_up):
        if cfg and set_up.use != "detect" and any(mistyped_numbers.check_rate(cfg)):
            set_option(lines, section, "learning_rate", USUAL_RATE)
            doubt = "This is the usual value, but you may want another."
            yield from cfg_edit(set_up, lines, f"Set learning_rate={USUAL_RATE}.", doubt)


def _late_steps(set_up: SetUp) -> Iterator[Edit]:
    cfg = set_up.cfg()
    findings = net.check_schedule(cfg) if cfg and set_up.use != "detect" else ()
    for finding in (each for each in findings if each.check == StepsUnreached.check()):
        for section, lines in _net_and_lines(set_up):
            if integer(section, "max_batches") >= _SHORTEST_REAL_TRAINING:
                set_option(lines, section, "steps", finding.values["steps"])
                what = "Move the steps to 80% and 90% of max_batches, which now ends before them."
                yield from cfg_edit(
                    set_up, lines, what, "Or the steps are right, and max_batches is too low."
                )


MENDERS = (_batch, _mosaic, _rate, _late_steps)
