"""Parses a rule's `when` and judges it in three values: true, false, and None for unknown."""

import io
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedInput

from triage.caching import cached
from triage.engine.rules.named_wordings import wordings
from triage.model.version import Version
from triage.patterns.compiling import compile_pattern

MAX_DEPTH = 20
Node = Tree[Token]
_COMPARATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Scope(Protocol):
    def value(self, name: str) -> object: ...

    def capture(self, found: re.Match[str]) -> None: ...


@dataclass(slots=True)
class Judgement:
    truth: bool | None
    lacking: list[str] = field(default_factory=list)  # The signals that would settle an unknown.


@cache
def _parser() -> Lark:
    grammar = files("triage.grammars").joinpath("conditions.lark").read_text(encoding="utf-8")

    def build() -> bytes:
        Lark(grammar, parser="lalr").save(saved := io.BytesIO())
        return saved.getvalue()

    return Lark.load(io.BytesIO(cached("conditions", grammar, build)))


@lru_cache(maxsize=8192)
def parse(condition: str) -> Node:
    try:
        tree = _parser().parse(condition)
    except UnexpectedInput as error:
        rest = condition[error.pos_in_stream or 0 :][:30]
        raise ValueError(f"cannot read the condition at {rest!r}") from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise ValueError(f"the condition nests more than {MAX_DEPTH} deep")
    for name in _tokens(tree, "WORDING") if "@" in condition else ():
        if name[1:] not in wordings():
            raise ValueError(f"there is no wording {name}")
    return tree


def signals_in(condition: str) -> list[str]:
    return _tokens(parse(condition), "NAME")


def patterns_in(condition: str) -> list[str]:
    return [_pattern(str(node.children[1])) for node in parse(condition).find_data("matches")]


def judge(condition: str, scope: Scope) -> Judgement:
    return _judge(parse(condition), scope) if condition else Judgement(True)


def _pattern(written: str) -> str:
    return wordings()[written[1:]] if written.startswith("@") else written[1:-1]


def _tokens(node: Node, kind: str) -> list[str]:
    return [str(token) for token in node.scan_values(lambda t: getattr(t, "type", "") == kind)]


def _judge(node: Node, scope: Scope) -> Judgement:
    children: list[Any] = node.children
    match node.data:
        case "any" | "all":
            return _combine(children, scope, decisive=node.data == "any")
        case "negation":
            inner = _judge(children[0], scope)
            return inner if inner.truth is None else Judgement(not inner.truth)
        case "known":
            return Judgement(scope.value(str(children[0])) is not None)
    truth = _test(node, scope)
    if truth is not None:
        return Judgement(truth)
    return Judgement(None, [name for name in _tokens(node, "NAME") if scope.value(name) is None])


def _combine(children: list[Node], scope: Scope, decisive: bool) -> Judgement:
    result = Judgement(not decisive)
    for child in children:
        judgement = _judge(child, scope)
        if judgement.truth is decisive:
            return judgement
        if judgement.truth is None:
            result = Judgement(None, result.lacking + judgement.lacking)
    return result


def _test(node: Node, scope: Scope) -> bool | None:
    children: list[Any] = node.children
    if node.data == "flag":
        flag = scope.value(str(children[0]))
        return None if flag is None else bool(flag)
    subject = _value(children[0], scope)
    if subject is None:
        return None
    if node.data == "matches":
        found = compile_pattern(_pattern(children[1])).search(str(subject))
        if found:
            scope.capture(found)
        return found is not None
    if node.data == "membership":
        return any(_compare(subject, "==", _value(item, scope)) for item in children[1:])
    return _compare(subject, children[1], _value(children[2], scope))


def _value(node: Node, scope: Scope) -> object:
    text = str(node.children[0])
    if node.data == "signal":
        return scope.value(text)
    # A number stays as written until its partner is known: 8.10 is above 8.9 as a version.
    return text[1:-1] if node.data == "string" else text


def _compare(left: object, comparator: str, right: object) -> bool | None:
    if right is None:
        return None
    holds = _COMPARATORS[comparator]
    if isinstance(left, Version) or isinstance(right, Version):
        first, second = Version.parse(str(left)), Version.parse(str(right))
        return holds(first.compare(second), 0) if first and second else None
    try:
        return holds(float(str(left)), float(str(right)))
    except ValueError:
        return holds(str(left).lower(), str(right).lower())
