"""Writing a command for bash, cmd, PowerShell or a notebook cell."""

import re
import shlex

_BARE_WORD = re.compile(r"[\w@+=:,./-]+")
_BARE_WINDOWS_WORD = re.compile(r"[\w+=:./\\-]+")


class Verbatim(str):
    """Text that we computed, or quoted already, and that goes into a command as it is."""


def quote(word: str, shell: str) -> Verbatim:
    """`word` as a single argument that the shell cannot expand."""
    if (_BARE_WORD if shell in ("bash", "colab") else _BARE_WINDOWS_WORD).fullmatch(word):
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
    if shell != "colab":
        return command
    return "\n".join(_cell_line(line) for line in command.replace("\\\n", "").splitlines() if line)


def _cell_line(line: str) -> str:
    if line.startswith(("!", "%", "#")):
        return line
    if line.startswith("cd ") and "&&" not in line:
        return f"%{line}"
    if assignment := re.fullmatch(r"export (\w+=[^\s$]*)", line):
        return f"%env {assignment[1]}"
    return "!" + line.replace("sudo ", "")
