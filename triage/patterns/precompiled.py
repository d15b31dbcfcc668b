"""Regular expressions as their compiled code, which loads far faster than it is made.

`re` has no public way to keep that code, so where its internals differ we compile as usual.
"""

import importlib
import re
from array import array
from contextlib import suppress
from typing import Any

Code = tuple[Any, ...]


def code_of(pattern: str) -> Code | None:
    with suppress(Exception):
        parsed = importlib.import_module("re._parser").parse(pattern)
        words = array("I", importlib.import_module("re._compiler")._code(parsed, 0))
        state = parsed.state
        names = {number: name for name, number in state.groupdict.items()}
        by_number = tuple(map(names.get, range(state.groups)))
        code = (state.flags, words, state.groups - 1, state.groupdict, by_number)
        return code if _loaded(pattern, code) == re.compile(pattern) else None
    return None


def compile_from(pattern: str, code: Code | None) -> re.Pattern[str]:
    return _loaded(pattern, code) if code else re.compile(pattern)


def _loaded(pattern: str, code: Code) -> re.Pattern[str]:
    flags, words, *groups = code
    compiled: re.Pattern[str] = importlib.import_module("_sre").compile(
        pattern, flags, list(words), *groups
    )
    return compiled
