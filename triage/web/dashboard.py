"""The dashboard as an ASGI application: its routes, and the guards that every one is behind."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from triage.errors import TriageError
from triage.second_reader.choosing import second_reader
from triage.store.database import DatabaseError
from triage.web import json_api
from triage.web.access import Gate
from triage.web.page_request import Site, Visit
from triage.web.pages import (
    deliveries,
    issue_pages,
    login,
    overview,
    rule_pages,
    try_it,
    unexplained,
)
from triage.web.reruns import Reruns

MAX_UPLOAD = 12_000_000
MAX_FORM = 400_000
MAX_LOGIN = 2_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
Handler = Callable[[Visit], Response]


def create_dashboard(engine: Engine, token: str) -> Starlette:
    site = Site(engine, Gate(token), Reruns(engine), second_reader(engine))
    app = Starlette(
        routes=[
            _get("/", overview.show),
            _get("/issues", issue_pages.listing),
            _get("/issues.csv", issue_pages.export),
            _get("/issues/{id}", issue_pages.show),
            _post("/issues/{id}/cause", issue_pages.review),
            _get("/unexplained", unexplained.show),
            _get("/rules", rule_pages.listing),
            _post("/rules", rule_pages.submit),
            _get("/new-rule", rule_pages.draft),
            _get("/rules/{id}", rule_pages.edit),
            _post("/rules/{id}/{change}", rule_pages.change),
            _post("/rerun", rule_pages.rerun),
            _get("/try", try_it.show),
            _post("/try", try_it.submit, MAX_UPLOAD),
            _get("/deliveries", deliveries.show),
            _post("/deliveries/retry", deliveries.retry),
            _get("/login", login.show),
            _post("/login", login.submit, MAX_LOGIN),
            _post("/logout", login.leave),
            _get("/api/queries", json_api.catalogue),
            _get("/api/queries/{name}", json_api.query),
            _get("/api/issues/{id}", json_api.issue),
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)],
        exception_handlers={HTTPException: _refusal, TriageError: _refusal},
    )
    app.router.redirect_slashes = False  # It would send people to a proxy's inner address.
    app.state.site = site
    return app


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    visit, path = Visit(request), request.scope["path"]
    gate, for_api = visit.site.gate, path.startswith("/api/")
    public = path == "/login" or path.startswith("/static/")
    if public or gate.has_session(request) or (for_api and gate.has_bearer_token(request)):
        response = await call_next(request)
    elif for_api:
        reason = {"error": "send the access token as `Authorization: Bearer TOKEN`"}
        response = JSONResponse(reason, 401, {"WWW-Authenticate": "Bearer"})
    else:
        wanted = f"{path}?{urlencode(visit.query)}".rstrip("?") if request.method == "GET" else "/"
        response = login.form(visit, wanted)
    response.headers.update(HEADERS)
    return response


def _get(path: str, handler: Handler) -> Route:
    return Route(path, lambda request: handler(Visit(request)))


def _post(path: str, handler: Handler, limit: int = MAX_FORM) -> Route:
    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in request.headers:
            raise HTTPException(411, "The request must state its length.")
        if int(length) > limit:
            raise HTTPException(413, f"That is over the limit of {limit:,} bytes.")
        async with request.form(max_files=8, max_fields=20, max_part_size=limit) as form:
            visit = Visit(request, form)
            genuine = visit.site.gate.sent_our_form(request, visit.field("csrf"))
            if not genuine and handler is not login.submit:  # That form carries the token itself.
                raise HTTPException(403, "That form has expired. Go back, reload and try again.")
            return await run_in_threadpool(handler, visit)

    return Route(path, endpoint, methods=["POST"])


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    else:
        status, reason = 503 if isinstance(error, DatabaseError) else 400, str(error)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": reason}, status)
    return Visit(request).page("error.html", status, reason=reason)
