"""An estimate of the GPU memory that training takes, from the arrays that darknet allocates.

Each weight is held with its update. For each image of the mini-batch, every layer holds its output
and its gradient; batch normalisation, mish and swish, max pooling and [yolo] hold one more array.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.layer_shapes import ShapedLayer, input_shape
from triage.darknet.network.options import integer, real, word
from triage.darknet.network.stride import USUAL_STRIDE, Size, cfg_stride, rounded_down
from triage.darknet.network.table import HEAD_ROWS, is_whole, output_shapes, table_stride
from triage.darknet.network.weight_counts import weight_count
from triage.model.report import Layer

CONTEXT_MIB = 650  # The CUDA context, with cuDNN and cuBLAS loaded.
SLACK = 1.1  # cuDNN's workspace, and the driver's rounding of each array.
SMALLEST_SIDE = 224
_RANDOM_GROWTH = 1.4
_PJREDDIE_RANDOM_SIZE = (608, 608)
_SMOOTH_ACTIVATIONS = ("mish", "swish", "hard_mish")


@dataclass(frozen=True, slots=True)
class Footprint:
    """Floats, for any size of input."""

    weights: int
    per_pixel: float
    normalised_per_pixel: float  # pjreddie's fork holds these twice.
    stride: int = USUAL_STRIDE


@dataclass(frozen=True, slots=True)
class Job:
    footprint: Footprint
    size: Size
    mini_batch: int
    random: float = 0  # The heads' `random=`.
    fork: str | None = None

    @property
    def largest_size(self) -> Size:
        if not self.random:
            return self.size
        if self.fork == "pjreddie":
            return max(self.size, _PJREDDIE_RANDOM_SIZE, key=prod)
        growth, step = _RANDOM_GROWTH if self.random == 1 else self.random, USUAL_STRIDE
        width, height = (int(growth * side / step + 1.5) * step for side in self.size)
        return width, height

    @property
    def mebibytes(self) -> int:
        network = self.footprint
        per_pixel = network.per_pixel + (self.fork == "pjreddie") * network.normalised_per_pixel
        floats = 2 * network.weights + self.mini_batch * prod(self.largest_size) * per_pixel
        return round(CONTEXT_MIB + SLACK * 4 * floats / 2**20)


def fitted(job: Job, batch: int, budget: float) -> Job | None:
    """The mildest change that brings the job within `budget` MiB."""
    return next((lighter for lighter in _lighter(job, batch) if lighter.mebibytes <= budget), None)


def _lighter(job: Job, batch: int) -> Iterator[Job]:
    for mini_batch in range(min(job.mini_batch - 1, 1024), 0, -1):
        if batch % mini_batch == 0:
            yield replace(job, mini_batch=mini_batch)
    plain = replace(job, mini_batch=1, random=0)
    if job.random:
        yield plain
    stride, (width, height) = job.footprint.stride, job.size
    longer = max(job.size)
    for side in range(min(longer - 1, 4096) // stride * stride, SMALLEST_SIDE - 1, -stride):
        size = rounded_down((width * side // longer, height * side // longer), stride)
        yield replace(plain, size=size)


def cfg_job(cfg: Cfg) -> Job | None:
    """None unless the cfg is complete and every layer's shape is known."""
    shape = input_shape(cfg.net) if cfg.net else None
    counts = [weight_count(layer, cfg.fork) for layer in cfg.layers]
    if not (cfg.net and shape and cfg.complete) or None in counts:
        return None
    sized = [(layer, prod(layer.output)) for layer in cfg.layers if layer.output]
    pixels = shape[0] * shape[1]
    footprint = Footprint(
        weights=sum(filter(None, counts)) * (2 if integer(cfg.net, "adam") else 1),
        per_pixel=shape[2] + sum(_arrays(layer) * floats for layer, floats in sized) / pixels,
        normalised_per_pixel=sum(floats for layer, floats in sized if _normalised(layer)) / pixels,
        stride=cfg_stride(cfg) or USUAL_STRIDE,
    )
    mini_batch = max(integer(cfg.net, "batch", 1) // max(integer(cfg.net, "subdivisions"), 1), 1)
    mini_batch *= max(integer(cfg.net, "time_steps"), 1)
    random = real(cfg.heads[-1], "random") if cfg.heads else 0
    return Job(footprint, shape[:2], mini_batch, random, cfg.fork)


def _normalised(layer: ShapedLayer) -> bool:
    return integer(layer.section, "batch_normalize") != 0


def _arrays(layer: ShapedLayer) -> int:
    if layer.kind in ("dropout", "empty"):
        return 1
    smooth = word(layer.section, "activation") in _SMOOTH_ACTIVATIONS
    return 2 + _normalised(layer) + smooth + (layer.kind in ("maxpool", "yolo"))


def table_footprint(table: list[Layer]) -> Footprint | None:
    """A table shows no activation, so a convolution is taken to be normalised unless a head reads
    it, and to use mish where it comes before a shortcut in a backbone that has routes (CSP)."""
    shapes = output_shapes(table)
    if not is_whole(table) or -1 not in shapes or min(shapes[-1]) <= 0:
        return None
    shortcuts = [layer.index for layer in table if layer.kind == "shortcut"]
    csp = shortcuts and any(layer.kind == "route" for layer in table[: shortcuts[-1]])
    weights = floats = normalised = 0
    for layer, following in zip(table, [*table[1:], table[-1]], strict=True):
        outputs = prod(shapes.get(layer.index, (0,)))
        floats += outputs * (2 + (layer.kind in ("max", "yolo")))
        if layer.kind == "conv" and layer.input and layer.output:
            kernel = layer.input[2] // (layer.groups or 1) * (layer.size or 1) ** 2
            weights += kernel * layer.output[2]
            normalised += outputs * (following.kind not in HEAD_ROWS)
            floats += outputs * bool(csp and layer.index < shortcuts[-1])
    width, height, channels = shapes[-1]
    pixels, stride = width * height, max(table_stride(table, width) or 0, USUAL_STRIDE)
    return Footprint(
        weights, channels + (floats + normalised) / pixels, normalised / pixels, stride
    )
