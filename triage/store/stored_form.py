"""Rules as the database holds them. This imports no SQLAlchemy."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import msgspec

from triage.engine.rules.rule_files import parse_rules
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Examples, Rule
from triage.errors import RuleError

PREVIEW = "--preview"  # Ends the id of a changed rule that runs beside the live one.
SHIPPED_DIGEST = "shipped_rules"  # A row of `settings`.
decode_rule = msgspec.json.Decoder(Rule).decode


def rule_set_of(rows: Iterable[Sequence[Any]], previews: Sequence[Sequence[Any]]) -> RuleSet:
    """`rows` are (ready, enabled), with a local rule after the shipped one that it hides."""
    read = [(decode_rule(ready), enabled) for ready, enabled in rows]
    live = {rule.id: rule for rule, _ in read} if previews else {}
    twins = [
        msgspec.structs.replace(rule, id=rule.id + PREVIEW, status="preview")
        for name, text in previews
        for rule in _without_examples(name, text)
        if rule != live.get(rule.id)
    ]
    return RuleSet([*(rule for rule, on in read if on), *twins], (rule for rule, _ in read))


def digest_of_files(texts: dict[str, str]) -> str:
    return hash_of("\0".join(f"{path}\0{text}" for path, text in texts.items()))


def hash_of(text: str) -> str:
    return hashlib.sha256(_parser_source() + text.encode()).hexdigest()


@cache
def _parser_source() -> bytes:
    """The ready form depends on the code that parses a rule, as well as on the rule's text."""
    code = ("engine/rules/schema.py", "engine/rules/rule_files.py", "patterns/keywords.py")
    parts = [*map(files("triage").joinpath, code), files("triage.kb").joinpath("sources.toml")]
    return hashlib.sha256(b"".join(part.read_bytes() for part in parts)).digest()


@lru_cache(maxsize=64)
def _without_examples(name: str, text: str) -> list[Rule]:
    try:
        parsed = parse_rules(text, f"{name}.toml")
    except RuleError:  # The editor still shows it, and says what is wrong.
        return []
    return [msgspec.structs.replace(rule, examples=Examples()) for rule in parsed]
