"""Trades the access token for a session."""

import re
from urllib.parse import unquote_plus

from starlette.responses import Response

from triage.web.page_request import Visit, redirect

_OUR_PAGE = re.compile(r"/(?:[a-z][\w./-]*)?(?:\?[!-~]*)?", re.ASCII)


def show(visit: Visit) -> Response:
    token = visit.query.get("token")
    return form(visit, "/") if token is None else _enter(visit, token, "/")


def submit(visit: Visit) -> Response:
    given = visit.field("token").strip()
    in_link = re.search(r"/login\?token=(\S+)", given)  # The link is all that the terminal prints.
    return _enter(visit, unquote_plus(in_link[1]) if in_link else given, visit.field("next"))


def leave(visit: Visit) -> Response:
    response = redirect("/login")
    visit.site.gate.end_session(visit.request, response)
    return response


def form(visit: Visit, wanted: str, refused: bool = False, typed: str = "") -> Response:
    return visit.page("login.html", 401, wanted=wanted[:1000], refused=refused, typed=typed)


def _enter(visit: Visit, token: str, wanted: str) -> Response:
    if not visit.site.gate.accepts(token):
        return form(visit, wanted, refused=True)
    response = redirect(wanted if _OUR_PAGE.fullmatch(wanted) else "/")
    if not visit.signed_in:  # A new session would expire the forms of open tabs.
        visit.site.gate.start_session(visit.request, response)
    return response
