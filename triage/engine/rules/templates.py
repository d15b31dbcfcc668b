"""Fills a rule's sandboxed templates, keeping the reporter's text from becoming markup or code."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from triage.engine.rules.shells import Typed, Verbatim, quote

MAX_VALUE = 400
MAX_OUTPUT = 4000
_FILTERS = ("default", "d", "lower", "upper", "trim", "first", "last", "length", "int", "commas")
# No loops, calls, assignments or arithmetic: a template's work is bounded by its own length.
_ALLOWED = (
    nodes.Output, nodes.TemplateData, nodes.If, nodes.CondExpr, nodes.Name, nodes.Getattr,
    nodes.Const, nodes.List, nodes.Tuple, nodes.Compare, nodes.Operand, nodes.And, nodes.Or,
    nodes.Not, nodes.Filter, nodes.Concat,
)  # fmt: skip


class _Unknown(Exception):
    pass


class _Group:
    """Lets a template write `gpu.name` for the signal of that name."""

    def __init__(self, name: str, lookup: Callable[[str], object]) -> None:
        self._name, self._lookup = name, lookup

    def __getitem__(self, key: str) -> object:
        value = self._lookup(f"{self._name}.{key}")
        # A signal may hold a whole log, which `~` could repeat many times.
        return value[:MAX_OUTPUT] if isinstance(value, str) and len(value) > MAX_OUTPUT else value


def fill(template: str, lookup: Callable[[str], object], shell: str | None = None) -> str | None:
    """The text, or None if it prints an unknown value. With `shell`, values are quoted for it."""
    if "{" not in template:
        return template.strip()
    try:
        compiled, signals = _compile(template, shell)
        groups = {name.partition(".")[0] for name in signals}
        text = compiled.render({name: _Group(name, lookup) for name in groups})
    except (_Unknown, TemplateError, TypeError, ValueError, ArithmeticError):
        return None
    return text.strip()[:MAX_OUTPUT]


def signals_in(template: str) -> list[str]:
    """The signals that a template reads. Raises ValueError if it is not a valid one."""
    if "{" not in template:
        return []
    return list(_compile(template, None)[1])


@lru_cache(maxsize=4096)
def _compile(template: str, shell: str | None) -> tuple[Template, tuple[str, ...]]:
    """With the signals that it reads."""
    environment = _environment(shell)
    try:
        tree = environment.parse(template)
        _refuse_programs(tree)
        signals = tuple(_signal_names(tree))
        return environment.from_string(tree), signals
    except TemplateSyntaxError as error:
        raise ValueError(f"not a valid template: {error}") from None
    except (RecursionError, SyntaxError, MemoryError):  # Python's own compiler gives up too.
        raise ValueError("the template nests too deeply") from None


def _refuse_programs(tree: nodes.Template) -> None:
    for node in tree.find_all(nodes.Node):
        if not isinstance(node, _ALLOWED):
            raise ValueError(f"a template has only values and `if`, not {type(node).__name__}")
        if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
            raise ValueError(f"unknown filter {node.name!r}; there are {', '.join(_FILTERS)}")


def _signal_names(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Getattr) and isinstance(node.node, nodes.Name):
        yield f"{node.node.name}.{node.attr}"
    elif isinstance(node, nodes.Name):
        yield node.name
    else:
        for child in node.iter_child_nodes():
            yield from _signal_names(child)


@lru_cache
def _environment(shell: str | None) -> ImmutableSandboxedEnvironment:
    def finish(value: Any) -> str:
        if value is None:
            raise _Unknown
        if isinstance(value, Verbatim) and shell:
            return value
        if isinstance(value, Typed) and shell:
            return value.typed
        if isinstance(value, list):
            return (" " if shell else ", ").join(map(finish, value))
        text = f"{value:g}" if isinstance(value, float) else str(value)[:MAX_VALUE]
        text = "".join(char if char.isprintable() else " " for char in text)
        text = text.replace("`", "'").replace("](", "] (")
        return quote(text, shell) if shell and text else text

    environment = ImmutableSandboxedEnvironment(
        finalize=finish, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["default"] = environment.filters["d"] = _or_else
    environment.filters["commas"] = lambda number: f"{number:,}"
    return environment


def _or_else(value: object, fallback: object = "") -> object:
    return fallback if value is None else value
