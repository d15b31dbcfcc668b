"""Layer tables: darknet's rows, and Caffe's layer set-up."""

import re

from triage.model.report import Layer, Network, Shape
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import MAX_DIGITS, Statement, to_integer

MAX_NETWORKS = 4
MAX_LAYERS = 2000
_NUMBER = re.compile(rf"-?[0-9]{{1,{MAX_DIGITS}}}")
_KIND_FIELDS = ("kind", "title", "title_alone", "flat_kind", "bare_kind", "gaussian_kind")
_RESULTS = {"weights_saving", "prediction", "mean_precision"}  # No table comes after these.
_KINDS = {
    "convolutional": "conv",
    "convx": "conv",
    "convxb": "conv",
    "convs": "conv",
    "convae": "conv",
    "xnor": "conv",
    "conn": "connected",
    "soft": "softmax",
    "local_avg": "avg",
    "maxpool": "max",
    "avgpool": "avg",
    "local_avgpool": "avg",
    "reorg3d": "reorg",
    "deconvolutional": "deconv",
    "batch normalization": "batchnorm",
    "[gaussian_yolo]": "gaussian_yolo",
    "local response normalization": "normalization",
    "logistic x entropy": "logistic",
    "route_row": "route",
    "shortcut_row": "shortcut",
}


@reads("table_header", "hank_header")
def header(reading: Reading, statement: Statement) -> None:
    state = reading.open
    ended = state.progress.started or state.last_error or state.seen & _RESULTS
    if reading.run.networks and ended:
        reading.begin_run()
    _new_network(reading)
    reading.open.next_index = None


@reads("row", "route_row", "shortcut_row", "named_row", "flat_row", "bare_row", "head_parameters")
def row(reading: Reading, statement: Statement) -> None:
    state = reading.open
    if statement.name == "head_parameters" and not statement.has("gaussian_kind"):
        return
    if statement.name == "bare_row" and not reading.run.networks:
        return  # "3 yolo layers" is more likely a person's words.
    index = _index(reading, statement)
    state.next_index = None
    if index is None:
        return  # A recurrent layer's inner rows have no index.
    layer = _layer(index, statement)
    if layer.kind == "route" and layer.output is None and layer.sources[-1:] == [index + 1]:
        state.next_index = layer.sources.pop()  # Pasted as one line: that is the next row's index.
    _append(reading, layer)


@reads("total_bflops")
def total(reading: Reading, statement: Statement) -> None:
    network = reading.run.networks[-1] if reading.run.networks else _new_network(reading)
    network.total_bflops = statement.decimal("bflops")


@reads("layer_created")
def caffe_layer(reading: Reading, statement: Statement) -> None:
    name = statement.every("name")[0]
    layers = reading.layers
    again = bool(layers) and layers[0].evidence.text.endswith(f" {name}")
    kind = re.sub(r"^layer\d+-|[_\d]+$", "", name)[:40] or name[:40]
    reading.open.caffe_layer = Layer(0 if again else len(layers), kind, statement.evidence())
    _append(reading, reading.open.caffe_layer)


@reads("layer_shape")
def caffe_shape(reading: Reading, statement: Statement) -> None:
    sizes = [to_integer(size) or 0 for size in statement.every("dimension")]
    if (layer := reading.open.caffe_layer) and len(sizes) > 1:
        _, channels, height, width = [*sizes, 1, 1][:4]
        layer.output = layer.output or (width, height, channels)


def _index(reading: Reading, statement: Statement) -> int | None:
    if not statement.has("index"):
        return reading.open.next_index
    index = to_integer((statement.get("index") or "").removesuffix(":"))
    # hank-ai's rows start with two numbers. So do others, once pasted behind a line's last number.
    second, expected = statement.integer("cfg_line"), reading.expected_index
    return second if second == expected != index else index


def _new_network(reading: Reading) -> Network:
    networks = reading.run.networks
    reading.open.printed = True
    if not networks or networks[-1].layers:
        networks.append(Network())
    if len(networks) > MAX_NETWORKS:
        del networks[MAX_NETWORKS // 2]
        reading.hit_cap("networks")
    return networks[-1]


def _append(reading: Reading, layer: Layer) -> None:
    layers = reading.layers
    if not reading.run.networks or (layers and layer.index <= layers[-1].index):
        layers = _new_network(reading).layers
    if len(layers) < MAX_LAYERS:
        layers.append(layer)
    else:
        reading.hit_cap("layers")


def _layer(index: int, statement: Statement) -> Layer:
    printed = next(filter(None, map(statement.get, _KIND_FIELDS)), statement.name).lower()
    layer = Layer(index, _KINDS.get(printed, printed), statement.evidence())
    layer.input = _shape(statement, "input", "inputs")
    layer.output = _shape(statement, "output", "outputs")
    layer.filters, layer.groups = statement.integer("filters"), statement.integer("groups")
    layer.stride = statement.integer("stride")
    if kernel := _numbers(statement.get("kernel")):
        layer.size, layer.stride = kernel[0], kernel[2]
    if layer.kind in ("upsample", "downsample"):
        layer.stride, layer.filters = layer.filters, None
    sources = [
        *statement.every("source"),
        *statement.every("source_list"),
        statement.get("source_one"),
    ]
    layer.sources = [number for text in sources for number in _numbers(text)]
    if cost := statement.get("bflops_with_unit"):
        layer.bflops = float(cost.partition("BF")[0][:MAX_DIGITS])
    return layer


def _shape(statement: Statement, field: str, flat_field: str) -> Shape | None:
    numbers = _numbers(statement.get(field))
    if len(numbers) == 3:
        return numbers[0], numbers[1], numbers[2]
    flat = statement.integer(flat_field)
    return None if flat is None else (1, 1, flat)


def _numbers(text: str | None) -> list[int]:
    return [int(number) for number in _NUMBER.findall(text or "")]
