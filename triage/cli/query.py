"""`triage query`: a named question, or read-only SQL."""

import argparse
import sys

from triage.errors import InputError
from triage.store.database import open_database
from triage.store.queries.export import FORMATS
from triage.store.queries.filters import FILTERS, Selection
from triage.store.queries.named import QUERIES, Answer, ask
from triage.store.queries.sql import run_sql

VIEWS = "v_issues, v_hits, v_unexplained, v_feedback, v_outcomes and v_rules"
# All of an issue's columns would fill three terminals side by side.
TABLE_COLUMNS = {
    "issues": ("repository", "number", "created_at", "verdict", "cause", "title"),
    "waiting": ("repository", "number", "updated_at", "verdict", "cause", "title"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = f"{_catalogue()}\n\n{parser.epilog}"
    question = parser.add_mutually_exclusive_group()
    question.add_argument("name", nargs="?", metavar="NAME", help="one of the queries below")
    question.add_argument("--sql", help=f"one SELECT over {VIEWS}")
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--limit", metavar="N", help="print at most N rows")
    parser.add_argument("--offset", metavar="N", help="skip the first N rows")
    add_filters(parser)


def run(options: argparse.Namespace) -> int:
    selection = selection_from(options)
    if options.sql is not None:
        if selection != Selection():
            raise InputError("filters go with a named query; with --sql, use WHERE and LIMIT")
        answer = run_sql(open_database(), options.sql)
    elif options.name:
        answer = ask(open_database(), options.name, selection)
        if options.format == "table" and (columns := TABLE_COLUMNS.get(options.name)):
            answer = Answer(columns, [[row[name] for name in columns] for row in answer.dicts()])
    else:
        print(_catalogue())
        return 0
    sys.stdout.write(FORMATS[options.format](answer))
    return 0


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    for name, option in FILTERS.items():
        choices = f": {', '.join(option.choices)}" if option.choices else ""
        group.add_argument(f"--{name}", metavar="VALUE", help=option.help + choices)


def selection_from(options: argparse.Namespace) -> Selection:
    return Selection.parse({n: getattr(options, n, None) for n in (*FILTERS, "limit", "offset")})


def _catalogue() -> str:
    return "\n".join(["queries:", *(f"  {n:<13}{query.purpose}" for n, query in QUERIES.items())])
