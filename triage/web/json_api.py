"""The JSON API. It only reads."""

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from triage.rendering.json_form import as_json as assessment_as_json
from triage.store.queries.export import as_json
from triage.store.queries.filters import FILTERS, Selection
from triage.store.queries.named import ISSUE_COLUMNS, QUERIES, ask
from triage.web.page_request import Visit

DEFAULT_LIMIT = 1000


def catalogue(visit: Visit) -> Response:
    queries = [{"name": n, "purpose": q.purpose, "columns": q.columns} for n, q in QUERIES.items()]
    return JSONResponse({"queries": queries, "filters": {n: f.help for n, f in FILTERS.items()}})


def query(visit: Visit) -> Response:
    name = visit.request.path_params["name"]
    if name not in QUERIES:
        raise HTTPException(404, f"there is no such query; use {', '.join(QUERIES)}")
    selection = Selection.parse({"limit": str(DEFAULT_LIMIT), **visit.query})
    return Response(as_json(ask(visit.engine, name, selection)), media_type="application/json")


def issue(visit: Visit) -> Response:
    details = visit.issue()
    whole = {name: details.issue[name] for name in ISSUE_COLUMNS.split()}
    whole |= {"assessment": assessment_as_json(details.assessment), "reply": details.reply}
    return Response(msgspec.json.encode(whole), media_type="application/json")
