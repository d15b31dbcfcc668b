"""Every layer's shape, as darknet computes it from a cfg."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from math import prod

from triage.darknet.network.options import integer, integers, kind_of
from triage.model.report import Section, Shape

NO_IMAGE: Shape = (0, 0, 0)  # What a route yields when its inputs differ in size.
HEADS = ("yolo", "Gaussian_yolo", "region")
_UNCHANGED = {
    *HEADS, "shortcut", "dropout", "batchnorm", "activation", "normalization", "softmax", "cost",
    "detection", "contrastive", "empty", "logistic", "l2norm", "iseg",
}  # fmt: skip
_LARGEST = 2**31  # darknet's sizes are C ints.


@dataclass(frozen=True, slots=True)
class ShapedLayer:
    """A shape is None where it cannot be known, as after a layer type that no fork has."""

    index: int
    kind: str
    section: Section
    input: Shape | None
    output: Shape | None
    sources: tuple[int, ...]  # The layers that its `layers=` or `from=` names.


def input_shape(net: Section) -> Shape | None:
    shape = integer(net, "width"), integer(net, "height"), integer(net, "channels")
    if min(shape) > 0:
        return shape
    return (1, 1, inputs) if (inputs := integer(net, "inputs")) > 0 else None


def shape_layers(
    sections: Sequence[Section], shape: Shape | None, fork: str | None = None
) -> list[ShapedLayer]:
    """The layers after [net], given an input of this shape."""
    layers: list[ShapedLayer] = []
    for index, section in enumerate(sections):
        kind = kind_of(section)
        named = integers(section, "layers" if kind == "route" else "from")
        sources = tuple(source + index if source < 0 else source for source in named)
        joined = [layers[source].output if 0 <= source < index else None for source in sources]
        try:
            output = _output(kind, section, shape, joined, fork)
            passed_on = output and _blurred(section, output)
        except ZeroDivisionError:
            output = passed_on = None
        if output and max(map(abs, output)) >= _LARGEST:
            output = passed_on = None
        layers.append(ShapedLayer(index, kind, section, shape, output, sources))
        shape = passed_on
    return layers


def partner_for(sources: Sequence[int], shapes: Mapping[int, Shape]) -> int | None:
    """The last layer of an earlier stage that has the width and height of the first source."""
    if not sources or sources[0] not in shapes:
        return None
    grid = shapes[sources[0]][:2]
    earlier = (index for index in sorted(shapes, reverse=True) if 0 <= index < sources[0])
    beyond = dropwhile(lambda index: shapes[index][:2] == grid, earlier)
    return next((index for index in beyond if shapes[index][:2] == grid), None)


def _output(
    kind: str, section: Section, shape: Shape | None, joined: list[Shape | None], fork: str | None
) -> Shape | None:
    if kind == "route":
        return _route(joined, 1 if fork == "pjreddie" else integer(section, "groups", 1))
    if kind in ("sam", "scale_channels"):
        return joined[0] if joined else None
    if kind == "implicit":
        return 1, integer(section, "atoms", 1), integer(section, "filters", 128)
    if kind in ("connected", "rnn", "gru", "lstm"):
        return 1, 1, integer(section, "output", 1)
    if shape is None or min(shape) <= 0:
        return None
    return shape if kind in _UNCHANGED else _transformed(kind, section, shape, fork)


def _transformed(kind: str, section: Section, shape: Shape, fork: str | None) -> Shape | None:
    width, height, channels = shape
    filters, stride = integer(section, "filters", 1), integer(section, "stride", 1)
    size = integer(section, "size", 1)
    match kind:
        case "convolutional":
            return *_slide(shape, size, 2 * _padding(section, size), _strides(section)), filters
        case "crnn" if fork == "pjreddie":
            return width, height, integer(section, "output_filters", 1)
        case "crnn" | "conv_lstm":
            size = integer(section, "size", 3)
            grid = _slide(shape, size, 2 * _padding(section, size), (stride, stride))
            return *grid, integer(section, "output", 1)
        case "local":
            window = 1 if integer(section, "pad") else size
            return *_slide(shape, window, 0, (stride, stride)), filters
        case "deconvolutional":
            edge = size - 2 * _padding(section, size)
            return (width - 1) * stride + edge, (height - 1) * stride + edge, filters
        case "maxpool" if integer(section, "maxpool_depth"):
            return width, height, integer(section, "out_channels", 1)
        case "maxpool" | "local_avgpool":
            size = integer(section, "size", stride)
            padding = integer(section, "padding", size - 1)
            return *_slide(shape, size, padding, _strides(section)), channels
        case "avgpool":
            return 1, 1, channels
        case "upsample" if stride < 0:
            return width // -stride, height // -stride, channels
        case "upsample":
            stride = integer(section, "stride", 2)
            return width * stride, height * stride, channels
        case "reorg" if integer(section, "extra"):
            return 1, 1, prod(shape) + integer(section, "extra")
        case "reorg" | "reorg3d" if integer(section, "reverse"):
            return width * stride, height * stride, channels // stride**2
        case "reorg" | "reorg3d":
            return width // stride, height // stride, channels * stride**2
        case "crop":
            return integer(section, "crop_width", 1), integer(section, "crop_height", 1), channels
        case "history":
            return width, height, channels * integer(section, "history_size", 4)
    return None


def _route(joined: list[Shape | None], groups: int) -> Shape | None:
    known = [shape for shape in joined if shape]
    if not known or len(known) < len(joined):
        return None
    if len({shape[:2] for shape in known}) > 1:
        return NO_IMAGE
    return *known[0][:2], sum(shape[2] for shape in known) // groups


def _slide(shape: Shape, size: int, padding: int, strides: tuple[int, int]) -> tuple[int, int]:
    """How often a window fits across and down. C's division rounds towards zero."""
    across, down = (int((shape[axis] + padding - size) / strides[axis]) + 1 for axis in (0, 1))
    return across, down


def _padding(section: Section, size: int) -> int:
    return size // 2 if integer(section, "pad") else integer(section, "padding")


def _strides(section: Section) -> tuple[int, int]:
    return (1, 1) if integer(section, "antialiasing") else _stated_strides(section)


def _stated_strides(section: Section) -> tuple[int, int]:
    stride = integer(section, "stride", 1)
    return integer(section, "stride_x", stride), integer(section, "stride_y", stride)


def _blurred(section: Section, shape: Shape) -> Shape:
    """With antialiasing, a hidden blur after the layer does its striding."""
    if not (antialiasing := integer(section, "antialiasing")):
        return shape
    size, padding = (2, 0) if antialiasing == 2 else (3, 2)
    return *_slide(shape, size, padding, _stated_strides(section)), shape[2]
