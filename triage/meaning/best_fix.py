"""A cause may have several problems, each with its own fix. This finds the likeliest."""

from collections import defaultdict

from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.meaning.local_reader import score
from triage.meaning.word_index import WordIndex, word_parts
from triage.model.report import Report

_DESCRIBED = 0.1  # A problem that was written for words has a fix that needs no log.


def best_first(of_cause: list[Rule], report: Report, rules: RuleSet, post: str) -> list[Rule]:
    """One rule for each problem."""
    problems: dict[str, list[Rule]] = defaultdict(list)
    for rule in sorted(of_cause, key=lambda rule: (rule.on != "meaning", bool(rule.when))):
        problems[rule.problem or rule.id].append(rule)
    speakers = [own[0] for own in problems.values()]
    if len(speakers) == 1:
        return speakers
    texts = [" ".join(map(_words_of, own)) for own in problems.values()]
    by_words, by_examples = WordIndex(texts, word_parts).likeness(post), score(report, rules).causes
    fit = {
        rule.id: float(likeness) + by_examples.get(rule.id, 0) + _DESCRIBED * bool(rule.phrasings)
        for rule, likeness in zip(speakers, by_words, strict=True)
    }
    return sorted(speakers, key=lambda rule: -fit[rule.id])


def _words_of(rule: Rule) -> str:
    return " ".join([rule.id, rule.summary, rule.pattern, *rule.phrasings])
