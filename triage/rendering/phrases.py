"""Wording that the terminal and the comment share."""

import math
import re
from collections.abc import Iterable, Iterator

from triage.model.assessment import Assessment
from triage.model.report import Evidence, Network, Report, Training

MAX_QUOTED = 200
SPARKLINE_WIDTH = 40
BY_MODEL = "A language model chose this as the likely answer. The text is ours, not the model's."
_SPAN = re.compile(
    r"`(?P<code>[^`]+)`|\[(?P<label>[^\[\]]+)\]\((?P<address>https://[^\s()<>`\"]+)\)"
)
_MACHINE_ITEMS = {"gpu", "capability", "cuda_version", "cudnn_version", "driver", "arch"}


def printable(text: str) -> str:
    """One line with no control or direction characters, which could rewrite a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def spans(text: str) -> Iterator[tuple[str, str, str]]:
    """A rule's sentence as (kind, text, address), where kind is plain, code or link."""
    position = 0
    for span in _SPAN.finditer(text):
        yield "plain", text[position : span.start()], ""
        if span["code"]:
            yield "code", span["code"], ""
        else:
            yield "link", span["label"], quiet_link(span["address"])
        position = span.end()
    yield "plain", text[position:], ""


def quiet_link(address: str) -> str:
    """A plain link to a thread would add a cross-reference to it with every reply."""
    return re.sub(
        r"^https://github\.com/(?=[^/]+/[^/]+/(issues|pull)/)",
        "https://redirect.github.com/",
        address,
    )


def evidence_lines(evidence: Iterable[Evidence], report: Report) -> list[str]:
    """Each line once, behind its place. Its source is named unless the report has no other."""
    lines = list({(line.source, line.line, line.text): line for line in evidence}.values())
    lines = [a for a in lines if not any(a is not b and _within(a, b) for b in lines)]
    sources = {message.evidence.source for run in report.runs for message in run.messages}
    several = len({*sources, *(line.source for line in lines)} - {"title"}) > 1
    named = several or "doctor" in report.facts
    return [f"{_place(line, named)}: {_shortened(' '.join(line.text.split()))}" for line in lines]


def _within(part: Evidence, whole: Evidence) -> bool:
    return (part.source, part.line) == (whole.source, whole.line) and part.text in whole.text


def _place(evidence: Evidence, named: bool) -> str:
    if evidence.line is None or evidence.source == "title":
        return evidence.source
    return f"{evidence.source}:{evidence.line}" if named else f"line {evidence.line}"


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 3] + "..."


def undiagnosed_heading(assessment: Assessment) -> str:
    if assessment.missing:
        return "A few more details are needed"
    return "The cause is not certain" if assessment.possibilities else "This one needs a maintainer"


def doctor_would_help(assessment: Assessment) -> bool:
    return len(_MACHINE_ITEMS.intersection(assessment.missing)) > 1


def caveats(report: Report) -> list[str]:
    said = []
    if report.images_read:
        said.append("This was read from a screenshot, so check the quoted text against it.")
    if report.capped:
        said.append(
            f"The input is long: only its first and last {', '.join(report.capped)} were kept."
        )
    return said


def over_a_limit(report: Report) -> list[str]:
    """Sending these again would not help, so the reporter must hear why."""
    reasons = (unread.reason for unread in report.unread)
    return [reason for reason in reasons if re.search(r"limit|\d MB|million pixels", reason)][:3]


def network_summary(network: Network) -> str:
    layers = network.layers
    parts = [f"{len(layers)} layer{'s' * (len(layers) != 1)}"]
    if layers and layers[0].index == 0 and (shape := layers[0].input or layers[0].output):
        parts.append("input " + "x".join(map(str, shape)))
    if network.total_bflops is not None:
        parts.append(f"{network.total_bflops:g} BFLOPS")
    return ", ".join(parts)


def training_summary(training: Training) -> str:
    first, last = training.first, training.last
    if first is None or last is None:
        return ""
    parts = [f"iterations {first.number:,} to {last.number:,}"]
    if curve := [average for _, average in training.curve]:
        parts.append(f"average loss {curve[0]:.4g} {sparkline(curve)} {curve[-1]:.4g}")
    if training.best_map is not None:
        parts.append(f"best mAP {training.best_map:.2f}%")
    if training.diverged:
        parts.append(f"NaN from iteration {training.diverged.number:,}")
    return ", ".join(parts)


def sparkline(values: list[float]) -> str:
    """On a log scale, as a loss falls by orders of magnitude in its first iterations."""
    width = min(len(values), SPARKLINE_WIDTH)
    heights = [math.log(max(values[n * len(values) // width], 1e-6)) for n in range(width)]
    low, span = min(heights), max(heights) - min(heights)
    return "".join("▁▂▃▄▅▆▇█"[round(7 * (h - low) / span) if span else 0] for h in heights)
