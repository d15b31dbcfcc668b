"""Faults in a cfg or a .data file, whole or pasted in part."""

from triage.darknet.findings.found import InCfg


class CfgWebPage(InCfg):
    """The file is a saved web page."""


class CfgNoSections(InCfg):
    """The cfg has no section."""


class CfgNoNet(InCfg):
    """The cfg does not open with `[net]`."""


class CfgSecondNet(InCfg):
    """The cfg has a second `[net]`."""


class CfgBadLine(InCfg):
    """A line is no section, setting or comment."""


class CfgDuplicateKey(InCfg):
    """One section sets a key twice."""

    key: str


class CfgNotACount(InCfg):
    """A count is no plain whole number, and darknet takes it as `read`."""

    key: str
    read: int


class CfgNumberMisread(InCfg):
    """A `number` is written in a way that darknet misreads, such as 6,000 for `meant`."""

    key: str
    number: str
    meant: str


class RateTooHigh(InCfg):
    """A detector's `learning_rate` is so high that its loss becomes NaN."""

    rate: str


class EveryFiltersSame(InCfg):
    """Every convolution has the `filters` of those that feed the detection layers."""

    filters: int


class WordMisspelt(InCfg):
    """A layer type, activation or key is a slip for `meant`."""

    word: str
    meant: str


class ForkLacks(InCfg):
    """This fork lacks a word of the cfg. The repository `other` has it."""

    word: str
    other: str | None


class CfgNoInput(InCfg):
    """`[net]` has no usable width, height or channels."""

    key: str


class BatchZero(InCfg):
    """`batch` or `subdivisions` is below 1."""

    batch: int
    subdivisions: int
    used: int


class BatchOne(InCfg):
    """`batch` and `subdivisions` are 1, as for detection."""

    batch: int
    subdivisions: int
    used: int


class SubdivisionsAboveBatch(InCfg):
    """There are more subdivisions than images. Darknet takes `used` images."""

    batch: int
    subdivisions: int
    used: int


class BatchUneven(InCfg):
    """`batch` is no multiple of `subdivisions`. Darknet takes `used` images."""

    batch: int
    subdivisions: int
    used: int


class StepsUnpaired(InCfg):
    """`policy=steps` lacks steps, or a scale for each. `steps` are the usual ones."""

    steps: str | None


class StepsUnreached(InCfg):
    """Every step lies beyond `last`, which is `max_batches`. `steps` are the usual ones."""

    last: int
    steps: str | None


class SizeNotMultiple(InCfg):
    """The input size is no multiple of the stride. The nearest valid sizes are given."""

    size: str
    stride: int
    smaller: str
    larger: str


class LayerEmpty(InCfg):
    """A layer has no output left at this input size."""

    index: int
    kind: str
    key: str


class JoinSource(InCfg):
    """A joining layer's `key` names no layer, or one that does not come before it."""

    index: int
    kind: str
    key: str
    source: int | None


class JoinMismatch(InCfg):
    """A layer joins shapes that do not fit. Layer `partner` would."""

    index: int
    kind: str
    key: str
    shapes: str
    partner: int | None


class FiltersMismatch(InCfg):
    """A detection layer gets `filters`, and needs (`classes` + `extra`) x `boxes`."""

    head: str
    classes: int
    boxes: int
    extra: int
    filters: int
    needed: int | None
    suited_classes: int | None
    others_suited: bool | None  # Another head has that many: one `classes=` was missed.
    lines: str | None


class DetectionOutputs(InCfg):
    """YOLOv1's `[detection]` does not get the values that it needs."""

    needed: int


class HeadsDiffer(InCfg):
    """The detection layers have different numbers of classes."""

    counts: str


class DataClasses(InCfg):
    """The .data file and the cfg have different numbers of classes."""

    in_data: int
    in_cfg: int


class AnchorsCount(InCfg):
    """`anchors=` does not have `num` pairs."""

    head: str
    num: int
    last: int
    numbers: int
    pairs: int | None


class AnchorsSurplus(InCfg):
    """`anchors=` has more than `num` pairs, and this fork skips the rest."""

    head: str
    num: int
    last: int
    numbers: int
    pairs: int | None


class MaskRange(InCfg):
    """A mask names an anchor beyond `last`. With `num` set to `pairs` it would not."""

    head: str
    num: int
    last: int
    mask: str
    pairs: int | None


class MemoryShort(InCfg):
    """Training would take more MiB of GPU memory than are free."""

    needed: int
    free: int
