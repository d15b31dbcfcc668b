"""The dashboard as an ASGI application: its routes, and the guards that every one is behind."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qs, urlencode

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
from triage.store.location import DatabaseError
from triage.web import json_api
from triage.web.access import Gate
from triage.web.page_request import Site, Visit
from triage.web.pages import (
    deliveries,
    issue_pages,
    login,
    overview,
    questions,
    queue,
    rule_editor,
    rule_list,
    try_it,
    unexplained,
)
from triage.web.reruns import Reruns

MAX_UPLOAD = 100_000_000  # Far over the page's own limit, which it can then tell in place.
MAX_FORM = 400_000
MAX_LOGIN = 2_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "script-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
Handler = Callable[[Visit], Response]


def create_dashboard(engine: Engine, token: str) -> Starlette:
    site = Site(engine, Gate(engine, token), Reruns(engine), second_reader(engine))
    app = Starlette(
        routes=[
            _get("/", overview.show),
            _get("/issues", issue_pages.listing),
            _get("/issues.csv", issue_pages.export),
            _get("/issues/{id}", issue_pages.show),
            _get("/queue", queue.show_next),
            _post("/issues/{id}/cause", queue.settle),
            _post("/issues/{id}/undo", queue.undo),
            _get("/unexplained", unexplained.show),
            _get("/questions", questions.show),
            _get("/rules", rule_list.show),
            _post("/rerun", rule_list.rerun),
            _post("/rules", rule_editor.submit),
            _get("/new-rule", rule_editor.draft_rule),
            _get("/new-answer", rule_editor.draft_answer),
            _get("/rules/{id}", rule_editor.edit),
            _post("/rules/{id}/{change}", rule_editor.change),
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
    try:
        signed_in = not path.startswith("/static/") and await run_in_threadpool(
            gate.has_session, request
        )
    except DatabaseError as error:
        return _guarded(_refusal(request, error))
    request.state.signed_in = signed_in
    if public or signed_in or (for_api and gate.has_bearer_token(request)):
        response = await call_next(request)
    elif for_api:
        reason = {"error": "send the access token as `Authorization: Bearer TOKEN`"}
        response = JSONResponse(reason, 401, {"WWW-Authenticate": "Bearer"})
    else:
        wanted = f"{path}?{urlencode(visit.query)}".rstrip("?") if request.method == "GET" else "/"
        response = login.form(visit, wanted, typed=await _typed_rule(request))
    return _guarded(response)


def _guarded(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


async def _typed_rule(request: Request) -> str:
    """What the editor sent after its session had ended, so that it can be handed back."""
    length = request.headers.get("content-length", "")
    is_small = length.isdecimal() and int(length) <= MAX_FORM
    if request.method != "POST" or not request.scope["path"].startswith("/rules") or not is_small:
        return ""
    if (
        "transfer-encoding" in request.headers
        or request.headers.get("sec-fetch-site") == "cross-site"
    ):
        return ""
    return parse_qs((await request.body()).decode("latin-1")).get("text", [""])[0]


def _get(path: str, handler: Handler) -> Route:
    return Route(path, lambda request: handler(Visit(request)))


def _post(path: str, handler: Handler, limit: int = MAX_FORM) -> Route:
    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or "transfer-encoding" in request.headers:
            raise HTTPException(411, "The request must state its length.")
        if int(length) > limit and handler is try_it.submit:
            return try_it.show(Visit(request), try_it.TOO_LARGE, 413)
        if int(length) > limit:
            raise HTTPException(413, f"That is over the limit of {limit:,} bytes.")
        async with request.form(max_files=1000, max_fields=20, max_part_size=limit) as form:
            visit = Visit(request, form)
            genuine = visit.site.gate.sent_our_form(request, visit.field("csrf"))
            if not genuine and handler is not login.submit:  # That form carries the token itself.
                reason = "That form has expired. Open the page again, and repeat it."
                return visit.page("error.html", 403, reason=reason, typed=visit.field("text"))
            return await run_in_threadpool(handler, visit)

    return Route(path, endpoint, methods=["POST"])


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    else:
        status, reason = 503 if isinstance(error, DatabaseError) else 400, str(error)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": reason}, status)
    return Visit(request).page("error.html", status, reason=reason, typed="")
