"""Gathers the examples of the answers, the described causes and the kinds of post."""

import hashlib
import logging
import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from triage.caching import cached
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.shipped import names_in, read_text
from triage.meaning.classifier import Classifier, Group
from triage.meaning.sentence_model import SentenceModel

# The names of groups that are no rule. A rule's id cannot hold a bracket.
NEAR_MISS, BACKGROUND, NO_REPORT = "(near miss)", "(background)", "(no-report)"
FAILURE = "(failure)"
_ASKS = re.compile(r"(?i)^(how|what|which|where|can|should|is|are|do|does)\b|怎么|如何|吗|什么")
_ASKS_HOW = re.compile(r"(?i)^(how|what|which)\b|^怎么")
log = logging.getLogger(__name__)


def classifier_for(rules: RuleSet, model: SentenceModel | None) -> Classifier:
    own = (
        (rule.id, rule.is_answer and not rule.test, rule.phrasings, rule.near_misses)
        for rule in rules.by_meaning
    )
    return _classifier(tuple(own), model)


_Entry = tuple[str, bool, tuple[str, ...], tuple[str, ...]]


@lru_cache(maxsize=4)  # Each repository may have answers of its own.
def _classifier(sources: tuple[_Entry, ...], model: SentenceModel | None) -> Classifier:
    def learn() -> Classifier:
        if model:
            log.warning("triage: learning the example sentences, once")
        groups = [group for source in sources for group in _groups_of(*source)]
        return Classifier([group for group in [*groups, *_kinds()] if group.examples], model)

    depends_on = ascii((sources, _shipped_digest(), model and model.version))
    return cached("classifier", depends_on, learn, keep=8)


def _groups_of(
    name: str, is_question: bool, phrasings: tuple[str, ...], near_misses: tuple[str, ...]
) -> list[Group]:
    """A question's examples hold some complaints, and a complaint's some plain questions."""
    failing = (
        -float(bool(_ASKS.search(text) or text.endswith("?")))
        if is_question
        else float(not _ASKS_HOW.search(text))
        for text in phrasings
    )
    return [
        Group(name, phrasings, tuple(failing)),
        # They lie so close to the examples that at full weight they would silence right answers.
        Group(NEAR_MISS, near_misses, (-1.0,) * len(near_misses), smoothing=2.0),
    ]


def _kinds() -> list[Group]:
    tables = {name: tomllib.loads(text) for name, text in _kind_files().items()}
    return [
        Group(f"({name})", tuple(examples), (1.0 if table["fails"] else -1.0,) * len(examples))
        for name, table in tables.items()
        if (examples := table["examples"])
    ]


@cache
def _kind_files() -> dict[str, str]:
    return {name: read_text(f"claims/{name}.toml") for name in names_in("claims")}


@cache
def _shipped_digest() -> str:
    code = ("classifier.py", "training_set.py", "word_index.py")
    texts = [files("triage.meaning").joinpath(name).read_text(encoding="utf-8") for name in code]
    return hashlib.sha256("".join([*texts, *_kind_files().values()]).encode()).hexdigest()
