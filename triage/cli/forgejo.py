"""`triage forgejo add`: check the bot's token, and add the webhook to a repository."""

import argparse
import getpass
import os
import re
import sys

from triage.environment import token_setting
from triage.errors import InputError, TriageError
from triage.forges.connecting import repository_named
from triage.forges.failures import ForgeError
from triage.forges.forgejo.client import Client, configured_client
from triage.forges.forgejo.hooks import add_hook, check_access
from triage.model.places import key_of
from triage.store import threads
from triage.store.database import open_database


def configure(parser: argparse.ArgumentParser) -> None:
    purpose = "check FORGEJO_TOKEN, and add the webhook"
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser(
        "add", help=purpose, description=purpose, epilog=parser.epilog
    ).add_argument
    add("repository", metavar="OWNER/REPO")
    add("--url", required=True, help="where the site will reach `triage serve`: https://HOST")


def run(options: argparse.Namespace) -> int:
    client, secret = configured_client(must_write=True), os.environ.get("TRIAGE_WEBHOOK_SECRET", "")
    if client is None or not secret.strip():
        raise TriageError("set FORGEJO_URL, FORGEJO_TOKEN and TRIAGE_WEBHOOK_SECRET first")
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", options.url):
        raise InputError("--url takes the server's public address, such as https://HOST")
    url = options.url.rstrip("/").removesuffix("/webhook") + "/webhook"
    found = check_access(client, repository_named(options.repository)[1])
    print(f"{client.login} can comment and set labels in {found.full_name}.")
    with (
        open_database().begin() as connection
    ):  # So that even a lost first delivery is made up for.
        threads.watch(connection, key_of(client.host, found.full_name), found.id, client.host, None)
    admin_token = token_setting("FORGEJO_ADMIN_TOKEN")
    if not _added(Client(client.site, admin_token or client.token), found.full_name, url, secret):
        if not admin_token and sys.stdin.isatty():
            admin_token = getpass.getpass(
                "A token of the repository's admin (not stored): "
            ).strip()
        if not (
            admin_token and _added(Client(client.site, admin_token), found.full_name, url, secret)
        ):
            raise TriageError(
                "only an admin of the repository can add a webhook: set FORGEJO_ADMIN_TOKEN to"
                " such a token, with the scope write:repository, and run this again"
            )
    print(f"The webhook to {url} is added. Now run: triage serve")
    return 0


def _added(client: Client, name: str, url: str, secret: str) -> bool:
    try:
        add_hook(client, name, url, secret)
    except ForgeError as error:
        if error.status in (401, 403, 404):
            return False
        raise
    return True
