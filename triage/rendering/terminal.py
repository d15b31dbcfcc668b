"""An assessment for a person at a terminal: the answer first, then what it rests on."""

import textwrap
from collections.abc import Iterator

from triage.model.assessment import Answer, Assessment, Diagnosis, Step, Trial
from triage.model.meaning import NearExample
from triage.model.report import Layer, Report, Shape
from triage.rendering import phrases

WIDTH = 96
_STYLES = {"title": "1;31", "maybe": "1;33", "fine": "1;32", "bold": "1", "code": "36", "dim": "2"}
_ENVIRONMENT_LABELS = {
    "program": "", "os": "", "gpu": "", "compute_capability": "compute capability ",
    "cuda_runtime": "CUDA ", "cudnn": "cuDNN ", "opencv": "OpenCV ", "driver": "driver ",
}  # fmt: skip

Line = tuple[str, str]  # Text and style.
_BLANK = ("", "")
_ROW = "  {:>4} {:<14}{:>7} {:>6}  {:<16}{:<16}{}"


def render_terminal(assessment: Assessment, colour: bool = False, layers: bool = False) -> str:
    lines = [*_answers(assessment), *_context(assessment, layers), *_checklist(assessment)]
    lines += [*_explanation(assessment.trials), *_nearest(assessment.nearest)]
    return _joined(lines, colour)


def render_answers(answers: list[Answer], nearest: list[NearExample], colour: bool) -> str:
    """The first in full, and how to see the others."""
    lines = [*_answer(answers[0], "Nearest answer: "), *_other_answers(answers[1:])]
    return _joined([*lines, *_nearest(nearest)], colour)


def _joined(lines: list[Line], colour: bool) -> str:
    return "\n".join(_styled(text, style, colour) for text, style in lines).strip("\n") + "\n"


def _styled(text: str, style: str, colour: bool) -> str:
    text = phrases.printable(text).rstrip()
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and style else text


def _wrapped(text: str, first: str = "", style: str = "") -> list[Line]:
    parts = {"plain": "{0}", "code": "`{0}`", "link": "{0} ({1})"}
    plain = "".join(parts[kind].format(body, to) for kind, body, to in phrases.spans(text))
    wrapper = textwrap.TextWrapper(
        WIDTH, first, " " * len(first), break_long_words=False, break_on_hyphens=False
    )
    return [(line, style) for line in wrapper.wrap(plain)]


def _answers(assessment: Assessment) -> Iterator[Line]:
    if assessment.by_model:
        yield from [(phrases.BY_MODEL, "dim"), _BLANK]
    if assessment.answer_leads:
        yield from _answer(assessment.answers[0], "Likely answer: ")
    elif assessment.verdict == "no-failure":
        yield from [("No failure found.", "fine"), _BLANK]
    elif assessment.verdict == "needs-info":
        yield from [("Something failed, but the text does not show why.", "maybe"), _BLANK]
        if not assessment.possibilities and assessment.unexplained:
            yield "No rule explains", "bold"
            errors = [error.evidence for error in assessment.unexplained[:3]]
            for line in phrases.evidence_lines(errors, assessment.report):
                yield f"  {line}", ""
            yield _BLANK
    for number, diagnosis in enumerate(assessment.diagnoses):
        yield from _diagnosis(diagnosis, assessment.report, "Also: " if number else "", "title")
    for possibility in assessment.possibilities:
        yield from _diagnosis(possibility, assessment.report, "Possibly: ", "maybe")
    yield from _other_answers(assessment.answers[assessment.answer_leads :])
    for note in assessment.notes:
        yield from [*_wrapped(note.summary, "Note: "), _BLANK]
    for caveat in phrases.caveats(assessment.report):
        yield from [*_wrapped(caveat), _BLANK]


def _diagnosis(diagnosis: Diagnosis, report: Report, lead: str, style: str) -> Iterator[Line]:
    yield f"{lead}{diagnosis.title} [{diagnosis.cause}]", style
    yield from [*_wrapped(diagnosis.summary), _BLANK]
    if diagnosis.question:
        yield from [*_wrapped(diagnosis.question, "To find out: "), _BLANK]
    if diagnosis.fix:
        yield "Fix", "bold"
    yield from _steps(diagnosis.fix)
    yield from [_BLANK, ("Evidence", "bold")]
    yield from ((f"  {line}", "") for line in phrases.evidence_lines(diagnosis.evidence, report))
    yield from ((f"  see {source}", "dim") for source in diagnosis.sources[:1])
    yield _BLANK


def _steps(steps: tuple[Step, ...], numbered: bool = True) -> Iterator[Line]:
    for number, step in enumerate(steps, 1):
        yield from _wrapped(step.text, f"  {number}. " if numbered else "     ")
        yield from ((f"       {line}", "code") for line in (step.command or "").splitlines())


def _answer(answer: Answer, lead: str) -> Iterator[Line]:
    yield f"{lead}{answer.title} [{answer.topic}]", "maybe"
    yield from [*_wrapped(answer.summary), _BLANK, *_steps(answer.steps), _BLANK]
    if answer.test:
        yield from [("To find the cause", "bold"), *_steps(answer.test, False), _BLANK]
    yield from ((f"  see {source}", "dim") for source in answer.sources[:1])
    yield _BLANK


def _other_answers(answers: list[Answer]) -> Iterator[Line]:
    if answers:
        yield "These may also help", "bold"
        yield from ((f"  {answer.title}: triage ask {answer.topic}", "") for answer in answers)
        yield _BLANK


def _nearest(examples: list[NearExample]) -> Iterator[Line]:
    if examples:
        yield from [_BLANK, ("Nearest examples", "bold")]
    yield from ((f"  {e.likeness:.2f}  {e.owner}: {e.text}", "") for e in examples)


def _context(assessment: Assessment, with_layers: bool) -> Iterator[Line]:
    values = assessment.environment
    known = [label + value for key, label in _ENVIRONMENT_LABELS.items() if (value := values[key])]
    if known:
        yield from _wrapped(", ".join(known), "Set-up    ")
    yield from _runs(assessment.report, with_layers)
    for unread in assessment.report.unread:
        yield from _wrapped(f"{unread.source}: {unread.reason}", "Not read  ")
    yield _BLANK


def _runs(report: Report, with_layers: bool) -> Iterator[Line]:
    shown: set[str] = set()
    for run in report.runs:
        for network in run.networks:
            if network.layers and (summary := phrases.network_summary(network)) not in shown:
                shown.add(summary)
                yield f"Network   {summary}", ""
                if with_layers:
                    yield (
                        _ROW.format("#", "kind", "filters", "size", "input", "output", "BFLOPS"),
                        "dim",
                    )
                    yield from ((_row(layer), "") for layer in network.layers)
        if summary := phrases.training_summary(run.training):
            yield f"Training  {summary}", ""


def _row(layer: Layer) -> str:
    size = f"{layer.size}/{layer.stride}" if layer.size else ""
    source = _shape(layer.input) or ", ".join(f"#{index}" for index in layer.sources)
    cost = "" if layer.bflops is None else f"{layer.bflops:.3f}"
    output = _shape(layer.output)
    return _ROW.format(layer.index, layer.kind, layer.filters or "", size, source, output, cost)


def _shape(shape: Shape | None) -> str:
    return "x".join(map(str, shape or ()))


def _checklist(assessment: Assessment) -> Iterator[Line]:
    if assessment.missing:
        yield "Missing", "bold"
    for item in assessment.checklist:
        if not item.given:
            yield from _wrapped(item.label, "  - ")
            yield from [(f"       {item.command}", "code")] if item.command else []
    if doctor := assessment.doctor:
        yield from [_BLANK, *_wrapped(doctor.text), (f"       {doctor.command}", "code")]


def _explanation(trials: list[Trial]) -> Iterator[Line]:
    if trials:
        yield from [_BLANK, ("Rules tried (the others' symptoms are absent)", "bold")]
    for trial in trials:
        line = f" (line {trial.evidence.line})" if trial.evidence and trial.evidence.line else ""
        yield f"  {trial.rule}{line}: {trial.outcome}", ""
        for name, value in trial.signals.items():
            shown = "unknown" if value is None else textwrap.shorten(value[:200], 60) or '""'
            yield f"      {name} = {shown}", "dim"
