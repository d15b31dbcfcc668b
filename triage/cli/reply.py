"""`triage reply`: answer one issue, by hand or as the GitHub Action."""

import argparse
import os
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from triage.bot.policy.occasion import CATCH_UP_WITHIN, Occasion
from triage.bot.policy.replying import Visit
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError, TriageError
from triage.forges.connecting import issue_named, open_repository, repository_named
from triage.forges.events import ACTIONS, read_event
from triage.forges.failures import ForgeError
from triage.forges.retries import with_retries
from triage.rendering.phrases import printable
from triage.second_reader.choosing import second_reader
from triage.store.rules_in_use import rules_in_use

_LONGEST_WAIT = 120
_OWN_RUN = timedelta(minutes=20)  # An issue that changed since may still have a run of its own.
Target = tuple[str, str, int]  # The site, the repository and the number.


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("issue", nargs="?", metavar="OWNER/REPO#N", help="or the issue's address")
    which.add_argument("--event", type=Path, metavar="FILE", help="an event's JSON, as in Actions")
    parser.add_argument("--dry-run", action="store_true", help="print the comment; post nothing")


def run(options: argparse.Namespace) -> int:
    if options.event:
        targets, occasion = _from_event(options.event)
    else:
        targets, occasion = [issue_named(options.issue.strip())], Occasion(new=True, rewrite=True)
    if not targets:
        _say("silent: this event needs no reply")
        return 0
    occasion = replace(occasion, dry_run=options.dry_run, second_reader=second_reader())
    rules = rules_in_use()
    for target in targets:
        done = with_retries(partial(_visit, target, rules, occasion), _LONGEST_WAIT, _say)
        _say(f"{target[1]}#{target[2]}: {done}")
    return 0


def _visit(target: Target, rules: RuleSet, occasion: Occasion) -> str:
    site, name, number = target
    repository = open_repository(site, name, must_write=not occasion.dry_run)
    try:
        issue = repository.issue(number)
    except ForgeError as error:
        if error.status not in (404, 410):
            raise
        if not occasion.rewrite:
            return "silent: it is gone"
        raise TriageError(f"{name}#{number} does not exist, or the bot may not see it") from None
    if issue.pull_request is not None:
        return "silent: it is a pull request"
    if issue.home not in (None, name.lower()):  # Its labels and settings are its new home's.
        repository = open_repository(site, issue.home or name, must_write=not occasion.dry_run)
    visit = Visit(repository, issue, rules, occasion).answer()
    if visit.dry_run:
        _show(visit.drafter.draft.text)
    for notice in visit.notices:
        _say(notice)
    return visit.done


def _from_event(path: Path) -> tuple[list[Target], Occasion]:
    """With no memory, only what is recent may start a comment: anything older could bring back
    one that was removed."""
    try:
        event = read_event(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    created = event.comment.id if event.comment and event.action == "created" else None
    occasion = Occasion(
        event.action == "opened",
        fresh=lambda comment: comment.id == created,
        in_workflow=True,
        after_deletion=event.action == "deleted",
    )
    if event.schedule:
        name = event.repository.full_name if event.repository else None
        return _changed_today(name or os.environ.get("GITHUB_REPOSITORY", "")), occasion
    kind = "issue_comment" if event.comment else "issues"
    if event.about is None or event.action not in ACTIONS[kind] or event.is_bot_chatter:
        return [], occasion
    return [("", *event.about)], occasion


def _changed_today(text: str) -> list[Target]:
    (site, name), now = repository_named(text), datetime.now(UTC)
    changed = with_retries(
        lambda: open_repository(site, name).issues_changed(now - CATCH_UP_WITHIN),
        _LONGEST_WAIT,
        _say,
    )
    return [(site, name, issue.number) for issue in changed if issue.updated_at < now - _OWN_RUN]


def _show(text: str) -> None:
    if text and os.environ.get("GITHUB_ACTIONS") == "true":
        # A workflow's log takes some lines for commands, and this text quotes a stranger.
        key = os.urandom(16).hex()
        text = f"::stop-commands::{key}\n{text}::{key}::\n"
    print(text, end="")


def _say(line: str) -> None:
    print(f"triage: {printable(line).replace('##[', '## [')}", file=sys.stderr)
