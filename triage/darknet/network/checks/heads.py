"""Checks of the detection layers: filters, classes, masks and anchors."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from triage.darknet.findings.in_cfg import (
    AnchorsCount,
    AnchorsSurplus,
    DataClasses,
    DetectionOutputs,
    EveryFiltersSame,
    FiltersMismatch,
    HeadsDiffer,
    MaskRange,
)
from triage.darknet.network.cfgs import Cfg
from triage.darknet.network.checks.locating import listed, placed
from triage.darknet.network.layer_shapes import HEADS
from triage.darknet.network.options import count, integer, integers, kind_of, lines, word
from triage.model.report import Finding, Section

_DEFAULT_CLASSES = 20
FEWEST_CONVOLUTIONS = 8  # In a smaller network, they may all be alike on purpose.


@dataclass(frozen=True, slots=True)
class Feed:
    """A head, and the channels that reach it."""

    head: Section
    feeder: Section
    channels: int

    @property
    def suited_classes(self) -> int | None:
        """The number of classes that these channels are right for."""
        boxes, extra = boxes_of(self.head) or 1, _extra_values(self.head)
        suited = self.channels // boxes - extra if self.channels % boxes == 0 else 0
        return suited if suited > 0 else None


def box_values(head: str, coords: int = 4) -> int:
    """What a box holds besides its classes."""
    return 9 if head.lower() == "gaussian_yolo" else coords + 1


def boxes_of(head: Section) -> int | None:
    """A paste that shows no mask may only have left it out."""
    if head.name != "region" and "mask" in head.options:
        return len(integers(head, "mask"))
    stated = head.name == "region" and "num" in head.options
    return integer(head, "num", 1) if stated or head.whole_file else None


def check_filters(cfg: Cfg) -> Iterator[Finding]:
    feeds = list(feeds_of(cfg))
    wrong = [feed for feed in feeds if filters_for(feed.head) != feed.channels]
    if not wrong:
        return
    head, channels = wrong[0].head, wrong[0].channels
    boxes, extra, suited = boxes_of(head) or 1, _extra_values(head), wrong[0].suited_classes
    filter_lines = [lines(feed.feeder, "filters")[0] for feed in wrong]
    numbers: list[object] = [line.line for line in filter_lines]
    label = "lines" if len(numbers) > 1 else "line"
    yield placed(
        FiltersMismatch(
            head=head.name,
            classes=classes_of(head),
            boxes=boxes,
            extra=extra,
            filters=channels,
            needed=filters_for(head),
            suited_classes=suited,
            others_suited=any(classes_of(f.head) == suited for f in feeds if f not in wrong)
            or None,
            lines=f"{label} {listed(numbers)}" if head.whole_file else None,
        ),
        head,
        [filter_lines[0], *lines(head, "classes", "mask" if "mask" in head.options else "num")],
    )


def check_every_filters(cfg: Cfg) -> Iterator[Finding]:
    layers = [section for section in cfg.sections if kind_of(section) == "convolutional"]
    counts = {integer(layer, "filters") for layer in layers}
    many = cfg.whole_file and len(layers) >= FEWEST_CONVOLUTIONS
    if many and cfg.heads and counts == {filters_for(cfg.heads[0])}:
        evidence = [*lines(layers[0], "filters"), *lines(layers[-1], "filters")]
        yield placed(EveryFiltersSame(filters=counts.pop()), layers[0], evidence)


def check_classes(cfg: Cfg) -> Iterator[Finding]:
    heads = [head for head in cfg.heads if "classes" in head.options]
    if cfg.complete and len({classes_of(head) for head in heads}) > 1:
        evidence = [line for head in heads for line in lines(head, "classes")]
        yield placed(HeadsDiffer(counts=listed([*map(classes_of, heads)])), heads[0], evidence)


def check_data_classes(cfg: Cfg, data: Section) -> Iterator[Finding]:
    heads = [head for head in cfg.heads if "classes" in head.options]
    counts = {classes_of(head) for head in heads}
    if len(counts) == 1 and "classes" in data.options and integer(data, "classes") not in counts:
        evidence = [*lines(data, "classes"), *lines(heads[0], "classes")]
        found = DataClasses(in_data=integer(data, "classes"), in_cfg=classes_of(heads[0]))
        yield placed(found, data, evidence)


def check_anchors(cfg: Cfg) -> Iterator[Finding]:
    for head in cfg.heads:
        if "num" not in head.options and not head.whole_file:
            continue
        num, numbers = integer(head, "num", 1), count(head, "anchors")
        # A paste may have wrapped or shortened the line.
        wrong_count = numbers != 2 * num if head.whole_file else numbers > 2 * num
        if numbers and wrong_count:
            evidence, pairs = lines(head, "anchors", "num"), None if numbers % 2 else numbers // 2
            skipped = numbers > 2 * num and _skips_surplus_anchors(cfg)
            kind = AnchorsSurplus if skipped else AnchorsCount
            yield placed(kind(head.name, num, num - 1, numbers, pairs), head, evidence)
        if any(not 0 <= index < num for index in integers(head, "mask")):
            evidence = lines(head, "mask", "num")
            covering = (
                numbers // 2 if numbers // 2 > max(max(integers(head, "mask")), num) else None
            )
            mask = word(head, "mask")
            yield placed(MaskRange(head.name, num, num - 1, mask, covering), head, evidence)


def check_first_version_head(cfg: Cfg) -> Iterator[Finding]:
    """YOLOv1's [detection] reads a [connected] layer."""
    for layer in cfg.layers if cfg.whole_file else ():
        head = layer.section
        if layer.kind == "detection" and layer.input and layer.index:
            boxes = (1 + integer(head, "coords", 1)) * integer(head, "num", 1)
            needed = integer(head, "side", 7) ** 2 * (boxes + integer(head, "classes", 1))
            if needed != prod(layer.input):
                evidence = [
                    *lines(cfg.sections[layer.index - 1], "output"),
                    *lines(head, "classes"),
                ]
                yield placed(DetectionOutputs(needed=needed), head, evidence)


def _skips_surplus_anchors(cfg: Cfg) -> bool:
    """pjreddie's fork writes them past the end of its array. It cannot run a cfg with mish."""
    if cfg.fork:
        return cfg.fork != "pjreddie"
    return any(word(section, "activation") == "mish" for section in cfg.sections)


def classes_of(head: Section) -> int:
    return integer(head, "classes", _DEFAULT_CLASSES)


def filters_for(head: Section) -> int:
    return (classes_of(head) + _extra_values(head)) * (boxes_of(head) or 0)


def _extra_values(head: Section) -> int:
    return box_values(head.name, integer(head, "coords", 4))


def feeds_of(cfg: Cfg) -> Iterator[Feed]:
    inputs = {layer.index: layer.input for layer in cfg.layers} if cfg.whole_file else {}
    for index, (feeder, head) in enumerate(zip(cfg.sections, cfg.sections[1:], strict=False), 1):
        if head.name not in HEADS or boxes_of(head) is None:
            continue
        if (shape := inputs.get(index)) and min(shape) > 0:
            yield Feed(head, feeder, shape[2])
        elif _surely_feeds(feeder, head):
            yield Feed(head, feeder, integer(feeder, "filters"))


def _surely_feeds(feeder: Section, head: Section) -> bool:
    """In a paste, only its look tells the head's own convolution from an earlier one."""
    stated = "filters" in feeder.options and "classes" in head.options
    plain = word(feeder, "activation", "linear") in ("linear", "logistic")
    last = plain and not integer(feeder, "batch_normalize") and not head.after_gap
    return kind_of(feeder) == "convolutional" and stated and last
