"""Checks of [net]: the input, the batch and the learning schedule."""

from collections.abc import Iterator

from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.places import found
from triage.darknet.network.layer_shapes import input_shape
from triage.darknet.network.options import integer, integers, lines, word
from triage.model.report import Finding


def check_input(cfg: Cfg) -> Iterator[Finding]:
    if cfg.net and cfg.whole_file and input_shape(cfg.net) is None:
        key = next(key for key in ("width", "height", "channels") if integer(cfg.net, key) <= 0)
        yield found("cfg-no-input", cfg.net, lines(cfg.net, key), key=key)


def check_batch(cfg: Cfg) -> Iterator[Finding]:
    net = cfg.net
    if net is None or not (cfg.whole_file or {"batch", "subdivisions"} <= net.options.keys()):
        return
    batch, subdivisions = integer(net, "batch", 1), integer(net, "subdivisions", 1)
    if min(batch, subdivisions) < 1:
        check = "batch-zero"
    elif batch == 1 and subdivisions == 1:
        check = "batch-one"
    elif subdivisions > batch:
        check = "subdivisions-above-batch"
    elif batch % subdivisions:
        check = "batch-uneven"
    else:
        return
    used = max(batch // max(subdivisions, 1), 1) * subdivisions
    evidence = lines(net, "batch", "subdivisions")
    yield found(check, net, evidence, batch=batch, subdivisions=subdivisions, used=used)


def check_schedule(cfg: Cfg) -> Iterator[Finding]:
    net = cfg.net
    if net is None or word(net, "policy") != "steps":
        return
    steps, scales = integers(net, "steps"), integers(net, "scales")
    last = integer(net, "max_batches")
    values = {"steps": f"{last * 8 // 10},{last * 9 // 10}" if last > 0 else None}
    shown = net.whole_file or (steps and scales)
    if shown and (not steps or len(scales) < len(steps)):
        yield found("steps-unpaired", net, lines(net, "steps", "scales", "policy"), **values)
    elif steps and 0 < last <= min(steps):
        yield found("steps-unreached", net, lines(net, "steps", "max_batches"), last=last, **values)
