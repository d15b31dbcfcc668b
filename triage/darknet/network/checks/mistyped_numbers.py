"""Numbers that people write in their own way, and that darknet reads only up to the first sign."""

import re
from collections.abc import Iterator

from triage.darknet.findings.in_cfg import CfgNumberMisread, RateTooHigh
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.locating import placed
from triage.darknet.network.options import count, integer, lines, real, word
from triage.model.report import Finding, Section

HIGHEST_RATE = 0.1  # Classifiers start there. The stock detectors use 0.01 at most.
_ITERATIONS = ("max_batches", "burn_in")
_WHOLE = (*_ITERATIONS, "batch", "subdivisions", "width", "height", "classes", "filters", "num")
_FRACTIONS = (
    "learning_rate", "momentum", "decay", "saturation", "exposure", "hue", "jitter",
    "ignore_thresh", "scale_x_y",
)  # fmt: skip
_LOOK_ALIKES = str.maketrans("OolI", "0011")


def check_numbers(cfg: Cfg) -> Iterator[Finding]:
    for section in filter(None, (cfg.net, *cfg.sections)):
        for key in section.options:
            if meant := _meant(section, key):
                found = CfgNumberMisread(key=key, number=word(section, key), meant=meant)
                yield placed(found, section, lines(section, key))


def check_rate(cfg: Cfg) -> Iterator[Finding]:
    net = cfg.net if cfg.whole_file and cfg.heads else None
    rate = word(net, "learning_rate") if net else ""
    if net and re.fullmatch("[0-9.]+", rate) and real(net, "learning_rate") > HIGHEST_RATE:
        yield placed(RateTooHigh(rate=rate), net, lines(net, "learning_rate"))


def _meant(section: Section, key: str) -> str | None:
    typed = word(section, key)
    if key == "steps":
        return _meant_steps(section, typed)
    if key not in (*_WHOLE, *_FRACTIONS) or not re.search("[0-9]", typed) or len(typed) > 20:
        return None
    meant = typed.strip("\"'").translate(_LOOK_ALIKES)
    if key in _FRACTIONS:
        meant = meant.replace(",", ".")
        return meant if meant != typed and re.fullmatch(r"[0-9]*\.?[0-9]+", meant) else None
    if key in _ITERATIONS:
        if re.fullmatch(r"[0-9]{1,3}([,._'][0-9]{3})+", meant):
            meant = re.sub("[^0-9]", "", meant)
        elif thousands := re.fullmatch(r"([0-9]+(?:\.[0-9])?)[kK]", meant):
            meant = str(round(float(thousands[1]) * 1000))
        elif product := re.fullmatch(r"([0-9]+)[*x]([0-9]+)", meant):
            meant = str(int(product[1]) * int(product[2]))
    return meant if meant != typed and re.fullmatch("[0-9]+", meant) else None


def _meant_steps(net: Section, typed: str) -> str | None:
    """4,800,5,400 is two steps if there are two scales, and both come late in the training."""
    if not re.fullmatch(r"[0-9]{1,3},[0-9]{3}(,[0-9]{1,3},[0-9]{3})*", typed):
        return None
    parts = typed.split(",")
    steps = [high + low for high, low in zip(parts[::2], parts[1::2], strict=True)]
    last = int(_meant(net, "max_batches") or integer(net, "max_batches"))
    late = all(last / 4 <= int(step) <= last for step in steps)
    return ",".join(steps) if late and count(net, "scales") == len(steps) else None
