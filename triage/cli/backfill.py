"""`triage backfill`: import a repository's history. It resumes by skipping what is stored."""

import argparse
import math
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from triage.bot.archive.past_issues import import_thread, with_comments
from triage.bot.conversation.thread import Thread
from triage.bot.policy.settings import PATH, Settings, read_settings
from triage.cli.backtest import add_ask_model
from triage.errors import InputError, TriageError
from triage.forges.connecting import forgejo_for, open_repository, repository_named
from triage.forges.failures import ForgeError
from triage.forges.github.api import Api
from triage.forges.github.credentials import PUBLIC_API
from triage.forges.github.gh_listing import GH_FIELDS, listed_issues
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import Issue
from triage.forges.protocol import Repository
from triage.forges.retries import with_retries
from triage.model.places import key_of
from triage.rendering.phrases import printable
from triage.second_reader.choosing import for_history
from triage.store.database import describe, open_database
from triage.store.rules import load_rules
from triage.store.threads import stored_versions

T = TypeVar("T")
Entry = tuple[Issue, Callable[[], Thread]]  # Comments are fetched only if they are needed.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("repository", metavar="OWNER/REPO")
    add(
        "file",
        nargs="?",
        metavar="FILE",
        help=f"read this (- is standard input) instead of GitHub: the output of"
        f" gh issue list --state all --limit 100000 --json {GH_FIELDS}",
    )
    add("--attachments", action="store_true", help="also download and read them, which is slow")
    add_ask_model(parser)


def run(options: argparse.Namespace) -> int:
    site, name = repository_named(options.repository)
    client = None if options.file else forgejo_for(site)
    key = key_of(client.host if client else "", name)
    engine = open_database()
    rules, second = load_rules(engine), for_history(engine, options.ask_model)
    if options.file:
        settings, entries = Settings(), _from_file(options.file, name)
        repository: Repository = GitHubRepository(Api(PUBLIC_API), name)  # Only for its uploads.
    else:
        repository = _retried(lambda: open_repository(site, name))
        settings = _retried(lambda: read_settings(repository.file, rules))
        entries = _from_forge(repository)
    for problem in settings.problems:
        _say(f"{PATH}: {problem}")
    rules = settings.applied_to(rules)

    stored, imported, skipped = stored_versions(engine, key), 0, 0
    with tqdm(unit=" numbers", desc=name, disable=None) as bar:
        # Issues come newest first, and the highest number is the only total that a forge gives.
        for issue, read in entries:
            bar.total = bar.total or issue.number
            known = stored.get(issue.number)
            if known and known >= issue.updated_at:
                skipped += 1
            else:
                thread = read()
                access = (
                    repository.downloads(thread.reporters_posts()) if options.attachments else None
                )
                import_thread(engine, key, thread, rules, settings.options, second, access)
                imported += 1
            bar.update(max(0, bar.total - issue.number + 1 - bar.n))
        bar.update((bar.total or 0) - bar.n)
    print(f"Imported {imported} issues into {describe(engine)}; {skipped} were there already.")
    return 0


def _from_forge(repository: Repository) -> Iterator[Entry]:
    address = None
    while True:
        try:
            issues, address = _retried(partial(repository.issues_page, address))
        except ForgeError as error:
            if error.status != 404:
                raise
            raise TriageError(
                f"{repository.name} does not exist, or the bot may not see it"
            ) from None
        for issue in issues:
            if issue.pull_request is None:
                yield issue, partial(_retried, partial(with_comments, repository, issue))
        if address is None:
            return


def _from_file(file: str, name: str) -> Iterator[Entry]:
    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    threads = [Thread(issue, comments, None) for issue, comments in listed_issues(data, file)]
    for url in filter(None, (thread.issue.html_url for thread in threads)):
        if not re.fullmatch(rf"https?://[^/\s]+/{re.escape(name)}/issues/\d+", url, re.I):
            raise InputError(f"{file} has an issue that is not from {name}: {url[:200]}")
    for thread in threads:
        yield thread.issue, partial(lambda whole: whole, thread)


def _retried(step: Callable[[], T]) -> T:
    return with_retries(step, math.inf, _say)


def _say(line: str) -> None:
    tqdm.write(f"triage: {printable(line)}", file=sys.stderr)
