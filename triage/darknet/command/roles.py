"""What each word of a darknet command is for."""

import re
from dataclasses import dataclass, field
from typing import Literal

from triage.darknet.command import flags
from triage.darknet.command.splitting import Line
from triage.engine.rules.shells import Typed

Role = Literal["data", "cfg", "weights", "input", "names"]
ORDER: tuple[Role, ...] = ("data", "cfg", "weights", "input")
_ENDINGS: dict[Role, str] = {
    "data": r"\.data",
    "cfg": r"\.cfg",
    "names": r"\.names",
    "weights": r"\.(weights|backup|conv\.\d+|\d{1,3})",
    "input": r"\.(jpe?g|png|bmp|tiff?|mp4|avi|mov|mkv|webm|flv|wmv|mpe?g)|://.+",
}
_NUMBER = re.compile(r"-?[\d.,]*\d%?")
_SHORT_FORMS = ("detect", "partial")


@dataclass(frozen=True, slots=True)
class Flag:
    name: str | None  # Rightly spelt; None if no fork has it.
    word: Typed
    value: Typed | None = None


@dataclass(frozen=True, slots=True)
class File:
    role: Role | None  # By its name alone.
    word: Typed


@dataclass(slots=True)
class Command:
    line: Line = field(default_factory=lambda: Line((), (), ()))
    program: Typed | None = None
    family: str | None = None
    action: str | None = None
    guessed_action: str | None = None  # What a misspelt subcommand stands for.
    arguments: list[Flag | File] = field(default_factory=list)

    @property
    def flags(self) -> list[Flag]:
        return [each for each in self.arguments if isinstance(each, Flag)]

    @property
    def files(self) -> list[File]:
        return [each for each in self.arguments if isinstance(each, File)]

    def flag(self, name: str) -> Flag | None:
        return next((flag for flag in self.flags if flag.name == name), None)

    def named(self, role: Role) -> Typed | None:
        """The file whose name shows that it has this role."""
        return next((file.word for file in self.files if file.role == role), None)

    def placed(self) -> dict[Role, Typed]:
        """Those, and the words of no known kind, such as variables, by where they stand."""
        found = {role: word for role in ORDER if (word := self.named(role))}
        place = int(self.action == "detect")
        for file in self.files:
            if file.role in ORDER:
                place = ORDER.index(file.role) + 1
            elif file.role is None and place < len(ORDER) and ORDER[place] not in found:
                found |= {ORDER[place]: file.word} if file.word.strip(".…") else {}
                place += 1
        return found


def role_of(word: str) -> Role | None:
    if not re.search("[a-z]", word, re.IGNORECASE):
        return None
    return next((r for r, end in _ENDINGS.items() if re.search(f"({end})$", word, re.I)), None)


def read_command(line: Line) -> Command:
    command, words = Command(line), [_without_full_stop(word) for word in line.words]
    if words and words[0] not in flags.FAMILIES:
        command.program = words.pop(0)
    while words:
        word = words.pop(0)
        if word in tuple(flags.DASHES) or word == "\\":
            continue  # Left from `->`, or from a line's continuation.
        if not command.action and not command.files and _read_subcommand(command, word):
            continue
        if flag := _read_flag(word, words):
            command.arguments.append(flag)
        else:
            command.arguments.append(File(role_of(word), word))
    return command


def _without_full_stop(word: Typed) -> Typed:
    """A command in a sentence takes the sentence's punctuation with it."""
    bare = word.rstrip(".,")
    return Typed(bare, word.typed.rstrip(".,")) if bare and word.typed[-1] in ".," else word


def _read_subcommand(command: Command, word: str) -> bool:
    if word in flags.FAMILIES:
        command.family = word
    elif word in flags.ACTIONS or word in _SHORT_FORMS:
        command.action = word
    elif not re.fullmatch(r"[A-Za-z_-]{3,14}", word) or word[0] == "-":
        return False
    elif family := not command.family and flags.nearest(word, flags.FAMILIES):
        command.family = family
    else:
        command.guessed_action = flags.nearest(word, flags.ACTIONS, 0.6)
    return True


def _read_flag(word: Typed, rest: list[Typed]) -> Flag | None:
    """Takes the flag's value off `rest`."""
    if not word or role_of(word.partition("=")[0]) or _NUMBER.fullmatch(word):
        return None
    spelt, _, joined = word.partition("=")
    name = flags.flag_meant_by(spelt)
    if name is None and word[0] not in flags.DASHES:
        return None
    if name and joined:
        return Flag(name, word, Typed(joined, word.typed.partition("=")[2]))
    following = rest[0] if rest else ""
    takes_value = flags.TAKES_VALUE[name] if name else _NUMBER.fullmatch(following)
    has_value = takes_value and following and not re.match(r"-[A-Za-z]", following)
    return Flag(name, word, rest.pop(0) if has_value else None)
