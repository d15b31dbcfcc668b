"""Compiles a rule's pattern, or says why it cannot be compiled."""

import re
from functools import lru_cache


@lru_cache(maxsize=8192)
def compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def syntax_fault(pattern: str) -> str | None:
    try:
        compile_pattern(pattern)
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        return f"not a regular expression: {error}"
    return None
