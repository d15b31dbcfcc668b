"""From what a person typed to a repository on its forge."""

import os
import re

from triage.errors import InputError
from triage.forges.forgejo.client import Client, configured_client
from triage.forges.forgejo.tracker import ForgejoRepository
from triage.forges.github import credentials
from triage.forges.github.app import connect
from triage.forges.github.repository import GitHubRepository
from triage.forges.posts import REPOSITORY
from triage.forges.protocol import Repository

_SITE = r"(?:https?://)?(?P<site>[^\s/]+(?:/[^\s/]+)*?)/"
_NAME = rf"(?P<name>{REPOSITORY.pattern}?)"
_NUMBER = r"(?P<number>[1-9]\d{0,8})"


def issue_named(text: str) -> tuple[str, str, int]:
    """Its site (empty if none was given), its repository and its number."""
    address = rf"{_SITE}{_NAME}/(?:issues|pulls?)/{_NUMBER}([/?#].*)?"
    found = re.fullmatch(rf"{_NAME}#{_NUMBER}", text, re.A) or re.fullmatch(address, text, re.A)
    if found is None:
        raise InputError(f"{text!r} is neither OWNER/REPO#N nor an issue's address")
    return found.groupdict().get("site", "").lower(), found["name"], int(found["number"])


def repository_named(text: str) -> tuple[str, str]:
    bare = re.sub(r"(\.git|/issues)?/?$", "", text.strip().lower(), count=1)
    if not (found := re.fullmatch(rf"(?:{_SITE})?{_NAME}", bare, re.A)):
        raise InputError(f"{text!r} is not OWNER/REPO")
    return found["site"] or "", found["name"]


def forgejo_for(site: str, must_write: bool = False) -> Client | None:
    """None for GitHub. With both set up, a bare name is GitHub's, as it always was."""
    client = configured_client()
    if client and (site == client.host or not (site or _has_github())):
        return configured_client(must_write)
    if site == "codeberg.org" and not must_write:
        return Client("https://codeberg.org")
    on_enterprise = credentials.api_url() != credentials.PUBLIC_API and site != "codeberg.org"
    if site.removeprefix("www.") not in ("", "github.com") and not on_enterprise:
        raise InputError(
            f"for {site}, set FORGEJO_URL and FORGEJO_TOKEN;"
            f" or for GitHub Enterprise, GITHUB_API_URL to https://{site}/api/v3"
        )
    return None


def open_repository(site: str, name: str, must_write: bool = False) -> Repository:
    if client := forgejo_for(site, must_write):
        return ForgejoRepository(client, name)
    api, login = connect(name, must_write)
    return GitHubRepository(api, name, login)


def _has_github() -> bool:
    named = any(os.environ.get(name) for name in ("GITHUB_TOKEN", "TRIAGE_APP_ID"))
    return named or credentials.app_file().exists()
