"""Checks of the input size, and of the layers that join others."""

from collections.abc import Iterator
from math import lcm

from triage.darknet.findings.in_cfg import JoinMismatch, JoinSource, LayerEmpty, SizeNotMultiple
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.locating import placed
from triage.darknet.network.layer_shapes import ShapedLayer, partner_for
from triage.darknet.network.options import integer, lines
from triage.darknet.network.stride import (
    USUAL_STRIDE,
    as_options,
    cfg_stride,
    fits,
    resized,
    rounded_down,
    rounded_up,
)
from triage.model.report import Finding, Shape

_JOINS = ("route", "shortcut", "sam", "scale_channels")


def check_size(cfg: Cfg) -> Iterator[Finding]:
    if not (cfg.net and cfg.heads):
        return
    size, stride = (integer(cfg.net, "width"), integer(cfg.net, "height")), _stride(cfg)
    if min(size) > 0 and not fits(size, stride):
        yield placed(
            SizeNotMultiple(
                size=as_options(size),
                stride=stride,
                smaller=as_options(rounded_down(size, stride)),
                larger=as_options(rounded_up(size, stride)),
            ),
            cfg.net,
            lines(cfg.net, "width", "height"),
        )


def check_joins(cfg: Cfg) -> Iterator[Finding]:
    """The first layer where shapes part, at a size that is not itself the fault."""
    if not (cfg.net and cfg.layers) or len(cfg.layers) < len(cfg.sections):
        return
    layers = cfg.layers
    if any(check_size(cfg)):
        size = integer(cfg.net, "width"), integer(cfg.net, "height")
        layers = resized(cfg, rounded_up(size, _stride(cfg)))
    for layer in layers:
        if finding := _fault(layer, layers, cfg):
            yield finding
        if finding or layer.output is None:
            return


def _stride(cfg: Cfg) -> int:
    stride = cfg_stride(cfg) or USUAL_STRIDE
    return lcm(stride, USUAL_STRIDE) if cfg.fork == "hank" else stride


def _fault(layer: ShapedLayer, layers: list[ShapedLayer], cfg: Cfg) -> Finding | None:
    section, key = layer.section, "layers" if layer.kind == "route" else "from"
    which = layer.index, layer.kind, key
    if layer.kind not in _JOINS:
        vanished = layer.output and min(layer.output) <= 0
        evidence = lines(section, "filters", "size", "stride")
        return placed(LayerEmpty(*which), section, evidence) if vanished else None
    outside = [source for source in layer.sources if not 0 <= source < layer.index]
    if outside or not layer.sources:
        source = next(iter(outside), None)
        return placed(JoinSource(*which, source), section, lines(section, key))
    joined = layer.sources if layer.kind == "route" else (layer.index - 1, *layer.sources)
    shapes = {index: shape for index in joined if (shape := layers[index].output)}
    if layer.kind != "route" and layer.input:
        shapes[layer.index - 1] = layer.input
    comparable = len(shapes) > 1 and all(min(shape) > 0 for shape in shapes.values())
    if not comparable or _can_join(layer, list(shapes.values()), cfg):
        return None
    outputs = {earlier.index: earlier.output for earlier in layers if earlier.output}
    partner = partner_for(joined, outputs) if layer.kind == "route" else None
    evidence = lines(section, key)
    return placed(JoinMismatch(*which, describe(shapes), partner), section, evidence)


def _can_join(layer: ShapedLayer, shapes: list[Shape], cfg: Cfg) -> bool:
    same_grid = len({shape[:2] for shape in shapes}) == 1
    if layer.kind == "sam":
        return len(set(shapes)) == 1
    if layer.kind == "scale_channels":
        return same_grid if integer(layer.section, "scale_wh") else shapes[0][2] == shapes[1][2]
    if layer.kind == "shortcut" and cfg.fork != "alexeyab":
        # pjreddie's fork samples the larger grid, as its ResNets need.
        (width, height, _), (other_width, other_height, _) = shapes[:2]
        return other_width // width == other_height // height
    return same_grid


def describe(shapes: dict[int, Shape]) -> str:
    return " and ".join(f"layer {at} ({w} x {h} x {c})" for at, (w, h, c) in shapes.items())
