"""The immutable set of rules that the matcher works from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from triage.engine.rules.schema import Rule
from triage.patterns.keywords import KeywordIndex


class RuleSet:
    """Rules indexed by the words that they need. A later rule replaces its namesake."""

    def __init__(self, rules: Iterable[Rule], switched_off: Iterable[Rule] = ()) -> None:
        self._by_id = {rule.id: rule for rule in rules}
        # One that is off keeps its examples, or its posts would go to the next nearest.
        every = {rule.id: rule for rule in switched_off} | self._by_id
        described = (every[name] for name in sorted(every) if every[name].on == "meaning")
        # A preview's examples would draw posts away from the live ones.
        self.by_meaning = [rule for rule in described if rule.status == "stable"]
        self._by_keyword: dict[str, list[Rule]] = defaultdict(list)
        for rule in self._by_id.values():
            for keyword in () if rule.on == "meaning" else rule.keywords or ("",):
                self._by_keyword[keyword].append(rule)
        self._keywords = KeywordIndex(self._by_keyword)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, rule_id: str) -> Rule | None:
        return self._by_id.get(rule_id)

    def changed(self, add: Iterable[Rule] = (), disable: Iterable[str] = ()) -> "RuleSet":
        """Another set, with rules added and with rules or whole causes taken out."""
        disabled, add = set(disable), list(add)
        kept = (rule for rule in (*self, *add) if not {rule.id, rule.cause} & disabled)
        return RuleSet(kept, switched_off=[*self.by_meaning, *add])

    def answers(self) -> list[Rule]:
        return [rule for rule in self if rule.is_answer]

    def candidates(self, text: str) -> list[tuple[Rule, list[str]]]:
        """The rules that could match in `text`, by id, each with its keywords there."""
        found: dict[str, list[str]] = defaultdict(list)
        for keyword in self._keywords.present_in(text.lower()):
            for rule in self._by_keyword[keyword]:
                found[rule.id].append(keyword)
        return [(self._by_id[rule_id], found[rule_id]) for rule_id in sorted(found)]
