"""The forges that this server works for, behind one Protocol."""

from collections.abc import Callable
from typing import Protocol

from sqlalchemy import Engine

from triage.bot.service.on_forgejo import ForgejoSite
from triage.bot.service.on_github import GitHubSite
from triage.errors import TriageError
from triage.forges.forgejo.client import configured_client
from triage.forges.github.credentials import app_credentials
from triage.forges.posts import User
from triage.forges.protocol import Repository
from triage.store.threads import Watched


class Site(Protocol):
    host: str  # Empty for GitHub.
    id: str  # Who we are there, as `repositories.app` has it.
    secret: str
    is_reliable: bool  # It sends a failed delivery again, and tells of a deleted issue.

    def open(
        self, engine: Engine, watched: Watched, before_write: Callable[[], None]
    ) -> Repository:
        """Any call may raise NotInstalled."""

    def has_left(self, engine: Engine, watched: Watched) -> bool:
        """Whether the forge itself says that we have lost this repository."""

    def may_be_us(self, user: User) -> bool:
        """Asks the forge nothing, as a delivery is waiting."""

    def refresh(self, engine: Engine) -> None:
        """Brings the list of repositories up to date, and asks for what was not delivered."""


def configured_sites() -> list[Site]:
    sites: list[Site] = []
    if credentials := app_credentials():
        sites.append(GitHubSite(credentials))
    if client := configured_client(must_write=True):
        sites.append(ForgejoSite(client))
    if not sites:
        raise TriageError(
            "there is no App: run `triage app create`, or set TRIAGE_APP_ID,"
            " TRIAGE_PRIVATE_KEY_FILE and TRIAGE_WEBHOOK_SECRET; for Forgejo or Gitea, set"
            " FORGEJO_URL and FORGEJO_TOKEN (`triage dashboard` needs none)"
        )
    if not all(site.secret.strip() for site in sites):
        raise TriageError("webhooks cannot be verified without a secret: set TRIAGE_WEBHOOK_SECRET")
    return sites
