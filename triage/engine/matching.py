"""Tries each rule on each of a report's symptoms."""

from collections.abc import Iterator

from triage.engine.attempt import Attempt, captures_of
from triage.engine.case import Case
from triage.engine.domain import Domain
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.symptom_signals import prose_text, report_text, run_text, sentences
from triage.model.report import Message
from triage.patterns.compiling import compile_pattern

MAX_ATTEMPTS_PER_RUN = 12  # For one rule: a log may repeat its symptom with small changes.


class Symptoms:
    """A report's symptoms, each with the case that rules are judged in."""

    def __init__(self, runs: list[Case], main: Case, domain: Domain) -> None:
        self.runs, self.main, self.domain = runs, main, domain
        self.findings = [*main.report.findings, *domain.check(main)]
        self._about: dict[tuple[int, int], Case] = {}

    def attempts(self, rules: RuleSet) -> list[Attempt]:
        names = {p.statement for case in self.runs for m in case.run.messages for p in m.parsed}
        names.update(finding.check for finding in self.findings)
        text = "\n".join([report_text(self.main), *names])
        attempts = [
            a for rule, keywords in rules.candidates(text) for a in self._try(rule, keywords)
        ]
        for attempt in attempts:
            attempt.decide()
        return attempts

    def _try(self, rule: Rule, keywords: list[str]) -> Iterator[Attempt]:
        if rule.on == "finding":
            yield from self._on_findings(rule)
        elif rule.on == "prose":
            yield from self._on_prose(rule)
        elif rule.on == "run":
            for run in self.runs:
                yield from self._on_run(rule, run)
        else:
            for run in self.runs:
                lines = run.once(_lowered_messages)
                likely = {m.order: m for k in keywords for text, m in lines if k in text}
                if likely:
                    yield from self._on_messages(rule, run, [likely[at] for at in sorted(likely)])

    def _on_findings(self, rule: Rule) -> Iterator[Attempt]:
        for finding in self.findings:
            if finding.check in rule.findings:
                values = self.domain.typed_values(finding)
            elif not rule.problem and compile_pattern(rule.pattern).fullmatch(finding.check):
                values = self.domain.text_values(finding)
            else:
                continue
            yield Attempt(rule, self.main.about(finding=finding), dict(values))

    def _on_prose(self, rule: Rule) -> Iterator[Attempt]:
        if self.main.report.intent in ("question", "solved"):
            return
        text, lines = prose_text(self.main), self.main.once(sentences)
        for found in compile_pattern(rule.pattern).finditer(text) if lines else ():
            sentence = lines[text.count("\n", 0, found.start())]
            if not sentence.is_aside(found.start() - text.rfind("\n", 0, found.start()) - 1):
                attempt = Attempt(rule, self._case(self.main, sentence))
                attempt.capture(found)
                yield attempt
                return

    def _on_run(self, rule: Rule, run: Case) -> Iterator[Attempt]:
        if not rule.pattern:
            yield Attempt(rule, run)
        elif found := compile_pattern(rule.pattern).search(run_text(run)):
            lines = [message for message in run.run.messages if message.kind != "sentence"]
            at = found.string.count("\n", 0, found.start())
            attempt = Attempt(rule, self._case(run, lines[at]) if at < len(lines) else run)
            attempt.capture(found)
            yield attempt

    def _on_messages(self, rule: Rule, run: Case, messages: list[Message]) -> Iterator[Attempt]:
        tried = 0
        for message in messages:
            if (values := read_line(rule, message)) is not None:
                # A sentence may stand far from the run that it describes.
                home = self.main if message.evidence.origin == "prose" else run
                yield Attempt(rule, self._case(home, message), dict(values))
                if (tried := tried + 1) == MAX_ATTEMPTS_PER_RUN:
                    return

    def _case(self, run: Case, message: Message) -> Case:
        key = (id(run), message.order)
        if key not in self._about:
            self._about[key] = run.about(message)
        return self._about[key]


def read_line(rule: Rule, message: Message) -> dict[str, str] | None:
    """The values that the line gives the rule, or None if it is not the rule's symptom.

    A line of one of the rule's statements is read by its fields alone. Patterns are for the rest.
    """
    if rule.on == "error" and message.kind != "error":
        return None
    if named := message.parsed and [p for p in message.parsed if p.statement in rule.statements]:
        for parsed in reversed(named):  # The inner statement has the finer fields.
            if found := compile_pattern(rule.says).search(parsed.said):
                return parsed.fields | captures_of(found)
        return None
    if rule.statements and not rule.pattern:
        return None
    found = compile_pattern(rule.pattern).search(message.text)
    return captures_of(found) if found and not message.is_aside(found.start()) else None


def _lowered_messages(case: Case) -> list[tuple[str, Message]]:
    """A title goes on naming the failure after the post says that it is solved."""
    solved = case.report.title if case.report.intent == "solved" else ""
    return [
        ("\n".join([message.text.lower(), *(p.statement for p in message.parsed)]), message)
        for message in case.run.messages
        if message.asserted and not (message.evidence.origin == "prose" and message.text in solved)
    ]
