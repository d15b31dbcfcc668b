"""Writes the reporter's command again with a fix's changes, leaving every other word as it was."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from triage.darknet.command import flags
from triage.darknet.command.roles import ORDER, Command, File, Flag, Role
from triage.darknet.command.splitting import Line, ours
from triage.engine.rules.shells import WINDOWS_SHELLS, Typed

PLACEHOLDERS: dict[Role, str] = {
    "data": "YOUR.data",
    "cfg": "YOUR.cfg",
    "weights": "YOUR.weights",
    "input": "YOUR_IMAGE.jpg",
    "names": "YOUR.names",
}
_FILES_NEEDED = {"calc_anchors": 1, "train": 2}  # The others need weights too.
_DATA_OF_DETECT = "cfg/coco.data"


@dataclass(slots=True)
class Changes:
    """docs/rules.md lists the words that a step's `rerun` may hold."""

    action: str | None = None
    program: str | None = None
    files: dict[Role, str] = field(default_factory=dict)
    flags: dict[str, str | None] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)


def read_changes(words: list[str]) -> Changes:
    """Raises ValueError for a word that means nothing."""
    changes = Changes()
    for word in words:
        name, has_value, value = word.partition("=")
        if word in flags.ACTIONS:
            changes.action = word
        elif name.startswith("-"):
            changes.flags[name] = value if has_value else None
        elif name == "without":
            changes.dropped.add(value)
        elif name == "program":
            changes.program = value
        elif role := next((role for role in ORDER if role == name), None):
            changes.files[role] = value
        elif has_value and name.isupper():
            changes.variables[name] = value
        else:
            raise ValueError(f"{word!r} is no change to a command")
    return changes


@dataclass(frozen=True, slots=True)
class Setting:
    """What the rest of the report says about a command."""

    shell: str
    fork: str | None
    program: str  # For a command that lacks one,
    action: str  # or lacks this.
    files: dict[Role, Typed]  # Named elsewhere in the report.


def mend(command: Command, changes: Changes, setting: Setting) -> str:
    shell = setting.shell
    program = ours(changes.program, shell) if changes.program else command.program
    words = [program or Typed(setting.program, setting.program)]
    action = changes.action or command.action or command.guessed_action or setting.action
    kept = kept_flags(command, changes, setting)
    if action == "detect" and not ("data" in changes.files or _outgrows_detect(kept)):
        words.append(ours(action, shell))
    else:
        subcommand = [command.family or "detector", "test" if action == "detect" else action]
        words += [ours(word, shell) for word in subcommand]
    files = _files(command, changes, setting, words[-1])
    arguments = [*_in_their_places(command.arguments, files, kept), *kept.values()]
    words += [word for argument in arguments for word in argument]
    return _with_variables(replace(command.line, words=tuple(words)), changes, shell).typed()


def mend_script(line: Line, changes: Changes, shell: str) -> str:
    """A Python script's command. Of the flags, only those with two hyphens are a script's."""
    words = list(line.words)
    for name, value in changes.flags.items():
        at = next((at for at, word in enumerate(words) if word.partition("=")[0] == name), None)
        given = [ours(word, shell) for word in (name, value) if word]
        if at is not None:
            words[at : at + (1 if "=" in words[at] else len(given))] = given
        elif name.startswith("--"):
            words += given
    return _with_variables(replace(line, words=tuple(words)), changes, shell).typed()


def _with_variables(line: Line, changes: Changes, shell: str) -> Line:
    added = {} if shell in WINDOWS_SHELLS else changes.variables
    replaced = {*added, *changes.dropped}
    before = [word for word in line.before if word.partition("=")[0] not in replaced]
    before += [Typed(name, f"{name}={ours(value, shell).typed}") for name, value in added.items()]
    return replace(line, before=tuple(before))


def _outgrows_detect(kept: dict[str, list[Typed]]) -> bool:
    return any(name not in flags.OF_DETECT for name in kept)


def kept_flags(command: Command, changes: Changes, setting: Setting) -> dict[str, list[Typed]]:
    """Each flag's words, rightly spelt and given once."""
    shell, kept = setting.shell, {}
    fork = None if changes.program else setting.fork  # Another program may be another fork.
    stops_training = changes.action not in (None, "train")
    dropped = changes.dropped.union(flags.FOR_TRAINING if stops_training else ())
    for flag in command.flags:
        name = flag.name or flag.word
        if name not in dropped and (flag.name is None or flags.fork_has(fork, name)):
            word = ours(name, shell) if flag.name else flag.word
            kept[name] = [word, flag.value] if flag.value else [word]
    for name, value in changes.flags.items():
        if not name.startswith("--"):
            kept[name] = [ours(word, shell) for word in (name, value) if word]
    return kept


def _files(command: Command, changes: Changes, setting: Setting, action: str) -> list[Typed]:
    """In darknet's order, with a placeholder for any that is needed and not known."""
    placed = command.placed()
    changed = {role: ours(name, setting.shell) for role, name in changes.files.items()}
    files = setting.files | placed | changed
    if command.action == "detect":
        files.setdefault("data", ours(_DATA_OF_DETECT, setting.shell))
    count = max(_FILES_NEEDED.get(action, 3), 0, *(ORDER.index(r) + 1 for r in (*placed, *changed)))
    ordered = [
        files.get(role) or ours(PLACEHOLDERS[role], setting.shell)
        for role in ORDER[action == "detect" : count]
        if role not in changes.dropped
    ]
    # hank-ai's fork takes its files in any order, and any number of images.
    others = (
        file.word for file in command.files if not any(file.word is p for p in placed.values())
    )
    return ordered + [word for word in others if setting.fork == "hank" and re.search(r"\w", word)]


def _in_their_places(
    arguments: list[Flag | File], files: list[Typed], kept: dict[str, list[Typed]]
) -> Iterator[list[Typed]]:
    """Takes each flag that it gives out of `kept`."""
    last = max((at for at, each in enumerate(arguments) if isinstance(each, File)), default=-1)
    if last < 0:
        yield files
    for at, argument in enumerate(arguments):
        if isinstance(argument, Flag):
            yield kept.pop(argument.name or argument.word, [])
        else:
            own = next((at for at, word in enumerate(files) if word is argument.word), 0)
            taken = len(files) if at == last else own + 1
            yield files[:taken]
            files = files[taken:]
