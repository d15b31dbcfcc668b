"""`triage serve`: the GitHub App's server, with the dashboard."""

import argparse
import signal
import sys

import uvicorn

from triage.bot.service.logs import log, log_as_json
from triage.bot.service.processes import running_workers
from triage.errors import TriageError
from triage.forges.github.credentials import app_credentials
from triage.store.database import describe, open_database
from triage.web.access import access_token, login_link
from triage.web.server import create_server
from triage.web.server_socket import address_of, listen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")


def run(options: argparse.Namespace) -> int:
    credentials = app_credentials()
    if credentials is None:
        raise TriageError(
            "there is no App: run `triage app create`, or set TRIAGE_APP_ID,"
            " TRIAGE_PRIVATE_KEY_FILE and TRIAGE_WEBHOOK_SECRET (`triage dashboard` needs none)"
        )
    if not credentials.webhook_secret.strip():
        raise TriageError("webhooks cannot be verified without a secret: set TRIAGE_WEBHOOK_SECRET")
    engine, token = open_database(), access_token()
    server = create_server(engine, credentials, token)
    log_as_json()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # So that the workers can finish.
    # Listening comes first, as the catch-up at once asks GitHub to call.
    with listen(options.host, options.port) as listener, running_workers(engine, credentials):
        address = address_of(listener)
        log("listening", address=address, app=credentials.id, database=describe(engine))
        if sys.stdout.isatty():  # The link logs its holder in, so it stays out of any log file.
            print(f"Dashboard: {login_link(address, token)}", flush=True)
        config = uvicorn.Config(
            server, log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([listener])
    return 0
