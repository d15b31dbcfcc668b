"""The list of issues, and one issue with its evidence."""

from starlette.responses import Response

from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import Cause, causes, describe
from triage.model.places import key_of
from triage.store.details import Details
from triage.store.issues import similar_issues
from triage.store.queries.export import as_csv
from triage.store.queries.filters import UNKNOWN, Selection
from triage.store.queries.named import ask, count_issues, values_of
from triage.store.rules import load_rules
from triage.store.text.error_shapes import shape_of
from triage.web.logview import lay_out
from triage.web.page_request import Visit, redirect


def listing(visit: Visit) -> Response:
    selection, problem = visit.mendable_selection()
    total = 0 if problem else count_issues(visit.engine, selection)
    if selection.offset >= total > 0:  # The list has shrunk since the link was made.
        return redirect("/issues", **selection.filters)
    choices = {
        name: [*values_of(visit.engine, name), UNKNOWN]
        for name in ("cause", "gpu", "capability", "cuda")
    }
    choices["cause"].sort(key=lambda cause: (cause == UNKNOWN, describe(cause).title.lower()))
    hosts = values_of(visit.engine, "host")
    choices["host"] = ["github", *hosts] if hosts else []
    return visit.page(
        "issues.html",
        400 if problem else 200,
        selection=selection,
        problem=problem,
        choices=choices | {"repository": values_of(visit.engine, "repository")},
        issues=[] if problem else visit.ask(_query_for(selection), selection),
        waiting=_query_for(selection) == "waiting",
        total=total,
    )


def export(visit: Visit) -> Response:
    selection = Selection(visit.selection().filters)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return Response(
        as_csv(ask(visit.engine, _query_for(selection), selection)).encode("utf-8-sig"),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="issues.csv"'},
    )


def show(visit: Visit) -> Response:
    return issue_page(visit, visit.issue())


def issue_page(visit: Visit, details: Details, problem: str = "") -> Response:
    issue, assessment = details.issue, details.assessment
    known_causes, answers = nameable(visit)
    key, queue = key_of(issue["host"], issue["repository"]), visit.queue()
    waiting = Selection({**queue, "turn": "maintainer"}) if queue is not None else None
    return visit.page(
        "issue.html",
        409 if problem else 200,
        details=details,
        issue=issue,
        problem=problem,
        assessment=assessment,
        text=lay_out(details.lines, assessment),
        shapes=list(dict.fromkeys(shape_of(error) for error in assessment.unexplained)),
        causes=sorted(known_causes.values(), key=lambda cause: (cause.area, cause.title)),
        answers=answers,
        similar=issue["cause"]
        and similar_issues(visit.engine, key, issue["number"], assessment, issue["cause"]),
        waiting=waiting and count_issues(visit.engine, waiting),
        done=visit.just_done(),
    )


def nameable(visit: Visit) -> tuple[dict[str, Cause], dict[str, Rule]]:
    """The causes and the answers that a ruling may name."""
    rules = load_rules(visit.engine)
    own = {rule.cause: describe(rule.cause) for rule in rules if not rule.is_answer}
    answers = (rule for rule in rules.answers() if rule.status == "stable")
    return own | causes(), {
        rule.id: rule for rule in sorted(answers, key=lambda r: r.title.lower())
    }


def _query_for(selection: Selection) -> str:
    return "waiting" if selection.filters.get("turn") == "maintainer" else "issues"
