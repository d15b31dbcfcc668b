"""`triage app create`: register the GitHub App, and keep its secrets."""

import argparse
import os
import re
import secrets
import sys
import webbrowser

from triage.errors import InputError, TriageError
from triage.forges.github.credentials import api_url, app_file
from triage.forges.github.manifest import SETTINGS_FILE, manifest_for, register


def configure(parser: argparse.ArgumentParser) -> None:
    create = parser.add_subparsers(dest="action", required=True).add_parser(
        "create", help="register the App in your browser", epilog=parser.epilog
    )
    add = create.add_argument
    add("--url", required=True, help="where GitHub will reach `triage serve`: https://HOST")
    add("--name", help="unique on GitHub; you can change it on GitHub's page")
    add("--org", help="the organization that will own it (default: you)")
    add("--public", action="store_true", help="let other accounts install it")
    add("--private-repos", action="store_true", help="ask to read all files, for extra_rules")
    add("--port", type=int, default=0, help="for the page on 127.0.0.1 (default: a free one)")
    add("--no-browser", action="store_true", help="only print the page's address")


def run(options: argparse.Namespace) -> int:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", options.url):
        raise InputError("--url takes the server's public address, such as https://HOST")
    _check_room()
    name = options.name or f"darknet-triage-{secrets.token_hex(3)}"
    manifest = manifest_for(name, options.url, options.public, options.private_repos)

    def show(address: str) -> None:
        print(f"Open {address}", flush=True)
        if not options.no_browser and sys.stdout.isatty():
            webbrowser.open(address)

    install_page, has_secret = register(api_url(), manifest, options.org, options.port, show)
    print(f"The App's secrets are in {app_file()}, which only you can read.")
    if not has_secret:
        print("It has no webhook secret: set one in its settings and in TRIAGE_WEBHOOK_SECRET.")
    if not options.private_repos:
        print(f'In its settings, under Permissions, give "Single file" the path {SETTINGS_FILE}.')
    print(f"Install it at {install_page}, and run: triage serve")
    return 0


def _check_room() -> None:
    """GitHub hands the secrets over only once."""
    file = app_file()
    if file.exists():
        raise TriageError(
            f"{file} already contains an App: move that file before you register another"
        )
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise TriageError(f"cannot create {file.parent}: {error.strerror}") from None
    if not os.access(file.parent, os.W_OK):
        raise TriageError(f"cannot write to {file.parent}")
