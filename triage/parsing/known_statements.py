"""The statements that a rule may name."""

from dataclasses import dataclass
from functools import cache

from triage.parsing.scanner.grammar import GRAMMARS, compiled
from triage.parsing.statement import field_name


@dataclass(frozen=True, slots=True)
class KnownStatement:
    fields: tuple[str, ...]
    words: tuple[str, ...]  # In lower case. Every line that holds the statement has one of them.
    internal: bool  # Only errors and warnings are promised to outside rules.


@cache
def known_statements() -> dict[str, KnownStatement]:
    known = {}
    for grammar in map(compiled, GRAMMARS):
        for kind in grammar.statements:
            if kind.category in ("error", "warning", "output"):
                terminals = {terminal for _, moves in kind.states for terminal, _ in moves}
                fields = {field_name(terminal) for terminal in terminals & grammar.fields}
                words = [max(sorted(phrase), key=len) for phrase in kind.anchor.phrases]
                # An anchor's digits are masked, so only the text before them is sure to be there.
                words += [text.partition("0")[0] for text in kind.anchor.substrings]
                known[kind.name] = KnownStatement(
                    tuple(sorted(fields)), tuple(words), kind.category == "output"
                )
    return known
