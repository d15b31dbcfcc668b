"""Checks of [net]: the input, the batch and the learning schedule."""

from collections.abc import Iterator

from triage.darknet.findings.in_cfg import (
    BatchOne,
    BatchUneven,
    BatchZero,
    CfgNoInput,
    StepsUnpaired,
    StepsUnreached,
    SubdivisionsAboveBatch,
)
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.locating import placed
from triage.darknet.network.layer_shapes import input_shape
from triage.darknet.network.options import integer, integers, lines, word
from triage.model.report import Finding


def check_input(cfg: Cfg) -> Iterator[Finding]:
    if cfg.net and cfg.whole_file and input_shape(cfg.net) is None:
        key = next(key for key in ("width", "height", "channels") if integer(cfg.net, key) <= 0)
        yield placed(CfgNoInput(key=key), cfg.net, lines(cfg.net, key))


def check_batch(cfg: Cfg) -> Iterator[Finding]:
    net = cfg.net
    if net is None or not (cfg.whole_file or {"batch", "subdivisions"} <= net.options.keys()):
        return
    batch, subdivisions = integer(net, "batch", 1), integer(net, "subdivisions", 1)
    values = batch, subdivisions, max(batch // max(subdivisions, 1), 1) * subdivisions
    evidence = lines(net, "batch", "subdivisions")
    if min(batch, subdivisions) < 1:
        yield placed(BatchZero(*values), net, evidence)
    elif batch == 1 and subdivisions == 1:
        yield placed(BatchOne(*values), net, evidence)
    elif subdivisions > batch:
        yield placed(SubdivisionsAboveBatch(*values), net, evidence)
    elif batch % subdivisions:
        yield placed(BatchUneven(*values), net, evidence)


def check_schedule(cfg: Cfg) -> Iterator[Finding]:
    net = cfg.net
    if net is None or word(net, "policy") != "steps":
        return
    steps, scales = integers(net, "steps"), integers(net, "scales")
    last = integer(net, "max_batches")
    usual = f"{last * 8 // 10},{last * 9 // 10}" if last > 0 else None
    shown = net.whole_file or (steps and scales)
    if shown and (not steps or len(scales) < len(steps)):
        yield placed(StepsUnpaired(steps=usual), net, lines(net, "steps", "scales", "policy"))
    elif steps and 0 < last <= min(steps):
        yield placed(
            StepsUnreached(last=last, steps=usual), net, lines(net, "steps", "max_batches")
        )
