"""The weights file that a run loads."""

import re
from functools import cache

from triage.darknet.signals.command import command_cfg, command_weights
from triage.engine.case import Case, signal
from triage.engine.rules.shipped import read_table

# Words in a model's name, and its starting weights.
_BACKBONES = {
    r"v4.*tiny|tiny.*v4": "yolov4-tiny.conv.29",
    r"v4x.mish": "yolov4x-mish.conv.166",
    r"v4.csp.x.swish": "yolov4-csp-x-swish.conv.192",
    r"v4.csp.swish": "yolov4-csp-swish.conv.164",
    r"v4.csp": "yolov4-csp.conv.142",
    r"v4.p5": "yolov4-p5.conv.232",
    r"v4.p6": "yolov4-p6.conv.289",
    r"v4": "yolov4.conv.137",
    r"^(?!.*tiny).*v3": "darknet53.conv.74",
}
_STOCK_NAME = r"yolo(?:v\d)?x?(?:-(?:tiny|spp|csp|mish|p\d|x|swish|voc))*"
_STOCK_CFG = re.compile(rf"{_STOCK_NAME}\.cfg")
_PUBLISHED = re.compile(rf"({_STOCK_NAME})\.weights")
_NAMED = re.compile(r"""(?<![^\s"'`])[^\s"'`]{1,300}\.(weights|conv\.\d+)\b""")
_SAVED = re.compile(r"(.+)_(\d+|last|best|final)\.weights")


@signal("weights.layers_loaded", int)
def weights_layers_loaded(case: Case) -> int | None:
    """How many layers the file filled. AlexeyAB's darknet has printed it since August 2019."""
    weights = case.run.weights
    case.cite(weights.loaded_evidence if weights else None)
    return weights.layers_loaded if weights else None


@signal("weights.layers_needed", int, asks="log")
def weights_layers_needed(case: Case) -> int | None:
    """How many layers the table shows; the network has more if the table is cut."""
    layers = case.run.networks[-1].layers if case.run.networks else []
    return layers[-1].index + 1 if layers else None


@signal("weights.thousands_seen", int)
def weights_thousands_seen(case: Case) -> int | None:
    """How many thousand images the file's header says it was trained on."""
    return case.run.weights.seen_thousands if case.run.weights else None


@signal("weights.published", bool)
def weights_published(case: Case) -> bool:
    """The file is named like a finished, published model, such as yolov4.weights."""
    return _PUBLISHED.fullmatch(_file_name(command_weights(case))) is not None


@signal("weights.backbone_url", str)
def weights_backbone_url(case: Case) -> str | None:
    """Where to download the starting weights for training this model."""
    names = (_file_name(name) for name in (command_weights(case), command_cfg(case)))
    files = (file for name in names for words, file in _BACKBONES.items() if re.search(words, name))
    return _addresses().get(next(files, ""))


@signal("weights.address", str, internal=True)
def weights_address(case: Case) -> str | None:
    """Where to download the very file that the command names, if it is a published one."""
    return _addresses().get(_file_name(weights_wanted(case)))


@signal("weights.wanted", str, internal=True)
def weights_wanted(case: Case) -> str | None:
    """The weights that the line is about, else those of the command."""
    if case.finding and case.finding.values.get("role") == "weights":
        return str(case.finding.values.get("path"))
    given = command_weights(case)
    named = _NAMED.search(case.message.text) if case.message else None
    return named[0] if named and _file_name(named[0]) != _file_name(given) else given


@signal("weights.backbone", str)
def weights_backbone(case: Case) -> str | None:
    """The name of that file, such as yolov4.conv.137."""
    url = weights_backbone_url(case)
    return url.rpartition("/")[2] if url else None


@signal("weights.other_model", bool)
def weights_other_model(case: Case) -> bool:
    """The cfg is a stock one, and the name of the weights shows that they come from another."""
    cfg, weights = _file_name(command_cfg(case)), _file_name(command_weights(case))
    model = _SAVED.fullmatch(weights) or _PUBLISHED.fullmatch(weights)
    if model is None:
        return False
    # Training names what it saves after its cfg.
    return bool(_STOCK_CFG.fullmatch(cfg)) and model[1] != cfg.removesuffix(".cfg")


@cache
def _addresses() -> dict[str, str]:
    folders = read_table("reference/weights.toml")
    return {file: f"{folder}/{file}" for folder, files in folders.items() for file in files}


def _file_name(path: str | None) -> str:
    return re.split(r"[\\/]", path or "")[-1].lower()
