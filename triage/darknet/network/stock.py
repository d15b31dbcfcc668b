"""The well-known networks, for a log that stops before its layer table does.

The figures are what `memory.cfg_job` gives for AlexeyAB's cfgs of these names.
"""

import re
from dataclasses import dataclass

from triage.darknet.network.memory import Footprint
from triage.darknet.network.table import output_shapes
from triage.model.report import Layer


@dataclass(frozen=True, slots=True)
class Stock:
    name: str
    spelling: str  # A pattern for the names that people give their copies.
    opening: tuple[int, ...]  # The first layers' channels.
    footprint: Footprint
    random: int


# Where only a table's first rows are shown, the earlier and more common network is taken.
STOCK = (
    Stock("yolov3-tiny", "v3.?tiny|tiny.?yolo.?v3", (16, 16, 32, 32, 64, 64, 128, 128, 256),
          Footprint(8_858_734, 142, 34), 1),
    Stock("yolov4-tiny", "v4.?tiny|tiny.?yolo.?v4", (32, 64, 64, 32, 32, 32, 64, 64, 128),
          Footprint(6_062_814, 179, 35), 0),
    Stock("yolov7-tiny", "v7.?tiny", (32, 64, 32, 64, 32, 32, 32, 128, 64),
          Footprint(6_241_885, 268, 48), 0),
    Stock("yolov3", "yolo.?v3(?!.*tiny)", (32, 64, 32, 64, 64, 128, 64, 128, 128),
          Footprint(62_001_757, 888, 221), 1),
    Stock("yolov4", "yolo.?v4(?!x|.*(tiny|csp|p[567]))", (32, 64, 64, 64, 64, 32, 64, 64, 64),
          Footprint(64_429_405, 1507, 304), 1),
    Stock("yolov4-csp", "v4.?csp(?!.?x)", (32, 64, 32, 64, 64, 128, 64, 128, 64),
          Footprint(52_986_205, 1232, 240), 0),
    Stock("yolov4x-mish", "v4x|csp.?x", (32, 80, 40, 80, 80, 160, 80, 160, 80),
          Footprint(99_847_037, 1682, 330), 0),
    Stock("yolov7", "yolo.?v7(?!x|.*tiny)", (32, 64, 64, 128, 64, 128, 64, 64, 64),
          Footprint(36_974_557, 1167, 207), 0),
    Stock("yolov2", "yolo.?v2(?!.*tiny)", (32, 32, 64, 64, 128, 64, 128, 128, 256),
          Footprint(50_983_561, 338, 93), 1),
)  # fmt: skip
BY_LAYER_COUNT = {
    24: "yolov3-tiny", 38: "yolov4-tiny", 45: "yolov4-tiny-3l", 99: "yolov7-tiny", 107: "yolov3",
    114: "yolov3-spp", 162: "yolov4",
}  # fmt: skip
_TELLING_ROWS = 4


def recognise(table: list[Layer], cfg_name: str) -> Stock | None:
    """By the cfg's name where the table agrees with it, else by the table's first rows."""
    shapes = output_shapes(table)
    channels = {index: shapes[index][2] for index in range(9) if index in shapes}
    agreeing = [s for s in STOCK if all(s.opening[at] == n for at, n in channels.items())]
    named = (stock for stock in agreeing if re.search(stock.spelling, cfg_name, re.IGNORECASE))
    by_rows = agreeing[0] if agreeing and len(channels) >= _TELLING_ROWS else None
    return next(named, by_rows)
