"""Full-text search that gives the same answers on SQLite (FTS5) and PostgreSQL (GIN).

Words are split here rather than by the database, and indexed as hashes: an index keeps deleted
entries for a while, and those must not be readable text.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, Text, cast, column, false, func, literal_column, select, table
from sqlalchemy.types import ARRAY

from triage.store.tables import contents

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # Written without spaces, so each counts as a word.
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|\d+(?:\.\d+)+|[^\W_{_IDEOGRAPHS}]+")
_FTS = table("search", column("rowid"), column("words"))


def index_words(texts: Iterable[str]) -> str:
    words = _words("\n".join(texts))
    # A search for 11.4 finds 11.4.2.
    words |= {".".join(word.split(".")[:2]) for word in words if word.count(".") > 1}
    return _hashed(words)


def mentions(query: str, dialect: str) -> Select[Any]:
    """The ids of the issues that hold every word of `query`."""
    words = _hashed(_words(query))
    if not words:
        return select(contents.c.issue_id).where(false()).correlate(None)
    if dialect == "sqlite":
        return select(_FTS.c.rowid).where(literal_column("search").match(words))
    indexed = func.string_to_array(contents.c.words, literal_column("' '"))
    holds_all = indexed.bool_op("@>")(cast(words.split(), ARRAY(Text)))
    # OFFSET 0 has it planned alone, on the index. In a join, every issue's words are split again.
    return select(contents.c.issue_id).where(holds_all).offset(0).correlate(None)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def _hashed(words: set[str]) -> str:
    return " ".join(sorted(hashlib.blake2s(w.encode(), digest_size=6).hexdigest() for w in words))
