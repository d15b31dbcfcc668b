"""Questions that got no answer: the examples and the answers to write next."""

from dataclasses import replace

from starlette.responses import Response

from triage.store.queries.named import values_of
from triage.web.page_request import PAGE_SIZE, Visit


def show(visit: Visit) -> Response:
    selection, problem = visit.mendable_selection()
    issues = [] if problem else visit.ask("questions", replace(selection, limit=PAGE_SIZE + 1))
    return visit.page(
        "questions.html",
        400 if problem else 200,
        selection=selection,
        problem=problem,
        choices={"repository": values_of(visit.engine, "repository")},
        issues=issues[:PAGE_SIZE],
        more=len(issues) > PAGE_SIZE,
    )
