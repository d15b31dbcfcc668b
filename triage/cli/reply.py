"""`triage reply`: answer one issue, by hand or as the GitHub Action."""

import argparse
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from triage.bot.policy.replying import Occasion, Outcome, Visit
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError, TriageError
from triage.forges.github.app import connect
from triage.forges.github.credentials import PUBLIC_API, api_url
from triage.forges.github.events import ACTIONS, read_event
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import REPOSITORY
from triage.forges.protocol import ForgeError
from triage.forges.retries import with_retries
from triage.rendering.phrases import printable
from triage.second_reader.choosing import second_reader
from triage.store.rules_in_use import rules_in_use

_LONGEST_WAIT = 120
_NAME = rf"(?P<name>{REPOSITORY.pattern})"
_SHORT = re.compile(rf"{_NAME}#(?P<number>[1-9]\d{{0,8}})", re.ASCII)
_ADDRESS = re.compile(
    rf"(?:https?://)?(?P<host>[^/]+)/{_NAME}/(?:issues|pull)/(?P<number>[1-9]\d{{0,8}})([/?#].*)?",
    re.ASCII,
)


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("issue", nargs="?", metavar="OWNER/REPO#N", help="or the issue's address")
    which.add_argument("--event", type=Path, metavar="FILE", help="an event's JSON, as in Actions")
    parser.add_argument("--dry-run", action="store_true", help="print the comment; post nothing")


def run(options: argparse.Namespace) -> int:
    target = _from_event(options.event) if options.event else _from_name(options.issue.strip())
    if target is None:
        _say("silent: this event asks nothing of us")
        return 0
    name, number, occasion = target
    occasion = replace(occasion, dry_run=options.dry_run, second_reader=second_reader())
    rules = rules_in_use()
    outcome = with_retries(lambda: _visit(name, number, rules, occasion), _LONGEST_WAIT, _say)
    if isinstance(outcome, str):
        _say(f"{name}#{number}: {outcome}")
        return 0
    if outcome.dry_run:
        _show(outcome.text)
    for notice in outcome.notices:
        _say(notice)
    _say(f"{name}#{number}: {outcome.done}")
    return 0


def _visit(name: str, number: int, rules: RuleSet, occasion: Occasion) -> Outcome | str:
    api, login = connect(name, must_write=not occasion.dry_run)
    try:
        issue = GitHubRepository(api, name).issue(number)
    except ForgeError as error:
        if error.status not in (404, 410):
            raise
        if not occasion.rewrite:
            return "silent: it is gone"
        raise TriageError(f"{name}#{number} does not exist, or is not ours to see") from None
    if issue.pull_request is not None:
        return "silent: it is a pull request"
    # It may have been transferred, and its labels and settings are then its new home's.
    return Visit(GitHubRepository(api, issue.home or name, login), issue, rules, occasion).answer()


def _from_name(text: str) -> tuple[str, int, Occasion]:
    found = _SHORT.fullmatch(text) or _ADDRESS.fullmatch(text)
    if found is None:
        raise InputError(f"{text!r} is neither OWNER/REPO#N nor an issue's address")
    host = found.groupdict().get("host", "github.com").lower().removeprefix("www.")
    if host != "github.com" and api_url() == PUBLIC_API:
        raise InputError(f"for an issue on {host}, set GITHUB_API_URL to https://{host}/api/v3")
    return found["name"], int(found["number"]), Occasion(new=True, rewrite=True)


def _from_event(path: Path) -> tuple[str, int, Occasion] | None:
    """With no memory, only the event at hand may start a comment: any other could bring back one
    that was removed."""
    try:
        event = read_event(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    kind = "issue_comment" if event.comment else "issues"
    if event.about is None or event.action not in ACTIONS[kind] or event.is_bot_chatter:
        return None
    created = event.comment.id if event.comment and event.action == "created" else None
    return *event.about, Occasion(event.action == "opened", fresh=lambda c: c.id == created)


def _show(text: str) -> None:
    if text and os.environ.get("GITHUB_ACTIONS") == "true":
        # A workflow's log takes some lines for commands, and this text quotes a stranger.
        key = os.urandom(16).hex()
        text = f"::stop-commands::{key}\n{text}::{key}::\n"
    print(text, end="")


def _say(line: str) -> None:
    print(f"triage: {printable(line).replace('##[', '## [')}", file=sys.stderr)
