"""The compiled grammars: which statements a line could hold, and how far one of them parses."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from triage.caching import cached
from triage.parsing.scanner import compiler
from triage.parsing.scanner.anchors import WORD
from triage.parsing.scanner.compiler import CompiledGrammar, StatementKind
from triage.patterns.precompiled import Code, code_of, compile_from

GRAMMARS = ("darknet", "caffe", "nvidia", "shell", "build", "cfg", "doctor")


class Token(NamedTuple):
    terminal: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Index:
    by_word: dict[str, list[tuple[frozenset[str], StatementKind]]]  # By a phrase's longest word.
    by_substring: dict[str, list[StatementKind]]
    by_foreign_substring: dict[str, list[StatementKind]]

    def candidates(self, line: str) -> list[StatementKind]:
        """The statements whose keyword is in `line`."""
        lowered = line.lower()
        words = set(WORD.findall(lowered))
        found = {
            id(kind): kind
            for word in sorted(self.by_word.keys() & words)
            for phrase, kind in self.by_word[word]
            if phrase <= words
        }
        for table in (self.by_substring, {} if line.isascii() else self.by_foreign_substring):
            found |= {id(kind): kind for text in table if text in lowered for kind in table[text]}
        return list(found.values())


@cache
def compiled(name: str) -> CompiledGrammar:
    text = files("triage.grammars").joinpath(f"{name}.lark").read_text(encoding="utf-8")
    return cached(name, text + _recipe(), lambda: compiler.compile_grammar(name, text))


@cache
def _recipe() -> str:
    """A cached grammar is also out of date when the code that compiled it changes."""
    code = (
        "parsing/scanner/compiler",
        "parsing/scanner/anchors",
        "parsing/scanner/automaton",
        "patterns/keywords",
    )
    return "".join(files("triage").joinpath(f"{name}.py").read_text("utf-8") for name in code)


@cache
def index() -> Index:
    found = Index(defaultdict(list), defaultdict(list), defaultdict(list))
    for kind in (kind for name in GRAMMARS for kind in compiled(name).statements):
        for phrase in kind.anchor.phrases:
            found.by_word[max(sorted(phrase), key=len)].append((phrase, kind))
        for text in sorted(kind.anchor.substrings):
            (found.by_substring if text.isascii() else found.by_foreign_substring)[text].append(
                kind
            )
    return found


@cache
def regex(pattern: str) -> re.Pattern[str]:
    return compile_from(pattern, _codes().get(pattern))


@cache
def _codes() -> dict[str, Code | None]:
    grammars = [*map(compiled, GRAMMARS)]
    patterns = [pattern for grammar in grammars for pattern in grammar.patterns.values()]
    patterns += [kind.anchor.pattern for grammar in grammars for kind in grammar.statements]
    return cached("terminals", "\0".join(patterns), lambda: {p: code_of(p) for p in patterns})


def longest_parse(kind: StatementKind, line: str, start: int, stop: int) -> list[Token]:
    """The tokens of the longest whole statement of this kind that begins at `start`."""
    grammar = compiled(kind.grammar)
    tokens: list[Token] = []
    complete, moves = 0, kind.states[0][1]
    while start < stop:
        for terminal, state in moves:
            if found := regex(grammar.patterns[terminal]).match(line, start, stop):
                may_end, moves = kind.states[state]
                break
        else:
            break
        if terminal not in grammar.ignored:
            tokens.append(Token(terminal, start, start + len(found[0].rstrip())))
            complete = len(tokens) if may_end else complete
        start = found.end()
    return tokens[:complete]
