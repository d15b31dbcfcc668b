"""Errors that no rule explains, commonest first."""

from dataclasses import replace

from starlette.responses import Response

from triage.store.queries.named import values_of
from triage.web.page_request import PAGE_SIZE, Visit


def show(visit: Visit) -> Response:
    selection, problem = visit.mendable_selection()
    clusters = [] if problem else visit.ask("unexplained", replace(selection, limit=PAGE_SIZE + 1))
    return visit.page(
        "unexplained.html",
        400 if problem else 200,
        problem=problem,
        selection=selection,
        choices={"repository": values_of(visit.engine, "repository")},
        clusters=clusters[:PAGE_SIZE],
        more=len(clusters) > PAGE_SIZE,
    )
