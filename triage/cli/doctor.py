"""`triage doctor`: find the failure before the run."""

import argparse

from triage.cli import project_files
from triage.doctor.issue_report import render_report
from triage.doctor.terminal_report import render_examination
from triage.pipeline import assess_report
from triage.rendering.printing import FORMATS, print_assessment, wants_colour
from triage.store.rules_in_use import rules_in_use

arrange = project_files.own_options_first


def configure(parser: argparse.ArgumentParser) -> None:
    project_files.add_arguments(parser)
    add = parser.add_argument
    add("--format", choices=FORMATS, default="text", help="markdown is a report for an issue")
    add("--all", action="store_true", help="list every faulty image and label, not a few of each")


def run(options: argparse.Namespace) -> int:
    rules = rules_in_use()
    request = project_files.read_request(options)
    examination = request.examine()
    assessment = assess_report(examination.report, rules)
    if options.format == "text":
        print(render_examination(examination, assessment, wants_colour(), options.all), end="")
        if assessment.diagnoses:
            print(project_files.fix_offer(request, examination), end="")
    elif options.format == "markdown":
        print(render_report(examination, assessment), end="")
    else:
        print_assessment(assessment, options.format)
    return 1 if assessment.diagnoses else 0
