"""Doctor's answer at a terminal: what was checked, then what is wrong, then the verdict."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from triage.doctor.examination import Examination, all_clear, counted
from triage.engine.attempt import MAX_EVIDENCE
from triage.model.assessment import Assessment
from triage.rendering.phrases import printable
from triage.rendering.terminal import WIDTH, render_terminal


def render_examination(
    examination: Examination, assessment: Assessment, colour: bool, every_line: bool
) -> str:
    checked = "\n".join(map(printable, _checked(examination)))
    return f"{checked}\n\n{render_problems(examination, assessment, colour, every_line)}"


def render_problems(
    examination: Examination,
    assessment: Assessment,
    colour: bool,
    every_line: bool = False,
    remaining: bool = False,
) -> str:
    # The checked list says more than the usual set-up line, and the verdict is worded below.
    answers = replace(
        assessment, verdict="diagnosed", environment=dict.fromkeys(assessment.environment)
    )
    problems = len(assessment.diagnoses)
    found = f"remain{'s' * (problems == 1)}" if remaining else "found"
    blocks = [
        render_terminal(answers, colour).strip("\n"),
        "" if remaining else "\n".join(map(printable, _repeats(examination, every_line))),
        f"{counted(problems, 'problem')} {found}."
        if problems
        else printable(all_clear(examination)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _checked(examination: Examination) -> Iterator[str]:
    yield "Checked"
    width = max(len(topic) for topic, _ in examination.checked) + 2
    for topic, text in examination.checked:
        first = f"  {topic:<{width}}"
        wrapper = textwrap.TextWrapper(
            WIDTH, first, " " * len(first), break_long_words=False, break_on_hyphens=False
        )
        yield from wrapper.wrap(text)


def _repeats(examination: Examination, every_line: bool) -> Iterator[str]:
    findings = examination.report.findings
    if every_line:
        for finding in (each for each in findings if len(each.evidence) > MAX_EVIDENCE):
            yield f"All lines of {finding.check}"
            for evidence in finding.evidence:
                line = f":{evidence.line}" if evidence.line else ""
                yield f"  {evidence.source}{line}: {evidence.text}"
    elif hidden := sum(max(len(finding.evidence) - MAX_EVIDENCE, 0) for finding in findings):
        yield f"Add --all to list the evidence in full ({counted(hidden, 'more line')})."
