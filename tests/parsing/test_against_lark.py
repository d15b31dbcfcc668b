"""The scanner runs on tables taken from inside Lark. It must accept what Lark's own parser does."""

from contextlib import suppress
from copy import copy
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lark import Token, UnexpectedInput
from lark.lexer import BasicLexer

from tests.reports import LOGS, SAMPLE
from triage.engine.rules.shipped import shipped_rules
from triage.parsing.layout import shapes_of
from triage.parsing.scanner.compiler import lark_parser
from triage.parsing.scanner.grammar import GRAMMARS, compiled, longest_parse
from triage.parsing.scanner.scan import scan

TESTS = Path(__file__).parents[1]
KINDS = [kind for name in GRAMMARS for kind in compiled(name).statements]


@cache
def parser_of(grammar):
    return lark_parser(files("triage.grammars").joinpath(f"{grammar}.lark").read_text("utf-8"))[0]


def lark_accepts(kind, terminals):
    """Fed ready tokens, so that only the two parsers are compared."""
    parser = parser_of(kind.grammar).parse_interactive("", start=kind.name)
    try:
        for terminal in terminals:
            parser.feed_token(Token(terminal, ""))
        parser.feed_eof()
    except UnexpectedInput:
        return False
    return True


def states_accept(kind, terminals):
    may_end, moves = kind.states[0]
    for terminal in terminals:
        if (state := dict(moves).get(terminal)) is None:
            return False
        may_end, moves = kind.states[state]
    return may_end


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_in_every_state_the_same_terminals_may_follow_and_the_statement_may_end(grammar):
    ignored = compiled(grammar).ignored
    for kind in compiled(grammar).statements:
        waiting, seen = [(0, parser_of(grammar).parse_interactive("", start=kind.name))], {0}
        for state, parser in waiting:
            may_end, moves = kind.states[state]
            moves = {terminal: after for terminal, after in moves if terminal not in ignored}
            assert {*moves, *["$END"] * may_end} == parser.accepts(), (kind.name, state)
            for terminal, after in moves.items():
                if after not in seen:
                    seen.add(after)
                    waiting.append((after, parser.copy()))
                    waiting[-1][1].feed_token(Token(terminal, ""))
        assert len(seen) == len(kind.states)


@given(st.data())
def test_a_walk_through_the_states_with_a_slip_in_it_is_judged_alike(data):
    kind = data.draw(st.sampled_from(KINDS))
    terminals, moves = [], kind.states[0][1]
    for _ in range(data.draw(st.integers(0, 12))):
        if real := [move for move in moves if move[0] not in compiled(kind.grammar).ignored]:
            terminal, state = data.draw(st.sampled_from(real))
            terminals.append(terminal)
            moves = kind.states[state][1]
    for walk in (terminals, terminals[1:], terminals[::-1], terminals + terminals[-1:]):
        assert states_accept(kind, walk) == lark_accepts(kind, walk)


def real_lines():
    paths = [*LOGS.iterdir(), *SAMPLE.parent.iterdir(), *(TESTS / "kb" / "messages").iterdir()]
    texts = [path.read_text(encoding="utf-8").replace("\t", "\n") for path in paths]
    texts += [getattr(e, "text", e) for rule in shipped_rules() for e in rule.examples.matches]
    return sorted({shape.decode() for text in texts for shape in shapes_of(text)})


@cache
def lexer_of(grammar, terminals):
    conf = copy(parser_of(grammar).lexer_conf)
    conf.terminals = [t for t in conf.terminals if t.name in terminals or t.name in conf.ignore]
    return BasicLexer(conf)


def lark_fields(kind, text):
    """Lark's lexer and parser. Left alone, the lexer also tries terminals that LALR merged in from
    other statements, so it is given only those that the parser can take."""
    parser = parser_of(kind.grammar).parse_interactive(text, start=kind.name)
    place = parser.lexer_thread.state
    with suppress(EOFError):
        while True:
            parser.feed_token(lexer_of(kind.grammar, frozenset(parser.accepts())).next_token(place))
    return parser.feed_eof().scan_values(bool)


def test_lark_finds_the_same_fields_in_every_real_statement():
    compared = set()
    for line in real_lines():
        for match in scan(line):
            kind, text = match.kind, line[match.start : match.end]
            ours = longest_parse(kind, text, 0, len(text))
            if not ours or ours[-1].end < len(text):
                continue  # A terminal that looks at the text around the statement.
            theirs = [(token.type, token.strip()) for token in lark_fields(kind, text)]
            fields = compiled(kind.grammar).fields
            assert [(t, text[a:b].strip()) for t, a, b in ours if t in fields] == theirs, line
            compared.add(kind.name)
    assert len(compared) > 0.75 * len(KINDS)
