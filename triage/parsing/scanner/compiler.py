"""Compiles a grammar file: each statement is an LALR start symbol, with an anchor to find it."""

import re
from dataclasses import dataclass
from functools import cache

from lark import Lark
from lark.lexer import PatternRE, PatternStr, TerminalDef

from triage.parsing.scanner.anchors import Anchor, Openings
from triage.parsing.scanner.automaton import State, unroll

CATEGORIES = ("error", "warning", "fact", "output", "routine", "setting")
_LITERAL = r"(?:[^\\|()\[\]{}*+?.^$]|\\\W)+"
_LITERAL_CHOICE = re.compile(rf"\(\?:{_LITERAL}(?:\|{_LITERAL})+\)")
_LITERAL_PRIORITY = 10
_WORD_EDGE = "(?!(?<=[A-Za-z])[A-Za-z])"


@dataclass(frozen=True, slots=True)
class StatementKind:
    grammar: str
    name: str
    category: str
    weak: bool  # It never cuts short the free text of the statement before it.
    anchor: Anchor
    states: list[State]


@dataclass(frozen=True, slots=True)
class CompiledGrammar:
    statements: list[StatementKind]
    fields: frozenset[str]
    free_text: frozenset[str]
    patterns: dict[str, str]  # By terminal, as are the sets.
    ignored: frozenset[str]


def lark_parser(text: str) -> tuple[Lark, dict[str, list[str]]]:
    """Lark's own parser for the grammar's statements, and the literals behind its terminals."""
    listed = _listed_statements(text)
    literals: dict[str, list[str]] = {}

    def loosen(terminal: TerminalDef) -> None:
        if choices := _literal_choices(terminal):
            literals[terminal.name] = choices
            terminal.pattern = PatternRE(_loose(choices))
            terminal.priority += _LITERAL_PRIORITY + len(choices[0])

    starts = [name for category in listed if category != "weak" for name in listed[category]]
    return Lark(text, parser="lalr", start=starts, edit_terminals=loosen), literals


def compile_grammar(name: str, text: str) -> CompiledGrammar:
    listed = dict(_listed_statements(text))
    weak = {*listed.pop("weak", []), *listed.get("setting", [])}
    categories = {statement: category for category in listed for statement in listed[category]}
    parser, literals = lark_parser(text)
    patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in parser.terminals}
    openings = Openings(parser.rules, patterns, literals)
    used = [symbol for rule in parser.rules for symbol in rule.expansion if symbol.is_term]
    return CompiledGrammar(
        statements=[
            StatementKind(
                name,
                statement,
                category,
                statement in weak,
                openings.anchor(statement),
                unroll(parser, statement),
            )
            for statement, category in categories.items()
        ],
        fields=frozenset(s.name for s in used if not getattr(s, "filter_out", False)),
        free_text=frozenset(filter(lambda t: _takes_any_words(patterns[t]), patterns)),
        patterns=patterns,
        ignored=frozenset(parser.ignore_tokens),
    )


@cache
def _listed_statements(text: str) -> dict[str, list[str]]:
    lists = [name for name in (*CATEGORIES, "weak") if re.search(rf"(?m)^{name}\s*:", text)]
    rules = Lark(text, parser=None, lexer="basic", start=lists).rules
    return {
        name: [str(rule.expansion[0].name) for rule in rules if rule.origin.name == name]
        for name in lists
    }


def _literal_choices(terminal: TerminalDef) -> list[str]:
    value = terminal.pattern.value
    if isinstance(terminal.pattern, PatternStr):
        return [value]
    if _LITERAL_CHOICE.fullmatch(value):
        return [re.sub(r"\\(.)", r"\1", choice) for choice in re.findall(_LITERAL, value[3:-1])]
    return []


def _loose(literals: list[str]) -> str:
    """Any case and spacing, whole words only, and blind to digits, which are masked."""
    bodies = (r"\s+".join(map(re.escape, literal.split())) for literal in literals)
    choice = re.sub("[0-9]", r"\\d", "|".join(bodies))
    return (
        f"{_WORD_EDGE}(?i:{choice}){_WORD_EDGE}"
        if re.search("[A-Za-z]", "".join(literals))
        else f"(?i:{choice})"
    )


def _takes_any_words(pattern: str) -> bool:
    found = re.match(pattern, "any few words at all")
    return pattern.rstrip(")").endswith((".*", ".+")) or (found is not None and found.end() > 12)
