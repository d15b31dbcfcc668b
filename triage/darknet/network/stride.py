"""How far a network shrinks its input, and the sizes that therefore suit it."""

from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.layer_shapes import ShapedLayer, shape_layers
from triage.darknet.network.options import integer

USUAL_STRIDE = 32
_PROBE = 2**13  # A size that any real network halves evenly all the way down.
Size = tuple[int, int]


def cfg_stride(cfg: Cfg) -> int | None:
    """The largest factor by which a layer that feeds a head is smaller than the input."""
    if not (cfg.complete and cfg.heads):
        return None
    pairs = zip(resized(cfg, (_PROBE, _PROBE)), resized(cfg, (2 * _PROBE, _PROBE)), strict=True)
    grids = [(a.output[0], b.output[0]) for a, b in pairs if a.output and b.output]
    # What follows global pooling is the same for every input, and says nothing of the stride.
    smallest = min((grid for grid, doubled in grids if 0 < grid < doubled), default=_PROBE)
    return max(round(_PROBE / smallest), 1)


def resized(cfg: Cfg, size: Size) -> list[ShapedLayer]:
    channels = integer(cfg.net, "channels", 3) if cfg.net else 3
    return shape_layers(cfg.sections, (*size, channels), cfg.fork)


def fits(size: Size, stride: int) -> bool:
    return all(side > 0 and side % stride == 0 for side in size)


def rounded_down(size: Size, stride: int) -> Size:
    return max(size[0] // stride, 1) * stride, max(size[1] // stride, 1) * stride


def rounded_up(size: Size, stride: int) -> Size:
    return max(-(-size[0] // stride), 1) * stride, max(-(-size[1] // stride), 1) * stride


def as_options(size: Size) -> str:
    return f"width={size[0]} height={size[1]}"
