"""Command lines and the prompts before them. Each starts a run."""

import re

from triage.darknet.command.splitting import lead_of
from triage.model.report import Fact
from triage.parsing.messages import MAX_TEXT
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

_PLAIN_WORD = re.compile(r"[A-Za-z']+[,.:?]?")
_PROGRAM = re.compile(r"darknet|detectnet|caffe|make|python|build\.|uselib|nvcc -", re.IGNORECASE)
_WORD = re.compile(r"""(?:[^\s"']*=)?(?:"[^"]*"|'[^']*')\S*|\S+""")
_FILE = re.compile(r"(?<!^)\.(?!exe)\w")
_USAGE = re.compile(r"(?i)\busage: *$")
_GOES_ON = re.compile(r"\s*(\\|\s[\^`])\s*$")


@reads("command", "arguments_alone", "build_command")
def command(reading: Reading, statement: Statement) -> None:
    before = statement.line[: statement.match.start]
    if not _USAGE.search(before):  # That is darknet's own example.
        lead = lead_of(before, needs_program=statement.name == "arguments_alone")
        _start(reading, lead + statement.text, statement)


@reads("unix_command", "windows_command", "notebook_command")
def prompted_command(reading: Reading, statement: Statement) -> None:
    typed = statement.every("command")[0]
    if _PROGRAM.search(typed) or statement.match.end < len(statement.line.rstrip()):
        _start(reading, typed, statement)
    if statement.name == "windows_command":
        reading.learn("os", "windows", statement)
        reading.learn("shell", "powershell" if statement.has("powershell") else "cmd", statement)
    elif statement.name == "notebook_command":
        reading.learn("platform", "colab", statement)


def _start(reading: Reading, typed: str, statement: Statement) -> None:
    if reading.open.printed:
        reading.begin_run()
    earlier = reading.run.command
    if earlier is None or "darknet" in typed or "darknet" not in earlier.value:
        reading.run.command = Fact(_without_sentence(typed), statement.evidence())
        if _GOES_ON.search(typed):
            reading.open.command_goes_on = statement.number + 1


def continue_command(reading: Reading, line: str, number: int) -> None:
    """Joins the line to the command above it, which ended in the shell's mark for that."""
    if command := reading.run.command:
        joined = f"{_GOES_ON.sub('', command.value)} {line.strip().removeprefix('> ')}"
        reading.run.command = Fact(joined[:MAX_TEXT], command.evidence)
    reading.open.command_goes_on = number + 1 if _GOES_ON.search(line) else None


def _without_sentence(typed: str) -> str:
    """A command in the middle of a sentence ends at its closing quote, or where words resume."""
    words = _WORD.findall(typed)
    for at, word in enumerate(words):
        if word.count('"') == 1 and not word.startswith('"'):
            return " ".join([*words[:at], word.partition('"')[0]])
        following = words[at : at + 2]
        plain = len(following) == 2 and all(map(_PLAIN_WORD.fullmatch, following))
        if plain and words[at - 1] != "|" and any(map(_FILE.search, words[1:at])):
            return " ".join(words[:at]).rstrip(",.")
    return " ".join(words)
