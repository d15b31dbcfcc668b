"""What the forges sent, and the work on it that failed."""

from starlette.responses import Response

from triage.store.queries.filters import whole_number
from triage.store.work import failed_work, recent_deliveries, retry_work, waiting_work
from triage.web.page_request import Visit, redirect

MAX_SHOWN = 200


def show(visit: Visit) -> Response:
    failed = failed_work(visit.engine)
    return visit.page(
        "deliveries.html",
        failed=failed[:MAX_SHOWN],
        failures=len(failed),
        queued=waiting_work(visit.engine),
        deliveries=recent_deliveries(visit.engine),
    )


def retry(visit: Visit) -> Response:
    number = whole_number("number", {"number": visit.field("number") or "0"})
    if repository := visit.field("repository"):
        retry_work(visit.engine, repository, number or 0)
    else:
        for work in failed_work(visit.engine):
            retry_work(visit.engine, work.repository, work.number)
    return redirect("/deliveries")
