"""The bot's server: the webhook and the health route in public, the dashboard behind its login."""

from collections.abc import Sequence

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from triage.bot.service.inbox import Inbox
from triage.bot.service.sites import Site
from triage.store.database import check_writable
from triage.store.location import DatabaseError
from triage.web.dashboard import create_dashboard
from triage.web.webhook import webhook_route


def create_server(engine: Engine, sites: Sequence[Site], access_token: str) -> Starlette:
    def health(_: Request) -> Response:
        try:
            check_writable(engine)
        except DatabaseError:
            return JSONResponse({"status": "the database is unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    return Starlette(
        routes=[
            webhook_route(sites, Inbox(engine)),
            Route("/healthz", health),
            Mount("/", create_dashboard(engine, access_token)),
        ]
    )
