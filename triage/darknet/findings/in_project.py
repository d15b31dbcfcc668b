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


class LabelFileMissing(Found):
    """Images without a label file where darknet looks, counted by kind."""

    total: int
    missing: Count = None
    elsewhere: Count = None
    unreadable: Count = None
    ending: Count = None


class LabelInvalid(Found):
    """Labels that darknet cannot use, counted by kind."""

    last_id: int | None
    class_id: Count = None
    pixels: Count = None
    coordinates: Count = None
    malformed: Count = None
    encoding: Count = None
    no_boxes: Count = None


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
