"""`triage doctor`: find the failure before the run."""

import argparse
import sys
from pathlib import Path

from triage.doctor import examine
from triage.doctor.issue_report import render_report
from triage.doctor.terminal_report import render_examination
from triage.pipeline import assess_report
from triage.rendering.printing import FORMATS, print_assessment, wants_colour
from triage.store.rules_in_use import rules_in_use

LARGE_DATA_SET = 2000
REPORT_EVERY = 10_000  # Images, when standard error is a file or a notebook.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="any of .data, .cfg, .names, .weights")
    add("--darknet", type=Path, metavar="PATH", help="the program or its checkout; it is never run")
    add("--format", choices=FORMATS, default="text", help="markdown is a report for an issue")
    add("--detect", action="store_true", help="leave out the checks that only training needs")
    add("--all", action="store_true", help="list every faulty image and label, not a few of each")


def run(options: argparse.Namespace) -> int:
    rules = rules_in_use()
    examination = examine(options.files, options.darknet, options.detect, _show_progress)
    assessment = assess_report(examination.report, rules)
    if options.format == "text":
        print(render_examination(examination, assessment, wants_colour(), options.all), end="")
    elif options.format == "markdown":
        print(render_report(examination, assessment), end="")
    else:
        print_assessment(assessment, options.format)
    return 1 if assessment.diagnoses else 0


def _show_progress(done: int, total: int) -> None:
    line = f"Checked {done:,} of {total:,} images"
    if sys.stderr.isatty():
        print(
            f"\r{line if done < total else ' ' * len(line)}\r", end="", file=sys.stderr, flush=True
        )
    elif total >= LARGE_DATA_SET and (done % REPORT_EVERY == 0 or done == total):
        print(line, file=sys.stderr, flush=True)
