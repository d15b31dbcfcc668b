"""Writing a command for bash, cmd, PowerShell, a notebook cell or a Dockerfile."""

import re
import shlex

WINDOWS_SHELLS = ("cmd", "powershell")
_BARE_WORD = re.compile(r"[\w@+=:,./-]+")
_BARE_WINDOWS_WORD = re.compile(r"[\w+=:./\\-]+")
_SUDO = re.compile(r"(?:^|(?<=&& )|(?<=\| ))sudo (?!-)")  # Those run as root, often without it.


class Verbatim(str):
    """Text that we computed, or quoted already, and that goes into a command as it is."""


class Typed(str):
    """A word of the reporter's own command. Text shows its value, and a command its `typed` form,
    so that variables and `~` go on working."""

    typed: str

    def __new__(cls, value: str, typed: str) -> "Typed":
        word = super().__new__(cls, value)
        word.typed = typed
        return word


def quote(word: str, shell: str) -> Verbatim:
    """`word` as a single argument that the shell cannot expand."""
    if (_BARE_WINDOWS_WORD if shell in WINDOWS_SHELLS else _BARE_WORD).fullmatch(word):
        return Verbatim(word)
    if shell == "cmd":
        return Verbatim('"' + re.sub(r'["%!]', "", word).rstrip("\\") + '"')
    if shell == "powershell":
        return Verbatim("'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'")
    if shell == "colab":
        word = re.sub(r"[{}$]", "", word)  # A notebook expands these even between quotes.
    return Verbatim(shlex.quote(word))


def for_shell(command: str, shell: str) -> str:
    """In a notebook cell each line needs a `!`, and only `%cd` and `%env` outlast their line."""
    if shell not in ("colab", "dockerfile"):
        return command
    lines = filter(None, command.replace("\\\n", "").splitlines())
    return "\n".join(map(_cell_line if shell == "colab" else _dockerfile_line, lines))


def _cell_line(line: str) -> str:
    if line.startswith(("!", "%", "#")):
        return line
    if line.startswith("cd ") and "&&" not in line:
        return f"%{line}"
    if assignment := re.fullmatch(r"export (\w+=[^\s$]*)", line):
        return f"%env {assignment[1]}"
    return "!" + _SUDO.sub("", line)


def _dockerfile_line(line: str) -> str:
    for start, instruction in {"cd ": "WORKDIR ", "export ": "ENV "}.items():
        if line.startswith(start) and "&&" not in line:
            return instruction + line.removeprefix(start)
    return "RUN " + _SUDO.sub("", line)
