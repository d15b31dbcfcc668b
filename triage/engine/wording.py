"""Turns a rule that fired into a diagnosis worded for this reporter."""

from collections.abc import Iterator

from triage.engine.attempt import Attempt
from triage.engine.rules.conditions import judge
from triage.engine.rules.schema import FixStep
from triage.engine.rules.shells import for_shell
from triage.engine.rules.shipped import describe, shared_step_names, shared_steps
from triage.engine.rules.templates import fill
from triage.model.assessment import Diagnosis, Step


def word(attempt: Attempt) -> Diagnosis:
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
        fix=tuple(dict.fromkeys(_steps(rule.fix, attempt))),
        evidence=evidence,
        sources=rule.sources,
    )


def _steps(steps: tuple[FixStep, ...], attempt: Attempt) -> Iterator[Step]:
    shell = attempt.case.shell
    for step in steps:
        if not judge(step.when, attempt).truth:
            continue
        if step.unless and judge(step.unless, attempt).truth:
            continue
        if step.use:
            if step.use in shared_step_names():
                yield from _steps(shared_steps(step.use), attempt)
            continue
        text = fill(step.text, attempt.value)
        command = fill(step.command, attempt.value, shell)
        snippet = fill(step.snippet, attempt.value)
        # Half a step could mislead, so one that prints an unknown value is left out.
        if text and command is not None and snippet is not None:
            yield Step(_one_line(text), for_shell(command, shell) or snippet or None)


def _one_line(text: str) -> str:
    return " ".join(text.split())
