"""The rules and answers, and how each is doing."""

from collections.abc import Callable

from starlette.responses import Response

from triage.engine.rules.shipped import title_of
from triage.store.queries.filters import Selection
from triage.store.queries.named import Row
from triage.store.rules import preview_names, stored_rules
from triage.web.page_request import Visit, redirect

NOTICES = {
    "enable": "It is saved and enabled.",
    "preview": "It is saved as a preview, which is never posted. The rule in use has not changed.",
    "discard": "The preview is discarded.",
    "disable": "The rule is disabled.",
    "resume": "The rule is switched on again.",
    "remove": "Your text is removed.",
    "rerun": "",
}
KINDS: dict[str, Callable[[Row], bool]] = {
    "answers": lambda rule: rule["level"] == "answer",
    "disputed": lambda rule: rule["disagree"] > 0,
    "unused": lambda rule: rule["hits"] == 0,
    "yours": lambda rule: rule["origin"] != "shipped",
    "previews": lambda rule: rule["status"] == "preview" or rule["has_preview"],
    "disabled": lambda rule: not rule["enabled"],
}


def show(visit: Visit) -> Response:
    filters = {name: visit.query.get(name, "") for name in ("search", "show")}
    stored, previewed = (
        {each.id: each for each in stored_rules(visit.engine)},
        preview_names(visit.engine),
    )
    rules = [
        row
        | {
            "title": title_of(found.rule),
            "has_preview": not previewed.isdisjoint((found.id, found.rule.problem)),
        }
        for row in visit.ask("rules", Selection())
        if (found := stored.get(row["rule"]))
        if not filters["search"] or found.holds(filters["search"].split())
    ]
    rules, selection = list(filter(KINDS.get(filters["show"]), rules)), visit.paged(filters)
    return visit.page(
        "rules.html",
        selection=selection,
        kinds=KINDS,
        rules=rules[selection.offset :][: selection.limit],
        total=len(rules),
        readers=visit.ask("readers", Selection()),
        has_issues=bool(visit.ask("issues", Selection(limit=1))),
        notice=NOTICES.get(visit.query.get("done", "")),
    )


def rerun(visit: Visit) -> Response:
    visit.site.reruns.start()
    return redirect("/rules", done="rerun")
