"""The App's server: the webhook and the health route in public, the dashboard behind its login."""

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from triage.bot.service.inbox import Inbox
from triage.forges.github.credentials import AppCredentials
from triage.store.database import DatabaseError
from triage.store.work import waiting_work
from triage.web.dashboard import create_dashboard
from triage.web.webhook import webhook_route


def create_server(engine: Engine, app: AppCredentials, access_token: str) -> Starlette:
    def health(_: Request) -> Response:
        try:
            waiting_work(engine)
        except DatabaseError:
            return JSONResponse({"status": "the database is unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    return Starlette(
        routes=[
            webhook_route(app.webhook_secret, Inbox(engine, app.id)),
            Route("/healthz", health),
            Mount("/", create_dashboard(engine, access_token)),
        ]
    )
