"""`triage serve`: the bot's server, with the dashboard."""

import argparse
import signal
import sys

import uvicorn

from triage.bot.service.logs import log, log_as_json
from triage.bot.service.processes import running_workers
from triage.bot.service.sites import configured_sites
from triage.store.database import describe, open_database
from triage.web.access import access_token, login_link
from triage.web.server import create_server
from triage.web.server_socket import address_of, listen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")


def run(options: argparse.Namespace) -> int:
    sites = configured_sites()
    engine, token = open_database(), access_token()
    server = create_server(engine, sites, token)
    log_as_json()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # So that the workers can finish.
    # Listening comes first, as the catch-up at once asks for deliveries.
    with listen(options.host, options.port) as listener, running_workers(engine, sites):
        address = address_of(listener)
        log(
            "listening",
            address=address,
            app=" ".join(site.id for site in sites),
            database=describe(engine),
        )
        if sys.stdout.isatty():  # The link logs its holder in, so it stays out of any log file.
            print(f"Dashboard: {login_link(address, token)}", flush=True)
        config = uvicorn.Config(
            server, log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        uvicorn.Server(config).run([listener])
    return 0
