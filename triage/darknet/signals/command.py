"""The reporter's command: what it asks for, and what is wrong with it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from triage.darknet.command.roles import ORDER, Command, read_command, role_of
from triage.darknet.command.splitting import Line, split_line
from triage.darknet.signals.setup import program_path, system_shell
from triage.engine.case import Case, signal
from triage.engine.rules.shells import Typed
from triage.model.numbers import to_number
from triage.model.report import Fact

_CONTINUATION = re.compile(r"(\.\w+)\\ ")  # A backslash after a whole name once ended a line.
_PYTHON = re.compile(r"(\S*[/\\])?(python[\d.]*|py)(\.exe)?")


@dataclass(frozen=True, slots=True)
class Given:
    fact: Fact | None = None
    darknet: Command = field(default_factory=Command)
    script: Line | None = None  # Python and its arguments, in place of darknet.


def _read(case: Case) -> Given:
    """The run's own command; a post often gives its only one apart from the log."""
    facts = [case.run.command] if case.run.command else [run.command for run in case.report.runs]
    found = {f.value: f for f in facts if f and re.search("darknet|python", f.value, re.IGNORECASE)}
    if len(found) != 1:
        return Given()
    typed, fact = found.popitem()
    line = split_line(_CONTINUATION.sub(r"\1 ", typed), system_shell(case))
    if line.words and _PYTHON.fullmatch(line.words[0]):
        return Given(fact, script=line)
    builds = line.words and re.fullmatch(r"git|cd|c?make|sudo|chmod|vcpkg.*", line.words[0])
    return Given() if builds else Given(fact, read_command(line))


def given_command(case: Case) -> Given:
    return case.once(_read)


def command_of(case: Case) -> Command:
    return given_command(case).darknet


def _cited(case: Case) -> Given:
    given = given_command(case)
    case.cite(given.fact.evidence if given.fact else None)
    return given


@signal("command.text", str)
def command_text(case: Case) -> str:
    """The darknet command as typed, or empty."""
    fact = _cited(case).fact
    return fact.value if fact and "darknet" in fact.value.lower() else ""


@signal("command.program", str, internal=True)
def command_program(case: Case) -> str:
    """darknet as the reporter starts it, else `program.path`."""
    return command_of(case).program or program_path(case)


@signal("command.script", str, internal=True)
def command_script(case: Case) -> str:
    """The Python script that was run, `-c` for a line of Python, or empty."""
    script = given_command(case).script
    words = script.words[1:] if script else ()
    return next((word for word in words if word == "-c" or word.endswith(".py")), "")


@signal("command.python", str, internal=True)
def command_python(case: Case) -> str:
    """Python as the reporter starts it, else by its usual name."""
    script = given_command(case).script
    return script.words[0] if script else "python3" if system_shell(case) == "bash" else "python"


@signal("command.action", str, asks="command")
def command_action(case: Case) -> str | None:
    """`train`, `test`, `demo`, `map`, `valid`, `recall`, `calc_anchors`, `predict`, `partial`,
    or `detect` for the short form."""
    return command_of(case).action


@signal("command.data", str, asks="command")
def command_data(case: Case) -> Typed | None:
    """The .data file in the command."""
    return command_of(case).named("data") or _script_option(case, "--data_file")


@signal("command.cfg", str, asks="command")
def command_cfg(case: Case) -> Typed | None:
    """The .cfg file in the command."""
    return command_of(case).named("cfg") or _script_option(case, "--config_file")


@signal("command.weights", str, asks="command")
def command_weights(case: Case) -> str | None:
    """The weights file in the command, else the one that the log loads."""
    loaded = case.run.weights.path if case.run.weights else ""
    given = command_of(case).named("weights") or _script_option(case, "--weights")
    return given or (loaded if role_of(loaded) == "weights" else None)


@signal("command.input", str, asks="command")
def command_input(case: Case) -> Typed | None:
    """The image, video or stream in the command."""
    return command_of(case).named("input") or _script_option(case, "--input")


@signal("command.map", bool, asks="command")
def command_map(case: Case) -> bool | None:
    """The command has `-map`."""
    given = _cited(case)
    return given.darknet.flag("-map") is not None if command_text(case) else None


@signal("command.threshold", str, internal=True)
def command_threshold(case: Case) -> str | None:
    """What `-thresh` should be, if it is a percentage or has a decimal comma."""
    flag = _cited(case).darknet.flag("-thresh")
    typed = (flag.value if flag else _script_option(case, "--thresh")) or ""
    number = to_number(typed.replace(",", ".").rstrip("%"))
    if number is None or not 0 < number <= 100 or (number < 1 and "," not in typed):
        return None
    return f"{number if number < 1 else 0.25 if number in (1, 100) else number / 100:g}"


@signal("command.misspelt", str)
def command_misspelt(case: Case) -> str:
    """A flag with the wrong dashes or underscores, such as `-dont-show`; or empty."""
    flags = _cited(case).darknet.flags
    return next((flag.word for flag in flags if flag.name and flag.word != flag.name), "")


@signal("command.disorder", str)
def command_disorder(case: Case) -> str:
    """How the files miss the order .data, .cfg, weights: as a clause, or empty."""
    command = _cited(case).darknet
    if command.family not in (None, "detector"):
        return ""
    if command.action in (None, "partial", "calc_anchors"):
        return ""
    for file, role in zip(command.files, ORDER[command.action == "detect" : 3], strict=False):
        if file.role is None:
            break
        if file.role != role:
            expected = "weights" if role == "weights" else f".{role} file"
            return f"{file.word} is in the place where darknet expects the {expected}"
    return ""


def _script_option(case: Case, name: str) -> Typed | None:
    script = given_command(case).script
    words = script.words if script else ()
    return next((value for word, value in pairwise(words) if word == name), None)
