"""`triage dashboard`: the dashboard alone, with no GitHub credentials."""

import argparse
import contextlib
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import uvicorn
from sqlalchemy import Engine

from triage.errors import TriageError
from triage.store.database import describe, open_database
from triage.store.samples import import_samples
from triage.web.access import access_token, login_link
from triage.web.dashboard import create_dashboard
from triage.web.server_socket import address_of, listen

DEFAULT_PORT = 8400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or else any free one")
    parser.add_argument(
        "--samples", action="store_true", help="show the sample logs, in a temporary database"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(options: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # So that the samples are cleared away.
    with contextlib.ExitStack() as cleanup:
        listener = cleanup.enter_context(_listen(options.host, options.port))
        if options.samples:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="triage-samples-"))
            engine, token = open_database(str(Path(folder, "samples.db"))), secrets.token_urlsafe()
            import_samples(engine)
        else:
            engine, token = open_database(), access_token()
        cleanup.callback(engine.dispose)
        _serve(engine, token, listener, options)
    return 0


def _listen(host: str, port: int | None) -> socket.socket:
    if port is None:
        with contextlib.suppress(TriageError):
            return listen(host, DEFAULT_PORT)
    return listen(host, port or 0)


def _serve(
    engine: Engine, token: str, listener: socket.socket, options: argparse.Namespace
) -> None:
    link = login_link(address_of(listener), token)
    shown = "bundled samples; nothing is kept" if options.samples else describe(engine)
    print(f"The dashboard ({shown}) is at\n\n  {link}\n\nPress Ctrl+C to stop.", flush=True)
    if sys.stdout.isatty() and not options.no_browser:
        threading.Thread(target=_open_in_window, args=[link], daemon=True).start()
    # An access log would record the token in the link.
    config = uvicorn.Config(create_dashboard(engine, token), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])


def _open_in_window(link: str) -> None:
    with contextlib.suppress(webbrowser.Error):
        browser = webbrowser.get()
        if type(browser) is not webbrowser.GenericBrowser:  # Lynx would take over the terminal.
            browser.open(link)
