"""The list of issues, and one issue with its evidence."""

from starlette.responses import Response

from triage.engine.rules.shipped import Cause, causes, describe
from triage.errors import InputError
from triage.model.places import key_of
from triage.store.feedback import record_feedback
from triage.store.issues import similar_issues
from triage.store.queries.export import as_csv
from triage.store.queries.filters import UNKNOWN, Selection
from triage.store.queries.named import ask, count_issues, values_of
from triage.store.rules import load_rules
from triage.store.text.error_shapes import shape_of
from triage.web.logview import lay_out
from triage.web.page_request import Visit, redirect

REVIEWER = "(dashboard)"  # No GitHub login looks like this.


def listing(visit: Visit) -> Response:
    selection = visit.selection()
    total = count_issues(visit.engine, selection)
    if selection.offset >= total > 0:  # The list has shrunk since the link was made.
        return redirect("/issues", **selection.filters)
    waiting = selection.filters.get("turn") == "maintainer"
    choices = {
        name: [*values_of(visit.engine, name), UNKNOWN]
        for name in ("cause", "gpu", "capability", "cuda")
    }
    return visit.page(
        "issues.html",
        selection=selection,
        choices=choices | {"repository": values_of(visit.engine, "repository")},
        issues=visit.ask("waiting" if waiting else "issues", selection),
        waiting=waiting,
        total=total,
    )


def export(visit: Visit) -> Response:
    answer = ask(visit.engine, "issues", Selection(visit.selection().filters))
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return Response(
        as_csv(answer).encode("utf-8-sig"),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="issues.csv"'},
    )


def show(visit: Visit) -> Response:
    details = visit.issue()
    issue, assessment = details.issue, details.assessment
    return visit.page(
        "issue.html",
        issue=issue,
        assessment=assessment,
        reply=details.reply,
        feedback=details.feedback,
        text=lay_out(details.lines, assessment),
        shapes=list(dict.fromkeys(shape_of(error) for error in assessment.unexplained)),
        causes=sorted(_known_causes(visit).values(), key=lambda cause: (cause.area, cause.title)),
        similar=similar_issues(
            visit.engine, key_of(issue["host"], issue["repository"]), issue["number"], assessment
        ),
    )


def review(visit: Visit) -> Response:
    issue, cause = visit.issue().issue, visit.field("cause")
    if visit.field("wrong"):
        record_feedback(visit.engine, issue["id"], REVIEWER, "wrong")
    elif cause == issue["diagnosed_cause"] or cause in _known_causes(visit):
        record_feedback(visit.engine, issue["id"], REVIEWER, "cause", cause)
    else:
        raise InputError("Choose one of the listed causes.")
    return redirect(f"/issues/{issue['id']}")


def _known_causes(visit: Visit) -> dict[str, Cause]:
    rules = (rule for rule in load_rules(visit.engine) if not rule.is_answer)
    return {rule.cause: describe(rule.cause) for rule in rules} | causes()
