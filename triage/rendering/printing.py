"""Writes an assessment to standard output in the format that was asked for."""

import json
import os
import sys

from triage.model.assessment import Assessment

FORMATS = ("text", "json", "markdown")


def print_assessment(
    assessment: Assessment, format: str, layers: bool = False, compact: bool = False
) -> None:
    if format == "json":
        from triage.rendering.json_form import as_json

        print(json.dumps(as_json(assessment), indent=None if compact else 2))
    elif format == "markdown":
        from triage.rendering.markdown import render_comment

        print(render_comment(assessment), end="")
    else:
        from triage.rendering.terminal import render_terminal

        print(render_terminal(assessment, wants_colour(), layers), end="")


def wants_colour() -> bool:
    # The classic Windows console prints colour codes as text; Windows Terminal says that it is one.
    capable = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return sys.stdout.isatty() and capable and not os.environ.get("NO_COLOR")
