"""Diagnose darknet and caffe-yolov3 failures from their console output.

The names in `__all__` are the whole Python API; docs/usage.md describes them.
"""

import os
from typing import TYPE_CHECKING, Any

from triage.errors import TriageError
from triage.model.assessment import Assessment

if TYPE_CHECKING:
    from triage.intake.source import Source

__all__ = ["Assessment", "TriageError", "diagnose", "diagnose_files", "to_json", "to_markdown"]

# Each function imports what it needs, so that every subcommand starts quickly.


def diagnose(text: str) -> Assessment:
    """Assess a log, a cfg, or an issue in Markdown."""
    from triage.intake.source import Source

    return _assess([Source.from_text("text", text)])


def diagnose_files(*paths: str | os.PathLike[str]) -> Assessment:
    """Assess one or more files as a single report."""
    from triage.intake.source import Source

    return _assess([Source.from_path(path) for path in paths])


def to_json(assessment: Assessment) -> dict[str, Any]:
    """What `triage parse --format json` prints, as a dictionary."""
    from triage.rendering.json_form import as_json

    return as_json(assessment)


def to_markdown(assessment: Assessment) -> str:
    """The comment that the bot would post; empty if it would stay silent."""
    from triage.rendering.markdown import render_comment

    return render_comment(assessment)


def _assess(sources: "list[Source]") -> Assessment:
    from triage.pipeline import assess_sources
    from triage.store.rules_in_use import rules_in_use

    return assess_sources(sources, rules_in_use())
