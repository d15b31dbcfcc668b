"""Splits a typed command into words that can be given back exactly as they were typed.

Others may copy our reply, so only what cannot start another program is given back as it stands:
variables, `~`, quotes, redirections and a few well-known filters. The rest is quoted or left out.
"""

import re
from dataclasses import dataclass

from triage.engine.rules.shells import WINDOWS_SHELLS, Typed, quote

MAX_WORDS = 60
_QUOTED = r""""[^"]*"|'[^']*'"""
ASK_DRIVER = "$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | head -1 | tr -d .)"
_KNOWN_OUTPUT = "|".join(re.escape(each) for each in ("$(pwd)", "$(nproc)", ASK_DRIVER))
_BARE = rf"""{_KNOWN_OUTPUT}|\\[ ]|&(?![&\s>]|$)|[^\s"'<>|&;`]"""
_TOKEN = re.compile(
    rf"""\s*(?:(?P<blank><(?![^<>]*\.txt>)[^\s<>][^<>]{{0,40}}>\S*)
    |(?P<operator>\d?>&\d|[\d&]?>>?|<|&&|\|\||\|&?|&(?=\s|$))
    |(?P<word>(?!\#)(?:{_QUOTED}|{_BARE})+))""",
    re.VERBOSE,
)
_VARIABLE = re.compile(_KNOWN_OUTPUT + r"|\$\{\w+\}|\$(?:env:)?\w+|\{[\w.]+\}")
_HARMLESS = re.compile(r"(?:[\w@%+=:,./~*?\[\]-]|\\[\w .-]?)*")
_ACTIVE_IN_QUOTES = {
    "bash": r"""^".*(\$[^"\s]|`|\\"$)""",
    "colab": r"""[{}]|\$[^"'\s]|^".*(`|\\"$)""",
    "cmd": r"""^'|\\"$""",
    "powershell": r"""[‘’‚‛“”„]|^".*(\$[^"\s]|`)""",
}
_FILTERS = {"tee", "grep", "tail", "head", "less", "findstr", "Tee-Object"}
_ONE = rf"(?:{_QUOTED}|[^\s\"';|&`])+"
_WRAPPER = (
    rf"(?:[A-Z_][A-Z\d_]*=(?:{_ONE})?|cd {_ONE} &&|(?:echo (?:yes|y|\"yes\")|yes(?: yes)?) ?\|"
    r"|sudo|nohup|time|env|nice|optirun|stdbuf -o\w|xvfb-run(?: -a)?|&"
    rf"|(?:nvidia-)?docker (?:run|exec)(?: {_ONE}){{1,30}}?) +"
)
_PROGRAM_START = r"""(?:"[^"]*(?i:darknet)[^"]*" +|\S*(?i:darknet)\S* +|"?\$|[\w.~/\\-]*[/\\])"""
_LEAD = re.compile(rf"(?:^|(?<=[\s!>`]))(?:{_WRAPPER}){{0,8}}(?P<program>{_PROGRAM_START})?$")
_WRAPPERS = re.compile(rf"(?:{_WRAPPER}){{0,8}}(?=\S*(?i:darknet)|python|\"|\./uselib|c?make)")


@dataclass(frozen=True, slots=True)
class Line:
    before: tuple[Typed, ...]  # Variables and wrappers, such as `sudo` or `echo yes |`.
    words: tuple[Typed, ...]  # The program and its arguments.
    after: tuple[Typed, ...]  # Redirections and filters.

    def typed(self) -> str:
        return " ".join(word.typed for word in (*self.before, *self.words, *self.after))


def ours(value: str, shell: str) -> Typed:
    """A word that we add."""
    return Typed(value, quote(value, shell))


def lead_of(text: str, needs_program: bool) -> str:
    """The end of `text` that belongs to the command which follows it on the same line."""
    found = _LEAD.search(text[-400:])
    stray = found and found["program"] and found["program"][-1] == " " and not needs_program
    return found[0] if found and not stray else ""


def split_line(typed: str, shell: str) -> Line:
    typed = "".join(char if char.isprintable() else " " for char in typed)
    wrappers = _WRAPPERS.match(typed)
    start = wrappers.end() if wrappers else 0
    before = [word for _, word in _tokens(typed[:start], shell)]
    rest = _tokens(typed[start:], shell)
    end = next((at for at, (is_operator, _) in enumerate(rest) if is_operator), len(rest))
    return Line(tuple(before), tuple(word for _, word in rest[:end]), _tail(rest[end:]))


def _tokens(text: str, shell: str) -> list[tuple[bool, Typed]]:
    """Each with whether it is an operator. They end at a comment, a `;` or an open quote."""
    tokens: list[tuple[bool, Typed]] = []
    position = 0
    while len(tokens) < MAX_WORDS and (found := _TOKEN.match(text, position)):
        position = found.end()
        if operator := found["operator"]:
            tokens.append((True, Typed(operator, operator)))
        elif found["blank"]:
            tokens.append((False, Typed("", "")))  # Such as <your cfg>.
        else:
            tokens.append((False, _word(found["word"], shell)))
    return tokens


def _word(typed: str, shell: str) -> Typed:
    value = re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], typed)
    value = value if shell in WINDOWS_SHELLS else value.replace("\\ ", " ")
    plain = _VARIABLE.sub("x", typed)
    active = _ACTIVE_IN_QUOTES.get(shell, _ACTIVE_IN_QUOTES["bash"])
    harmless = _HARMLESS.fullmatch(re.sub(_QUOTED, "", plain)) and not (
        any(re.search(active, quoted) for quoted in re.findall(_QUOTED, plain))
        or (shell not in WINDOWS_SHELLS and re.search(r"""\\(["']|$)""", plain))
    )
    return Typed(value, typed) if harmless else ours(value, shell)


def _tail(tokens: list[tuple[bool, Typed]]) -> tuple[Typed, ...]:
    kept: list[Typed] = []
    filtering = False
    while tokens:
        (is_operator, word), *tokens = tokens
        target = tokens[0][1] if tokens and not tokens[0][0] else ""
        if (filtering and not is_operator) or re.fullmatch(r"\d?>&\d", word):
            kept.append(word)
        elif is_operator and target and (word[-1] in "<>" or _is_filter(word, target)):
            filtering = word.startswith("|")
            kept += [word, tokens.pop(0)[1]]
        else:
            return (*kept, word) if is_operator and word == "&" else tuple(kept)
    return tuple(kept)


def _is_filter(operator: str, program: str) -> bool:
    return operator in ("|", "|&") and program in _FILTERS
