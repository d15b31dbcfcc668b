"""Going through the waiting issues, and the rulings that settle one."""

from starlette.responses import Response

from triage.errors import InputError
from triage.store.feedback import Outdated, rule_on, undo_ruling
from triage.store.queries.filters import Selection, whole_number
from triage.store.queries.named import next_waiting
from triage.store.standing import RULINGS, Ruling
from triage.web.page_request import Visit, redirect
from triage.web.pages.issue_pages import issue_page, nameable


def show_next(visit: Visit) -> Response:
    after = whole_number("after", {"after": visit.query.get("after") or "0"})
    queue, done = visit.query.get("queue") or "all", visit.query.get("done")
    if issue_id := next_waiting(visit.engine, Selection(visit.queue() or {}), after):
        return redirect(f"/issues/{issue_id}", queue=queue, done=done)
    return visit.page("queue.html", done=visit.just_done(), answers=nameable(visit)[1])


def settle(visit: Visit) -> Response:
    issue_id, queue = visit.issue().issue["id"], visit.query.get("queue")
    try:
        kind, named = _ruling(visit)
        rule_on(visit.engine, issue_id, kind, named, visit.field("seen"))
    except Outdated as error:
        return issue_page(visit, visit.issue(), str(error))
    if queue and kind != "wrong":  # A wrong answer still needs the right one.
        return redirect("/queue", queue=queue, after=issue_id, done=issue_id)
    return redirect(f"/issues/{issue_id}", queue=queue, done=issue_id)


def undo(visit: Visit) -> Response:
    issue_id = visit.issue().issue["id"]
    try:
        undo_ruling(visit.engine, issue_id, visit.field("made_at"))
    except Outdated as error:
        return issue_page(visit, visit.issue(), str(error))
    return redirect(f"/issues/{issue_id}", queue=visit.query.get("queue"), undone="yes")


def _ruling(visit: Visit) -> tuple[Ruling, str | None]:
    for kind in RULINGS[2:]:
        if visit.field("kind") == kind or visit.field(kind):
            return kind, None
    (causes, answers), assessment = nameable(visit), visit.issue().assessment
    # A repository's own rules and answers are known only from the issue.
    offered = [found.cause for found in assessment.diagnoses + assessment.possibilities]
    if (cause := visit.field("cause")) in (*causes, *offered):
        return "cause", cause
    if (topic := visit.field("answer")) in (*answers, *(each.topic for each in assessment.answers)):
        return "answer", topic
    raise InputError("Choose one of the listed causes or answers.")
