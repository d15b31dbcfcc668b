"""Errors that no rule explains, commonest first."""

from dataclasses import replace

from starlette.responses import Response

from triage.store.queries.named import values_of
from triage.web.page_request import PAGE_SIZE, Visit


def show(visit: Visit) -> Response:
    selection = visit.selection()
    clusters = visit.ask("unexplained", replace(selection, limit=PAGE_SIZE + 1))
    return visit.page(
        "unexplained.html",
        selection=selection,
        choices={"repository": values_of(visit.engine, "repository")},
        clusters=clusters[:PAGE_SIZE],
        more=len(clusters) > PAGE_SIZE,
    )
