"""Whether we helped, what breaks, who is waiting, and which rule to write next."""

from starlette.responses import Response

from triage.store.queries.filters import Selection
from triage.store.queries.named import values_of
from triage.store.rules import rule_titles
from triage.web.page_request import Visit

TOP_CAUSES = 9
SHORT_LIST = 5


def show(visit: Visit) -> Response:
    selection, problem = visit.mendable_selection()
    filters = selection.filters
    advice = visit.ask("advice", Selection(filters))
    return visit.page(
        "overview.html",
        400 if problem else 200,
        problem=problem,
        outcomes=visit.ask("outcomes", Selection(filters))[0],
        advice=advice,
        titles=rule_titles(visit.engine, [row["rule"] for row in advice]),
        short_list=SHORT_LIST,
        filters=filters,
        choices={"repository": values_of(visit.engine, "repository")},
        summary=visit.ask("summary", Selection(filters))[0],
        periods=visit.ask("over-time", Selection(filters)),
        causes=visit.ask("top-causes", Selection(filters)),
        top=TOP_CAUSES,
        samples=any(issue["sample"] for issue in visit.ask("issues", Selection(limit=1))),
        setups=visit.ask("gpu-cuda", Selection(filters)),
        waiting=visit.ask("waiting", Selection(filters, SHORT_LIST)),
        clusters=visit.ask("unexplained", Selection(filters, SHORT_LIST)),
    )
