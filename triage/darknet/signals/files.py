"""The reporter's files, for a command. One that the report does not name is a placeholder."""

import re

from triage.darknet.command.mending import PLACEHOLDERS
from triage.darknet.command.roles import Role
from triage.darknet.command.splitting import ours
from triage.darknet.signals.command import (
    command_cfg,
    command_data,
    command_input,
    command_of,
    command_weights,
)
from triage.darknet.signals.setup import system_shell
from triage.engine.case import Case, signal
from triage.engine.rules.shells import WINDOWS_SHELLS, Typed, Verbatim
from triage.engine.symptom_signals import report_text

_LIST = "YOUR_LIST.txt"


def known_files(case: Case) -> dict[Role, Typed]:
    """Those of the command or of doctor, and the weights that the log loads."""
    named: dict[Role, str | None] = {
        "data": command_data(case),
        "cfg": command_cfg(case),
        "weights": command_weights(case),
    }
    # Doctor's report names the files as they were given to it.
    for section in case.report.sections if "doctor" in case.report.facts else ():
        role: Role = "cfg" if section.name else "data"
        named[role] = named[role] or (section.evidence.source if section.whole_file else None)
    return command_of(case).placed() | {
        role: name if isinstance(name, Typed) else ours(name, system_shell(case))
        for role, name in named.items()
        if name
    }


def data_setting(case: Case, key: str) -> str | None:
    """From a .data file that was pasted or attached."""
    settings = (s.options[key] for s in case.report.sections if not s.name and key in s.options)
    return next((setting.value for setting in settings), None)


@signal("files.data", str, internal=True)
def files_data(case: Case) -> str:
    """The .data file."""
    return known_files(case).get("data", PLACEHOLDERS["data"])


@signal("files.cfg", str, internal=True)
def files_cfg(case: Case) -> str:
    """The cfg."""
    return known_files(case).get("cfg", PLACEHOLDERS["cfg"])


@signal("files.weights", str, internal=True)
def files_weights(case: Case) -> str:
    """The weights."""
    return known_files(case).get("weights", PLACEHOLDERS["weights"])


@signal("files.list", str, internal=True)
def files_list(case: Case) -> str:
    """The list of images that this run reads."""
    measures = command_of(case).action in ("map", "valid", "recall")
    return _named_in_data(case, "valid" if measures else "train") or _LIST


@signal("files.lists", str, internal=True)
def files_lists(case: Case) -> str:
    """The training list and the validation list, as the arguments of a Unix command."""
    shell = system_shell(case)
    if listed := {name: None for key in ("train", "valid") if (name := data_setting(case, key))}:
        return Verbatim(" ".join(ours(name, shell).typed for name in listed))
    return _looked_up(case, "-E '^(train|valid)'", " | uniq") or _LIST


@signal("files.names", str, internal=True)
def files_names(case: Case) -> str:
    """The .names file."""
    return _named_in_data(case, "names") or PLACEHOLDERS["names"]


@signal("files.backup", str, internal=True)
def files_backup(case: Case) -> str:
    """The folder that training saves to."""
    return _named_in_data(case, "backup") or "YOUR_FOLDER"


@signal("files.last_weights", str, internal=True)
def files_last_weights(case: Case) -> str:
    """What this training saved last."""
    saved = (fields["path"] for fields, _ in case.printed("weights_saving"))
    return next(
        reversed([re.sub(r"(?<=.)//", "/", path) for path in saved]), PLACEHOLDERS["weights"]
    )


@signal("files.checkout", str, internal=True)
def files_checkout(case: Case) -> str:
    """darknet's source folder, as a Python traceback shows it."""
    shown = re.search(r'File "([^"]*?)/?(src-python/|python/)?darknet\w*\.py"', report_text(case))
    return (shown[1] or ".") if shown else "YOUR_FOLDER"


@signal("files.video", str, internal=True)
def files_video(case: Case) -> str | None:
    """The video or stream that the command or the log names."""
    printed = re.search(r"(?m)^\s*video file: (\S.*?)\s*$", report_text(case))
    return command_input(case) or (printed[1] if printed else None)


def _named_in_data(case: Case, key: str) -> str | None:
    return data_setting(case, key) or _looked_up(case, f"-m1 ^{key}")


def _looked_up(case: Case, lines: str, then: str = "") -> Verbatim | None:
    """Has the shell read the name from the .data file. Like darknet, it drops every space."""
    data = known_files(case).get("data")
    if data is None or system_shell(case) in WINDOWS_SHELLS:
        return None
    return Verbatim(rf"$(grep {lines} {data.typed} | cut -d= -f2 | tr -d ' \r'{then})")
