"""`triage scrub`: hide secrets in the issues that are already stored."""

import argparse

from triage.rendering.phrases import printable
from triage.store.database import open_database
from triage.store.scrubbing import scrub


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only count; change nothing")


def run(options: argparse.Namespace) -> int:
    result = scrub(open_database(), options.dry_run)
    done = "Would change" if options.dry_run else "Changed"
    print(f"{done} {result.changed:,} of {result.read:,} stored issues.")
    if result.posted:
        print("Our comment on these issues showed private text. Edit or delete it there:")
    for issue in result.posted:
        print(f"  {printable(issue)}")
    return 0
