"""One rule tried on one symptom."""

import re
from dataclasses import dataclass, field

from triage.engine.case import SIGNALS, Case
from triage.engine.rules.conditions import judge
from triage.engine.rules.schema import Rule
from triage.model.passage import DOUBTFUL_DIGIT
from triage.model.report import Evidence

MAX_EVIDENCE = 4


@dataclass(slots=True, eq=False)
class Attempt:
    rule: Rule
    case: Case
    captures: dict[str, str] = field(default_factory=dict)
    read: dict[str, object] = field(default_factory=dict)  # Each signal consulted, in order.
    truth: bool | None = None
    lacking: list[str] = field(default_factory=list)
    set_aside: str | None = None  # Why it is not reported, although its condition allows it.

    def value(self, name: str) -> object:
        group, _, key = name.partition(".")
        if group == "match":
            self.read[name] = self.captures.get(key)
        else:
            self.read[name] = self.case.value(name) if name in SIGNALS else None
        return self.read[name]

    def capture(self, found: re.Match[str]) -> None:
        for name, text in found.groupdict().items():
            around = found.string[max(found.start(name) - 1, 0) : found.end(name) + 1]
            if text is not None and DOUBTFUL_DIGIT not in around:
                self.captures[name] = text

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
