"""What quoting, loggers and build tools put before every line."""

import re
from collections import Counter

_TIME = r"\d\d?:\d\d:\d\d (?:[.,]\d{1,9})? (?:\ [AP]M)? (?:Z | \ ?[+-]\d\d:?\d\d | \ UTC)?"
_DATE = r"""(?: \d{4}[-/.]\d\d[-/.]\d\d | \d\d?[/.]\d\d?[/.]\d{4}
              | (?:[A-Z][a-z]{2}\ )? [A-Z][a-z]{2}\ [ \d]?\d )"""
_STAMP = rf"(?:{_DATE}[T_ ])? {_TIME}"
_SYSLOG_SENDER = r"\ [\w.-]{1,60}\ [\w.-]{1,60}\[\d+\]:"
_PREFIX = re.compile(
    rf"""\n(?:
        \[{_STAMP} (?:\ [A-Z]{{3,4}})? (?:\ \d{{4}})? \]:?\ ?
      | {_STAMP} (?!\ \d{{4}}\ *$) (?:{_SYSLOG_SENDER} | : | \ [|-])? (?:[ \t]|$)
      | [A-Za-z][\w.-]{{0,80}}[-_]\d{{1,3}}[ ]{{1,40}}\|(?:[ ]|$)    # docker compose
      | \#\d{{1,3}}[ ]\d+\.\d{{1,3}}(?:[ ]|$)                        # docker build
      | \[pod/[\w./-]{{1,200}}\][ ]                                  # kubectl
      | \d+\.\ds[ \t]\d+[ \t]                                        # Kaggle
      | [ ]{{0,6}}\d{{1,2}}>                                         # MSBuild
    ){{1,3}}""",
    re.VERBOSE | re.MULTILINE,
)
_CONTAINER_NAME = re.compile(r"\n[A-Za-z][\w.-]{1,80} {1,40}\|(?: |$)", re.MULTILINE)
_LINE_NUMBER = re.compile(r"\n {0,6}\d{1,7}\t")  # cat -n, nl
_QUOTE_MARKS = re.compile(r"\n {0,3}>(?: {0,3}>)*+ ?")
_ENDS = 4096
_LONG = 16 * _ENDS


def unquoted(text: str) -> str:
    return _without(_QUOTE_MARKS, text)


def unprefixed(text: str) -> str:
    names = Counter(_CONTAINER_NAME.findall(ends_of(text)))
    for name, count in names.items():
        if count > 1:  # Once, it is a pipeline or a table.
            text = _without(re.compile(re.escape(name.rstrip()) + " ?"), text)
    text = _without(_LINE_NUMBER, text) if _is_numbered(text) else text
    return _without_one_shape(text) or _without(_PREFIX, text)


def _without_one_shape(text: str) -> str | None:
    """In a long log all prefixes differ only in digits, and a pattern for just that is quicker."""
    if len(text) < _LONG:
        return None
    shapes = {re.sub("[0-9]", "0", found) for found in _PREFIX.findall(ends_of(text))}
    if len(shapes) != 1 or not (shape := shapes.pop()).endswith(" "):
        return None
    bare, count = re.subn(re.escape(shape).replace("0", "[0-9]"), "\n", f"\n{text}")
    return bare[1:] if count == text.count("\n") + (not text.endswith("\n")) else None


def _is_numbered(text: str) -> bool:
    """A layer table's rows count up too, but with no tab, and not on every line."""
    lines = [line for line in text[:_ENDS].split("\n")[:-1] if line.strip()][:20]
    marks = [_LINE_NUMBER.match(f"\n{line}") for line in lines]
    numbers = [int(mark[0]) for mark in marks if mark]
    return len(numbers) == len(lines) > 2 and numbers == sorted(set(numbers))


def _without(prefix: re.Pattern[str], text: str) -> str:
    return prefix.sub("\n", f"\n{text}")[1:] if prefix.search(ends_of(text)) else text


def ends_of(text: str) -> str:
    """A short text whole. Of a long one its ends, which show a prefix that is on every line."""
    return f"\n{text}" if len(text) < _LONG else f"\n{text[:_ENDS]}{text[-_ENDS:]}"
