"""`triage run`: run a command, and say why it failed."""

import argparse
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from itertools import takewhile
from pathlib import Path

from triage.cli.project_files import fix_offer
from triage.doctor.project.given_command import builds, read_given_command
from triage.errors import InputError
from triage.model.assessment import Assessment
from triage.rendering.phrases import printable
from triage.rendering.printing import FORMATS, print_assessment
from triage.running.checkup import Checkup
from triage.running.endings import Ending, ending_of, never_started
from triage.running.kept_output import KeptOutput
from triage.running.process import Process
from triage.running.waste import Watcher

LONGEST_CHECK = 5  # Seconds that the program waits for us.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=FORMATS, default="text", help="markdown is the bot's comment")
    add("--report", type=Path, metavar="FILE", help="write the answer there, not to standard error")
    add("--stop-if-wasted", action="store_true", help="end training that can no longer learn")
    add(
        "words",
        nargs=argparse.REMAINDER,
        metavar="COMMAND",
        help="darknet, a script, make or cmake",
    )


def run(options: argparse.Namespace) -> int:
    words: list[str] = options.words[options.words[:1] == ["--"] :]
    variables = list(takewhile(re.compile(r"[A-Za-z_]\w*=").match, words))
    if not (command := words[len(variables) :]) or not command[0]:
        raise InputError("give a command, as in: triage run ./darknet detector train a.data a.cfg")
    checkup = Checkup(variables, command)
    checkup.start()
    checkup.join(LONGEST_CHECK)
    for warning in checkup.warnings:
        _say(f"warning: {warning.summary}")
    output = KeptOutput()
    ending = _run(variables, command, output, options.stop_if_wasted)
    try:
        checkup.join(LONGEST_CHECK)
        _answer(checkup, checkup.answer(output.whole(), ending), ending, options)
    except Exception as error:  # The caller is owed the program's status, whatever happens to us.
        _say(f"no answer could be given: {error}")
    return ending.status


def _run(variables: list[str], command: list[str], output: KeptOutput, stop: bool) -> Ending:
    env = os.environ | dict(variable.split("=", 1) for variable in variables)
    try:
        process = Process(command, env, output.add, buffers=not builds(command))
    except OSError as error:
        ending = never_started(command[0], error)
    else:
        watcher = Watcher(output, _on_waste(process, stop))
        if not builds(command):
            watcher.start()
        ending = ending_of(process.wait(), process.interrupted)
        watcher.over.set()
    if ending.line:
        _say(ending.line, lead="")
    return ending


def _on_waste(process: Process, stop: bool) -> Callable[[str], None]:
    def tell(reason: str) -> None:
        next_step = "Stopping it." if stop else "Press Ctrl+C to stop it and see the fix."
        _say(f"this training cannot succeed: {reason.rstrip('.')}. {next_step}", lead="\ntriage: ")
        if stop:
            process.stop()

    return tell


def _answer(
    checkup: Checkup, assessment: Assessment, ending: Ending, options: argparse.Namespace
) -> None:
    def write() -> None:
        if options.format != "text":
            print_assessment(assessment, options.format)
        elif assessment.verdict == "no-failure":
            print(f"triage: {'stopped' if ending.stopped else 'finished'}, and no failure found.")
        else:
            print()
            print_assessment(assessment, options.format)
            given = read_given_command(options.words)
            if given and checkup.warnings:
                print(fix_offer(given, checkup.files), end="")

    if options.report:
        try:
            with options.report.open("w", encoding="utf-8") as file, redirect_stdout(file):
                write()
            return
        except OSError as error:
            _say(f"{options.report}: {error.strerror}")
    with redirect_stdout(sys.stderr):
        write()


def _say(text: str, lead: str = "triage: ") -> None:
    with suppress(OSError):
        print(lead + printable(text), file=sys.stderr, flush=True)
