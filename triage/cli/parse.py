"""`triage parse`: diagnose files or standard input."""

import argparse
import json
import os
import re
import signal
import sys
from functools import partial

from triage.cli.streams import echoed, with_progress
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError
from triage.intake.source import Source
from triage.pipeline import assess_report, parse_sources
from triage.rendering.phrases import printable
from triage.rendering.printing import FORMATS, print_assessment
from triage.running.endings import note_if_broken_off
from triage.store.rules_in_use import rules_in_use


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="read as one report; none or - is standard input")
    add("--format", choices=FORMATS, default="text", help="markdown is the bot's comment")
    add("--each", action="store_true", help="treat every file as its own report")
    add("--layers", action="store_true", help="print the layer table")
    add("--explain", action="store_true", help="show why each rule matched, or why it did not")
    add("--tee", action="store_true", help="show the input as it comes, on standard error")
    add("--this-machine", action="store_true", help="add this machine's GPU, driver and toolkit")


def run(options: argparse.Namespace) -> int:
    files = options.files or ["-"]
    if "" in files:
        raise InputError("a file's name is empty")
    if not options.each and _is_a_sentence(files):
        words = " ".join(files)[:200].replace('"', "'")
        raise InputError(f'there is no file of that name. To ask in words: triage ask "{words}"')
    if "-" in files and sys.stdin.isatty():
        print("Paste the log, then press Ctrl+D (Windows: Ctrl+Z, Enter).", file=sys.stderr)
    elif options.tee and "-" in files:
        # Ctrl+C stops darknet, which closes the pipe; what it printed is then diagnosed.
        signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.SIG_DFL))
    rules, second = rules_in_use(), _second_reader()
    if not options.each:
        _answer(files, rules, second, options)
        return 0
    failures = []
    for file in files:
        if options.format == "text":
            print(f"==> {printable(file)} <==")
        try:
            _answer([file], rules, second, options)
        except InputError as error:
            failures.append(error)
            if options.format != "markdown":
                print(
                    json.dumps({"error": str(error)}) if options.format == "json" else "Not read."
                )
    if failures:
        others = f" (and {len(failures) - 1} more)" if len(failures) > 1 else ""
        raise InputError(f"{failures[0]}{others}")
    return 0


def _is_a_sentence(files: list[str]) -> bool:
    text = " ".join(files)
    has_words = len(text.split()) > 2 or re.search(r"[?\uff1f]$|[\u4e00-\u9fff]{6}", text)
    names_a_file = any(re.search(r"(^|[/\\])[^:]*\.\w{1,4}$|^-$", file) for file in files)
    return bool(has_words) and not names_a_file and not any(map(os.path.lexists, files))


def _second_reader() -> Reader | None:
    if not os.environ.get("TRIAGE_MODEL_URL"):
        return None  # Without the time that its imports take.
    from triage.second_reader.choosing import second_reader

    return second_reader()


def _answer(
    files: list[str], rules: RuleSet, second: Reader | None, options: argparse.Namespace
) -> None:
    last_output = bytearray()
    watch = partial(echoed, last_output=last_output) if options.tee else with_progress
    report = parse_sources(watch(Source.from_path(file)) for file in files)
    if options.this_machine:
        from triage.doctor import add_machine_facts

        add_machine_facts(report)
    assessment = assess_report(report, rules, options.explain, second_reader=second)
    interrupted = signal.getsignal(signal.SIGINT) is signal.SIG_DFL
    if options.tee and files == ["-"] and assessment.verdict == "no-failure" and not interrupted:
        note_if_broken_off(report, bytes(last_output))
        assessment = assess_report(report, rules, options.explain, reader=None)
    print_assessment(assessment, options.format, options.layers, compact=options.each)
