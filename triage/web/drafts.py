"""A first draft of a rule or an answer, leaving to a person what only they know."""

import json
import re
from dataclasses import dataclass

from triage.store.text.error_shapes import NUMBER, PATH

PLACEHOLDER = "TODO"
_GAPS = {PATH: r"\S+", NUMBER: r"\d[\w.]*"}
_GAP = re.compile(f"({PATH}|{NUMBER})")
_FILLER = {"error", "fatal", "warning", "the", "a", "an", "is", "of", "to", "in", "for", "at"}
_FILLER |= {"how", "do", "i", "can", "what", "why", "my", "does"}
_STATUS = re.compile(r"""^status *= *["'](?:preview|stable)["'].*\n""", re.MULTILINE)
_FORM = """\
cause = "{id}"  # Use a known cause's id if one fits.
on = "message"
pattern = {pattern}
summary = "TODO: say in one sentence what went wrong."
sources = [{source}]  # The source line or thread that shows the fix.

[[fix]]
text = "TODO: say what to do about it."
# command = "make clean && make"

[examples]
matches = [{example}]
rejects = ["Done! Loaded 24 layers from weights-file"]  # Better: a near miss.
"""
_ANSWER_FORM = """\
title = "TODO: the subject, in a few words"
summary = "TODO: the answer, in a sentence or two."
sources = [{source}]
examples = [  # At least five. The more ways of asking, the better it is found.
  {example},
  "TODO: a second way to ask it",
  "TODO: a third",
  "TODO: a fourth",
  "TODO: a fifth",
]

[[step]]
text = "TODO: say what to do."
"""


@dataclass(frozen=True, slots=True)
class Draft:
    id: str
    text: str


def draft_rule(shape: str = "", example: str = "", url: str | None = None) -> Draft:
    shape, example = shape or "TODO: the error", example or "TODO: the error"
    words = re.findall(r"[a-z][a-z0-9]*", _GAP.sub(" ", shape).lower())
    rule_id = "-".join([word[:14] for word in words if word not in _FILLER][:5]) or "new-rule"
    text = _FORM.format(
        id=rule_id,
        pattern=_toml(_spaced_for(example, pattern_for(shape))),
        source=_toml(url if url and url.startswith("https://") else "https://TODO"),
        example=_toml(example),
    )
    return Draft(rule_id, text)


def draft_answer(question: str = "", url: str | None = None) -> Draft:
    words = [w for w in re.findall(r"[a-z][a-z0-9]*", question.lower()) if w not in _FILLER]
    source = _toml(url if url and url.startswith("https://") else "https://TODO")
    example = _toml(question[:500] or "TODO: how people ask it")
    name = "-".join(word[:14] for word in words[:5]) or "new-answer"
    return Draft(name, _ANSWER_FORM.format(source=source, example=example))


def with_example(text: str, sentence: str) -> str:
    line = f"\n  {_toml(sentence[:500])},"
    return re.sub(r"(?m)^examples *= *\[", lambda start: start[0] + line, text, count=1)


def pattern_for(shape: str) -> str:
    """Matches the lines of this shape. Gaps at either end say nothing, and are dropped."""
    pieces = _GAP.split(shape)
    wordy = [n for n, piece in enumerate(pieces) if n % 2 == 0 and re.search(r"[^\W\d]", piece)]
    pieces = pieces[wordy[0] : wordy[-1] + 1] if wordy else pieces
    pieces[0] = pieces[0].lstrip(" :;,)'\"`")
    pieces[-1] = pieces[-1].rstrip(" :;,('\"`")
    return "".join(_GAPS.get(piece) or _literal(piece) for piece in pieces)


def with_status(text: str, preview: bool) -> str:
    """A status of the whole file. That of one detect stays."""
    head, table, rest = text.partition("\n[")
    head = _STATUS.sub("", head + "\n", count=1)[:-1]
    return 'status = "preview"\n' * preview + head + table + rest


def _spaced_for(example: str, pattern: str) -> str:
    """Plain spaces read better, where they will do."""
    return pattern if example == " ".join(example.split()) else pattern.replace(" ", r"\s+")


def _literal(text: str) -> str:
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def _toml(text: str) -> str:
    if text.isprintable() and "'" not in text:
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", " ")
