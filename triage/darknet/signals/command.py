"""The darknet command line: what it asks for, what is wrong with it, and how it should read."""

import re
from dataclasses import dataclass, field
from typing import Literal

from triage.darknet.signals.setup import program_fork, program_path, system_shell
from triage.engine.case import Case, signal
from triage.engine.rules.shells import Verbatim, quote
from triage.model.report import Fact

Role = Literal["data", "cfg", "weights", "input", "names"]

_FAMILIES = {"detector", "classifier", "yolo", "coco"}
_ACTIONS = {"train", "test", "demo", "map", "valid", "recall", "calc_anchors", "predict"}
_ROLES: dict[Role, str] = {
    "data": r"\.data",
    "cfg": r"\.cfg",
    "names": r"\.names",
    "weights": r"\.(weights|backup|conv\.\d+|\d{1,3})",
    "input": r"\.(jpe?g|png|bmp|tiff?|mp4|avi|mov|mkv|webm|flv|wmv|mpe?g)|://.+",
}
_SHARED_FLAGS = "-thresh= -hier= -c= -s= -i= -gpus= -out= -prefix= -clear -nogpu"
# A final "=" marks a flag that takes a value.
_PJREDDIE_FLAGS = f"{_SHARED_FLAGS} -fullscreen -w= -h= -fps= -avg="
_ALEXEYAB_FLAGS = (
    f"{_SHARED_FLAGS} -dont_show -map -ext_output -save_labels -letter_box -show_imgs -show"
    " -benchmark -benchmark_layers -dontdraw_bbox -out_filename= -mjpeg_port= -json_port="
    " -iou_thresh= -points= -num_of_clusters= -width= -height= -time_limit_sec= -chart="
    " -avgframes= -json_file_output= -mAP_epochs="
)
_WORD = re.compile(r"\"[^\"]*\"|'[^']*'|(?:\\ |\S)+")
_END = re.compile(r"\s(\d?>|<|\||&|;|#)|[`;]")
_CONTINUATION = re.compile(r"(\.\w+)\\ ")  # A backslash after a whole name once ended a line.
_DASHES = "-–—−"


def _flag_table(flags: str) -> dict[str, bool]:
    return {flag.rstrip("="): flag.endswith("=") for flag in flags.split()}


_TAKES_VALUE = _flag_table(f"{_PJREDDIE_FLAGS} {_ALEXEYAB_FLAGS}")
_BY_LETTERS = {re.sub(r"[^a-z]", "", flag.lower()): flag for flag in _TAKES_VALUE}


@dataclass(slots=True)
class Command:
    line: Fact | None = None
    family: str = "detector"
    action: str | None = None
    files: dict[Role, str] = field(default_factory=dict)
    order: list[Role | None] = field(default_factory=list)  # None: a word of no known kind.
    flags: dict[str, str] = field(default_factory=dict)  # Rightly spelt, with their values.
    misspelt: list[str] = field(default_factory=list)


def read_command(line: Fact) -> Command:
    command = Command(line)
    typed = _CONTINUATION.sub(r"\1 ", _END.split(line.value)[0])
    words = (word.strip("\"'").replace("\\ ", " ") for word in _WORD.findall(typed))
    next(words, None)  # The program.
    for word in words:
        if word[:1] in _DASHES:
            if flag := _BY_LETTERS.get(re.sub(r"[^a-z]", "", word.lower())):
                command.flags[flag] = next(words, "") if _TAKES_VALUE[flag] else ""
                command.misspelt += [word] if word.rstrip(".,") != flag else []
        elif command.action is None and word in _FAMILIES:
            command.family = word
        elif command.action is None and (word in _ACTIONS or word in ("detect", "partial")):
            command.action = word
        else:
            role = _role(word := word.rstrip(".,"))
            command.order.append(role)
            if role:
                command.files.setdefault(role, word)
    return command


def _role(word: str) -> Role | None:
    if not re.search("[a-z]", word, re.IGNORECASE):
        return None
    return next((r for r, end in _ROLES.items() if re.search(f"({end})$", word, re.I)), None)


def _read(case: Case) -> Command:
    """The run's own command; a post often gives its only one apart from the log."""
    lines = [case.run.command] if case.run.command else [run.command for run in case.report.runs]
    found = {line.value: line for line in lines if line and "darknet" in line.value.lower()}
    return read_command(found.popitem()[1]) if len(found) == 1 else Command()


def command_of(case: Case) -> Command:
    return case.once(_read)


def _cited(case: Case) -> Command:
    command = command_of(case)
    case.cite(command.line.evidence if command.line else None)
    return command


@signal("command.text", str)
def command_text(case: Case) -> str:
    """The darknet command as typed, or empty."""
    line = _cited(case).line
    return line.value if line else ""


@signal("command.action", str, asks="command")
def command_action(case: Case) -> str | None:
    """`train`, `test`, `demo`, `map`, `valid`, `recall`, `calc_anchors`, `predict`, `partial`,
    or `detect` for the short form."""
    return command_of(case).action


@signal("command.data", str, asks="command")
def command_data(case: Case) -> str | None:
    """The .data file in the command."""
    return command_of(case).files.get("data")


@signal("command.cfg", str, asks="command")
def command_cfg(case: Case) -> str | None:
    """The .cfg file in the command."""
    return command_of(case).files.get("cfg")


@signal("command.weights", str, asks="command")
def command_weights(case: Case) -> str | None:
    """The weights file in the command, else the one that the log loads."""
    loaded = case.run.weights.path if case.run.weights else None
    return command_of(case).files.get("weights") or (loaded if _role(loaded or "") else None)


@signal("command.input", str, asks="command")
def command_input(case: Case) -> str | None:
    """The image, video or stream in the command."""
    return command_of(case).files.get("input")


@signal("command.map", bool, asks="command")
def command_map(case: Case) -> bool | None:
    """The command has `-map`."""
    command = _cited(case)
    return "-map" in command.flags if command.line else None


@signal("command.misspelt", str)
def command_misspelt(case: Case) -> str:
    """A flag with the wrong dashes or underscores, such as `-dont-show`; or empty."""
    return next(iter(_cited(case).misspelt), "")


@signal("command.disorder", str)
def command_disorder(case: Case) -> str:
    """How the files miss the order .data, .cfg, weights: as a clause, or empty."""
    command = _cited(case)
    if command.family != "detector" or command.action in (None, "partial", "calc_anchors"):
        return ""
    wanted: list[Role] = ["data", "cfg", "weights"]
    for given, role in zip(command.order, wanted[command.action == "detect" :], strict=False):
        if given is None:
            break
        if given != role:
            file = "weights" if role == "weights" else f".{role} file"
            return f"{command.files[given]} stands where darknet expects the {file}"
    return ""


def _joined(case: Case, *words: str | None) -> Verbatim:
    return Verbatim(" ".join(quote(word, system_shell(case)) for word in words if word))


@signal("command.start", str)
def command_start(case: Case) -> Verbatim:
    """The command in its right form, up to the .cfg file. Unknown files get usual names."""
    command = command_of(case)
    trains = case.run.training.iterations or any(
        message.text.startswith("Learning Rate") for message in case.run.messages
    )
    action = command.action or ("train" if trains else "test")
    cfg = command.files.get("cfg", "cfg/yolo-obj.cfg")
    stock = action == "detect" and re.search(r"yolo(v\d)?(-tiny|-spp|-csp)?\.cfg$", cfg)
    data = command.files.get("data", "cfg/coco.data" if stock else "data/obj.data")
    family = "classifier" if command.family == "classifier" else "detector"
    verb = "test" if action == "detect" else action
    return _joined(case, program_path(case), family, verb, data, cfg)


@signal("command.options", str)
def command_options(case: Case) -> Verbatim:
    """The command's flags that this fork has, rightly spelt, each after a space."""
    flags = _flag_table(_PJREDDIE_FLAGS) if program_fork(case) == "pjreddie" else _TAKES_VALUE
    kept = [pair for pair in command_of(case).flags.items() if pair[0] in flags]
    return Verbatim("".join(f" {_joined(case, *pair)}" for pair in kept))


@signal("command.mended", str)
def command_mended(case: Case) -> Verbatim:
    """The whole command with its files in order and its flags rightly spelt."""
    start = command_start(case)
    weights = command_weights(case) or (None if " train " in start else "yolo-obj.weights")
    # A notebook's variable, say, cannot be repeated, but its place must be filled.
    unnamed = " test " in start and command_of(case).order[-1:] == [None]
    files = _joined(case, weights, command_input(case) or ("image.jpg" if unnamed else None))
    return Verbatim(f"{start} {files}".rstrip() + command_options(case))
