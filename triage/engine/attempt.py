"""One rule tried on one symptom."""

import re
from dataclasses import dataclass, field

from triage.engine.case import SIGNALS, Case
from triage.engine.rules.conditions import judge
from triage.engine.rules.schema import Rule
from triage.engine.rules.templates import fill
from triage.model.passage import DOUBTFUL_DIGIT
from triage.model.report import Evidence, FindingValue

MAX_EVIDENCE = 4
_NO_RULE = Rule(id="none", cause="none", on="run", summary="")


@dataclass(slots=True, eq=False)
class Attempt:
    rule: Rule
    case: Case
    captures: dict[str, FindingValue] = field(default_factory=dict)
    read: dict[str, object] = field(default_factory=dict)  # Each signal consulted, in order.
    truth: bool | None = None
    lacking: list[str] = field(default_factory=list)
    set_aside: str | None = None  # Why it is not reported, although its condition allows it.

    def value(self, name: str) -> object:
        """A signal, or `match.NAME`: a field, capture or finding's value, else one of `values`."""
        key = name.removeprefix("match.")
        if key in self.rule.values and key not in self.captures and key != name:
            stated = self.rule.values[key]
            self.read[name] = (
                (fill(stated, self._given) or None) if isinstance(stated, str) else stated
            )
            return self.read[name]
        return self._given(name)

    def _given(self, name: str) -> object:
        if name in SIGNALS:
            value = self.case.value(name)
        else:
            value = (
                self.captures.get(name.removeprefix("match."))
                if name.startswith("match.")
                else None
            )
        self.read[name] = value
        return value

    def capture(self, found: re.Match[str]) -> None:
        self.captures |= captures_of(found)

    def decide(self) -> None:
        judgement = judge(self.rule.when, self)
        self.truth, self.lacking = judgement.truth, judgement.lacking
        if self.truth is None and self.rule.on == "run":
            self.truth = False  # Such a rule's condition is its symptom.

    @property
    def certain(self) -> bool:
        return self.truth is True and self.rule.level == "diagnosis"

    def evidence(self) -> tuple[Evidence, ...]:
        """The symptom's own line, then those behind the signals read so far."""
        case = self.case
        lines = [case.message.evidence] if case.message else []
        lines += case.finding.evidence if case.finding else []
        lines += [line for name in self.read for line in case.evidence_for(name)]
        if not lines:
            lines = [message.evidence for message in case.run.messages[-1:]]
        return tuple(dict.fromkeys(lines))[:MAX_EVIDENCE]


def without_rule(case: Case) -> Attempt:
    """A scope for conditions and templates that belong to no rule."""
    return Attempt(_NO_RULE, case)


def captures_of(found: re.Match[str]) -> dict[str, str]:
    """Without those that hold or touch a digit which was not read for sure."""
    return {
        name: text
        for name, text in found.groupdict().items()
        if text is not None
        if DOUBTFUL_DIGIT not in found.string[max(found.start(name) - 1, 0) : found.end(name) + 1]
    }
