"""The reporter's own model and numbers, for the commands and sums in an answer."""

import re

from triage.darknet.command.mending import PLACEHOLDERS
from triage.darknet.command.splitting import ours
from triage.darknet.network import stated
from triage.darknet.signals.command import command_input, command_of
from triage.darknet.signals.files import data_setting, files_video, known_files
from triage.darknet.signals.setup import program_fork, system_shell
from triage.engine.case import Case, signal
from triage.engine.rules.shells import Typed, Verbatim
from triage.engine.symptom_signals import prose_text
from triage.prose.circumstances import class_count

_USUAL_SIDE = 416
_IMAGE = re.compile(r"\.(jpe?g|png|bmp)$", re.IGNORECASE)


@signal("files.resume", str, internal=True)
def files_resume(case: Case) -> str:
    """The file that their training saves every 100 iterations. Darknet names it after the cfg."""
    cfg = known_files(case).get("cfg")
    if cfg is None:
        return PLACEHOLDERS["weights"]
    name = re.split(r"[\\/]", cfg)[-1].partition(".")[0]
    folder = (data_setting(case, "backup") or "backup").rstrip("/\\")
    return f"{folder}/{name}{'.backup' if program_fork(case) == 'pjreddie' else '_last.weights'}"


@signal("files.trained", str, internal=True)
def files_trained(case: Case) -> str:
    """Weights to detect with: never those that their training starts from."""
    given = known_files(case).get("weights")
    if command_of(case).action == "train" or (given and ".conv." in given):
        return files_resume(case)
    return given or PLACEHOLDERS["weights"]


@signal("files.model", str, internal=True)
def files_model(case: Case) -> str:
    """The .data file, the cfg and `files.trained`, as the arguments of a command."""
    known, short_form = known_files(case), command_of(case).action == "detect"
    data = known.get("data", "cfg/coco.data" if short_form else PLACEHOLDERS["data"])
    names = (data, known.get("cfg", PLACEHOLDERS["cfg"]), files_trained(case))
    words = (name if isinstance(name, Typed) else ours(name, system_shell(case)) for name in names)
    return Verbatim(" ".join(word.typed for word in words))


@signal("files.image", str, internal=True)
def files_image(case: Case) -> str:
    """The image of their command."""
    given = command_input(case)
    return given if given and _IMAGE.search(given) else PLACEHOLDERS["input"]


@signal("files.clip", str, internal=True)
def files_clip(case: Case) -> str:
    """The video file of their command. A stream's address may hold a password, so it is not."""
    given = files_video(case)
    return given if given and not (_IMAGE.search(given) or "://" in given) else "YOUR_VIDEO.mp4"


@signal("network.classes", int)
def network_classes(case: Case) -> int | None:
    """The number of classes: in the cfg or .data file, else in the reporter's words."""
    return stated.setting(case, "classes") or class_count(prose_text(case))


@signal("network.usual_schedule", str, internal=True)
def network_usual_schedule(case: Case) -> str | None:
    """The `max_batches` and `steps` lines that AlexeyAB's README advises for that many classes."""
    last = 2000 * max(classes, 3) if (classes := network_classes(case)) else None
    return f"max_batches={last} steps={last * 8 // 10},{last * 9 // 10}" if last else None


@signal("network.width", int, internal=True)
def network_width(case: Case) -> int:
    """Their network's, else the usual one."""
    return (case.once(stated.input_size) or (_USUAL_SIDE, _USUAL_SIDE))[0]


@signal("network.height", int, internal=True)
def network_height(case: Case) -> int:
    """Their network's, else the usual one."""
    return (case.once(stated.input_size) or (_USUAL_SIDE, _USUAL_SIDE))[1]


@signal("network.anchor_count", int, internal=True)
def network_anchor_count(case: Case) -> int:
    """Their cfg's `num`, else that of the stock cfgs."""
    is_tiny = re.search(r"tiny(?!.3l)", stated.cfg_name(case), re.IGNORECASE)
    return stated.setting(case, "num") or (6 if is_tiny else 9)
