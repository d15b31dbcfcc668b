"""Faults in a training set-up's lists, labels, folders and weights."""

from typing import Literal

from triage.darknet.findings.found import Found

Use = Literal["train", "detect", "either"]  # What the files are for; `either` if nothing shows.
Count = int | None  # How often one kind of fault was seen; None for never.


class TextFileSavedWrongly(Found):
    """Files have a byte-order mark, UTF-16 (`wide`), CRLF or bare CR line endings."""

    paths: list[str]
    bom: Count = None
    wide: Count = None
    crlf: Count = None
    cr: Count = None


class GivenFileMissing(Found):
    """A file that doctor was given does not exist. `role` is data, cfg, names or weights."""

    path: str
    role: str


class DataHasColons(Found):
    """The .data file has `key: value` lines."""

    file: str


class DataOfUltralytics(Found):
    """What was given as the .data file is a YAML file for Ultralytics' YOLO."""

    file: str


class DataKeyMissing(Found):
    """The .data file lacks a `key` that the command needs."""

    key: str


class DataValueMisread(Found):
    """A path in the .data file has quotes around it, starts with `~`, or has a comment after it."""

    quote: bool | None
    home: bool | None


class ListIsNoList(Found):
    """`train=` or `valid=` names a `folder`, or COCO's `json`, in place of a list of images."""

    key: str
    path: str
    kind: str


class CfgClassesOutvoted(Found):
    """The other files agree on a number of `classes`, and the cfg has another."""

    classes: int
    in_cfg: str


class MosaicWithoutOpencv(Found):
    """The cfg has `mosaic=1`, and the program has no OpenCV."""


class FontImagesMissing(Found):
    """pjreddie's darknet would not find `data/labels/`. `use` is `train`, `detect` or `either`."""

    use: Use


class PathsStartElsewhere(Found):
    """The .data file's relative paths hold only from another folder."""

    folder: str


class NamedFileMissing(Found):
    """The .data file's `train` or `names` does not exist, or has `spaces` in its path."""

    path: str  # The first of them.
    train: Count = None
    names: Count = None
    spaces: Count = None


class ValidListMissing(Found):
    """The validation list does not exist."""

    path: str


class ListEmpty(Found):
    """A list holds no image."""

    list: str


class NamesCount(Found):
    """The .names file does not have one name for each class."""

    file: str
    names: int
    classes: int


class NamesBlankLine(Found):
    """The .names file has a blank line."""

    file: str
    at_end: bool


class ImageNotLoadable(Found):
    """Lines of the lists that give no image, counted by kind. `paths` are those lists."""

    total: int
    paths: list[str]
    missing: Count = None
    unreadable: Count = None
    format: Count = None
    padded: Count = None
    blank: Count = None
    backslashes: Count = None
    no_image: Count = None  # Such as a label file.


class LabelFileMissing(Found):
    """Images without a label file where darknet looks, counted by kind. `voc` and `coco` have
    labels in those formats."""

    total: int
    missing: Count = None
    elsewhere: Count = None
    unreadable: Count = None
    ending: Count = None
    voc: Count = None
    coco: Count = None


class LabelInvalid(Found):
    """Labels that darknet cannot use, counted by kind."""

    last_id: int | None
    class_id: Count = None
    pixels: Count = None
    coordinates: Count = None
    malformed: Count = None
    encoding: Count = None
    no_boxes: Count = None
    named: Count = None  # With the class's name for its id.
    commas: Count = None
    outline: Count = None  # Ultralytics' polygons.


class TrainingWithBatchOne(Found):
    """There is a training list, and the cfg has `batch=1`."""


class BackupFolderUnusable(Found):
    """Weights cannot be saved. `fault` is `missing`, `read-only`, `spaces` or `unset`."""

    folder: str
    fault: str


class WeightsAreText(Found):
    """The file is text, such as a web page."""

    file: str
    size: str


class WeightsNotDarknet(Found):
    """The file is of another kind."""

    file: str
    kind: str


class WeightsHoldNan(Found):
    """The file holds NaN or infinity."""

    file: str


class WeightsOfFirstLayers(Found):
    """The file fills only the first layers. `use` is `train`, `detect` or `either`."""

    file: str
    size: int
    needed: int
    layers: int
    total: int
    use: Use


class WeightsWrongSize(Found):
    """The file's size does not fit the cfg. With `classes` classes it would."""

    file: str
    size: int
    needed: int
    classes: int | None
    short: bool


class WeightsPastMaxBatches(Found):
    """The file has been trained up to the cfg's `max_batches`."""

    file: str
    iteration: int
    max_batches: int
    use: Use
