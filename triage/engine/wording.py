"""Turns a rule that fired into a diagnosis or an answer, worded for this reporter."""

import re
import shlex
from collections.abc import Iterator

from triage.engine.attempt import Attempt
from triage.engine.domain import Domain, Written
from triage.engine.rules.conditions import judge
from triage.engine.rules.schema import FixStep
from triage.engine.rules.shells import for_shell
from triage.engine.rules.shipped import describe, shared_step_names, shared_steps
from triage.engine.rules.templates import fill
from triage.model.assessment import Answer, Diagnosis, Step

_PLACEHOLDER = re.compile(r"\bYOUR(?:_[A-Z]+(?:\.[a-z]\w+)?|\.[a-z]+)\b")


def word(attempt: Attempt, domain: Domain) -> Diagnosis:
    rule, cause = attempt.rule, describe(attempt.rule.cause)
    summary = fill(rule.summary, attempt.value) or f"{cause.title}."
    summary = f"{fill(rule.seen, attempt.value) or ''} {summary}"
    evidence = attempt.evidence()  # Before the steps, whose signals are not evidence.
    return Diagnosis(
        cause=cause.id,
        title=cause.title,
        area=cause.area,
        rule=rule.id,
        summary=_one_line(summary),
        fix=tuple(dict.fromkeys(worded_steps(rule.fix, attempt, domain))),
        evidence=evidence,
        sources=rule.sources,
        question=_one_line(rule.question),
    )


def word_answer(attempt: Attempt, domain: Domain) -> Answer:
    rule = attempt.rule
    summary = _one_line(fill(rule.summary, attempt.value) or "")
    steps, test = (tuple(worded_steps(part, attempt, domain)) for part in (rule.fix, rule.test))
    return Answer(rule.id, rule.title, summary, steps, test, rule.sources)


def worded_steps(steps: tuple[FixStep, ...], attempt: Attempt, domain: Domain) -> Iterator[Step]:
    for step in steps:
        if not judge(step.when, attempt).truth:
            continue
        if step.unless and judge(step.unless, attempt).truth:
            continue
        if step.use:
            if step.use in shared_step_names():
                yield from worded_steps(shared_steps(step.use), attempt, domain)
            continue
        shell = domain.step_shell(attempt.case)
        text, written = fill(step.text, attempt.value), _written(step, attempt, domain, shell)
        # Half a step could mislead, so one that prints an unknown value is left out.
        if text and written:
            command = for_shell(written.command, shell)
            block = command or written.snippet
            text = _one_line(f"{text} {written.how} {_what_to_fill_in(block)}")
            yield Step(text, block or None, shell if command else None)


def _written(step: FixStep, attempt: Attempt, domain: Domain, shell: str) -> Written | None:
    for kind, template in step.changes().items():
        changes = fill(template, attempt.value, "bash")
        try:
            return (
                None
                if changes is None
                else domain.writers[kind](attempt.case, shlex.split(changes))
            )
        except ValueError:  # A computed word that is no change, or was cut short in its quotes.
            return None
    command, snippet = fill(step.command, attempt.value, shell), fill(step.snippet, attempt.value)
    return None if command is None or snippet is None else Written("", command, snippet)


def _what_to_fill_in(block: str) -> str:
    names = [f"`{name}`" for name in dict.fromkeys(_PLACEHOLDER.findall(block))]
    if len(names) > 1:
        return f"Write your own in place of {', '.join(names[:-1])} and {names[-1]}."
    return f"Write your own in place of {names[0]}." if names else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())
