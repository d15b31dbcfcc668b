"""`triage kb backtest` and `triage kb rerun`: rules against the stored issues."""

import argparse
import sys
from dataclasses import astuple, fields
from pathlib import Path

from triage.cli.query import add_filters, selection_from
from triage.engine.rules.schema import Rule
from triage.errors import InputError
from triage.maintenance.checking import read_rule_files
from triage.maintenance.validation import valid_rules
from triage.second_reader.choosing import for_history
from triage.store.database import open_database
from triage.store.history import Change, backtest, rerun
from triage.store.queries.export import FORMATS
from triage.store.queries.named import Answer, count_issues
from triage.store.rules import stored_rules


def configure_backtest(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="*", metavar="RULE", help="a rule's file, or a stored id")
    parser.add_argument(
        "--disable", action="append", default=[], metavar="ID", help="try without this rule"
    )
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--limit", metavar="N", help="try only the newest N candidates")
    add_ask_model(parser)
    add_filters(parser)


def add_ask_model(parser: argparse.ArgumentParser) -> None:
    purpose = "also ask the second reader about texts that it has not seen"
    parser.add_argument("--ask-model", action="store_true", help=purpose)


def run_backtest(options: argparse.Namespace) -> int:
    if not options.rules and not options.disable:
        raise InputError("name a rule to try, or one to --disable")
    engine, selection = open_database(), selection_from(options)
    stored = {entry.id: [entry.rule] for entry in stored_rules(engine)}
    rules = [rule for name in options.rules for rule in stored.get(name) or _read_rules(Path(name))]
    result = backtest(
        engine, rules, options.disable, selection, for_history(engine, options.ask_model)
    )
    answer = Answer([field.name for field in fields(Change)], list(map(astuple, result.changes)))
    if result.changes or options.format != "table":
        sys.stdout.write(FORMATS[options.format](answer))
    if options.format == "table":
        print(
            f"{result.count('gained')} gained, {result.count('changed')} changed and"
            f" {result.count('lost')} lost, of {count_issues(engine, selection):,} stored issues"
            + ("." if result.complete else f" (stopped after {result.tried:,} candidates).")
        )
    return 0


def run_rerun(options: argparse.Namespace) -> int:
    engine = open_database()
    changed = rerun(engine, second_reader=for_history(engine, options.ask_model))
    print(f"Stored issues with a new result: {changed:,}. Nothing was posted.")
    return 0


def _read_rules(path: Path) -> list[Rule]:
    if not path.is_file():
        raise InputError(f"{path} is neither a file nor a stored rule's id")
    return valid_rules(read_rule_files([path])[str(path)], str(path))
