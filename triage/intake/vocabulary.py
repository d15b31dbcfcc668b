"""The words that the grammars and rules know, for mending wrapped lines and misread screenshots."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

from triage.engine.rules.shipped import problem_files

WORD = re.compile(r"[A-Za-z][A-Za-z_]*")

_LITERAL = re.compile(r'//.*|"((?:[^"\\\n]|\\.)+)"|/((?:[^/\\\n]|\\.)+)/')
_PATTERN = re.compile(r"^(?:pattern|says) = (?:'''(.*?)'''|([^\n]*))", re.MULTILINE | re.DOTALL)
_REGEX_SYNTAX = re.compile(r"\(\?P<\w+>|\(\?[a-z]+[:)]|\[(?:[^\]\\]|\\.)+\]|\\.")
_PHRASE = re.compile(r"[A-Za-z_]+(?:[:,]? [A-Za-z_]+)+")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """All in lower case."""

    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]  # Words that follow each other within a message.


@cache
def vocabulary() -> Vocabulary:
    text = "\n".join([*_grammar_literals(), *_rule_patterns()]).lower()
    pairs = (pair for phrase in _PHRASE.findall(text) for pair in pairwise(WORD.findall(phrase)))
    return Vocabulary(frozenset(WORD.findall(text)), frozenset(pairs))


def _grammar_literals() -> list[str]:
    grammars = (file for file in files("triage.grammars").iterdir() if file.name.endswith(".lark"))
    return [
        literal or _REGEX_SYNTAX.sub("|", regex)
        for grammar in grammars
        for literal, regex in _LITERAL.findall(grammar.read_text(encoding="utf-8"))
    ]


def _rule_patterns() -> list[str]:
    found = (match for text in problem_files().values() for match in _PATTERN.finditer(text))
    return [_REGEX_SYNTAX.sub("|", match[1] or match[2] or "") for match in found]
