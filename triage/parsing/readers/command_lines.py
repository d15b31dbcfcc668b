"""Command lines and the prompts before them. Each starts a run."""

import re

from triage.model.report import Fact
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

_PLAIN_WORD = re.compile(r"[A-Za-z']+[,.:?]?")
_PROGRAM = re.compile(r"darknet|detectnet|caffe|make|python|build\.|uselib|nvcc -", re.IGNORECASE)
_LEADING_WORDS = 3  # The program and its subcommands are plain words too.


@reads("command", "arguments_alone", "build_command")
def command(reading: Reading, statement: Statement) -> None:
    _start(reading, statement.text, statement)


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


def _without_sentence(typed: str) -> str:
    """A command in the middle of a sentence ends at its closing quote, or where words resume."""
    words = typed.split()
    for at, word in enumerate(words):
        if word.count('"') == 1 and not word.startswith('"') and '"' not in " ".join(words[:at]):
            return " ".join([*words[:at], word.partition('"')[0]])
        following = words[at : at + 2]
        plain = len(following) == 2 and all(map(_PLAIN_WORD.fullmatch, following))
        if plain and at >= _LEADING_WORDS and any("." in earlier[1:] for earlier in words[1:at]):
            return " ".join(words[:at]).rstrip(",.")
    return " ".join(words)
