"""How many floats each layer takes from a weights file."""

from math import prod

from triage.darknet.network.layer_shapes import ShapedLayer
from triage.darknet.network.options import integer, word
from triage.model.report import Section, Shape


def weight_count(layer: ShapedLayer, fork: str | None = None) -> int | None:
    """None if the layer's shape is not known."""
    if layer.input is None or layer.output is None:
        return None
    section, channels, filters = layer.section, layer.input[2], layer.output[2]
    match layer.kind:
        case "convolutional" if "share_index" in section.options:
            return 0
        case "convolutional" | "deconvolutional":
            return _convolution(section, channels, filters, integer(section, "size", 1))
        case "local":
            return prod(layer.output) * (1 + channels * integer(section, "size", 1) ** 2)
        case "batchnorm":
            return channels * (3 if fork == "pjreddie" else 4)
        case "implicit":
            return prod(layer.output)
        case "shortcut":
            each = {"per_feature": 1, "per_layer": 1, "per_channel": channels}
            return (len(layer.sources) + 1) * each.get(word(section, "weights_type"), 0)
        case "connected" | "rnn" | "gru" | "lstm":
            pairs = _connections(layer, prod(layer.input), filters, fork)
            return sum(outputs * (inputs + _per_output(section)) for inputs, outputs in pairs)
        case "crnn" | "conv_lstm":
            size = integer(section, "size", 3)
            pairs = _recurrent_convolutions(layer, layer.input, filters, fork)
            return sum(_convolution(section, inputs, outputs, size) for inputs, outputs in pairs)
    return 0


def _per_output(section: Section) -> int:
    """A bias, and with batch normalisation a scale, a mean and a variance."""
    return 4 if integer(section, "batch_normalize") or integer(section, "cbn") else 1


def _convolution(section: Section, channels: int, filters: int, size: int) -> int:
    groups = 1 if integer(section, "xnor") else max(integer(section, "groups", 1), 1)
    return filters * (channels // groups * size**2 + _per_output(section))


def _connections(
    layer: ShapedLayer, inputs: int, outputs: int, fork: str | None
) -> list[tuple[int, int]]:
    if layer.kind == "connected":
        return [(inputs, outputs)]
    if layer.kind == "rnn":
        hidden = outputs if fork == "pjreddie" else integer(layer.section, "hidden", outputs)
        return [(inputs, hidden), (hidden, hidden), (hidden, outputs)]
    return [(inputs, outputs), (outputs, outputs)] * (3 if layer.kind == "gru" else 4)


def _recurrent_convolutions(
    layer: ShapedLayer, shape: Shape, filters: int, fork: str | None
) -> list[tuple[int, int]]:
    section, channels = layer.section, shape[2]
    if layer.kind == "crnn":
        hidden = integer(section, "hidden_filters" if fork == "pjreddie" else "hidden", 1)
        return [(channels, hidden), (hidden, hidden), (hidden, filters)]
    state = [(2 * filters, filters)] if integer(section, "bottleneck") else [(filters, filters)] * 4
    peepholes = [(filters, filters)] * 3 if integer(section, "peephole") else []
    return [(channels, filters)] * 4 + state + peepholes
