"""The fake's REST API. Each route is named as in GitHub's OpenAPI description."""

import base64
import secrets
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from tests.bot.doubles.world import APP_ID, BOT, INSTALLATION, ROLES, SLUG, user

ROUTES = {}
REPO = "/repos/{owner}/{repo}"
ISSUE = REPO + "/issues/{issue_number}"
COMMENT = REPO + "/issues/comments/{comment_id}"


@dataclass
class Answer(Exception):
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


def refusal(status, message, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(status, {"message": message}, headers)


def route(verb, template, caller="anyone"):
    """`caller` is `app` (a JWT), `token`, or `anyone` (who does not use a JWT)."""

    def register(handle):
        ROUTES[verb, template] = handle, caller
        return handle

    return register


def paged(github, call, items, wrap=lambda page: page):
    size = min(int(call.query.get("per_page", 30)), github.largest_page)
    page = int(call.query.get("page", 1))
    following = f"{github.url}{call.path}?{urlencode({**call.query, 'page': page + 1})}"
    more = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
    return Answer(200, wrap(items[(page - 1) * size : page * size]), more)


def issue_in(github, call):
    issue = github.issues.get(int(call.names["issue_number"]))
    if issue is None:
        raise refusal(404, "Not Found")
    if issue.deleted:
        raise refusal(410, "This issue was deleted")
    return issue


def comment_in(github, call):
    found = github.find_comment(int(call.names["comment_id"]))
    if found is None:
        raise refusal(404, "Not Found")
    return found[1]


def body_in(call):
    if len(call.body["body"]) > 65_536:
        raise refusal(422, "Body is too long (maximum is 65536 characters)")
    return call.body["body"]


def require_installed(github):
    if not github.installed:
        raise refusal(404, "Not Found")


@route("GET", "/app", "app")
def app(github, call):
    return Answer(200, {"id": APP_ID, "slug": SLUG})


@route("GET", "/app/installations", "app")
def installations(github, call):
    return paged(github, call, [{"id": INSTALLATION, "suspended_at": None}] * github.installed)


@route("GET", REPO + "/installation", "app")
def installation(github, call):
    require_installed(github)
    return Answer(200, {"id": INSTALLATION})


@route("POST", "/app/installations/{installation_id}/access_tokens", "app")
def access_token(github, call):
    require_installed(github)
    if int(call.names["installation_id"]) != INSTALLATION:
        raise refusal(404, "Not Found")
    token = f"ghs_{secrets.token_hex(20)}"
    github.tokens[token] = BOT
    expiry = datetime.now(UTC) + timedelta(seconds=github.token_seconds)
    return Answer(201, {"token": token, "expires_at": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"})


@route("GET", "/app/hook/deliveries", "app")
def deliveries(github, call):
    rows = [
        {"id": row, "guid": e.guid, "event": e.kind, "action": e.payload["action"], **outcome}
        for row, (e, status) in enumerate(github.attempts)
        for outcome in [{"status_code": status}]
    ]
    start, size = int(call.query.get("cursor", 0)), int(call.query["per_page"])
    following = f"{github.url}{call.path}?per_page={size}&cursor={start + size}"
    more = {"Link": f'<{following}>; rel="next"'} if start + size < len(rows) else {}
    return Answer(200, rows[::-1][start : start + size], more)


@route("POST", "/app/hook/deliveries/{delivery_id}/attempts", "app")
def redeliver(github, call):
    event, _ = github.attempts[int(call.names["delivery_id"])]
    threading.Thread(target=github.deliver, args=[event], daemon=True).start()
    return Answer(202, {})


@route("POST", "/app-manifests/{code}/conversions")
def conversion(github, call):
    if call.names["code"] not in github.manifest_codes:
        raise refusal(404, "Not Found")
    github.manifest_codes.remove(call.names["code"])
    granted = {"pem": github.private_key, "webhook_secret": github.webhook_secret}
    return Answer(201, {"id": APP_ID, "html_url": f"https://github.com/apps/{SLUG}", **granted})


@route("GET", "/installation/repositories", "token")
def repositories(github, call):
    return paged(github, call, [github.repository()], lambda page: {"repositories": page})


@route("GET", "/user", "token")
def me(github, call):
    if call.login.endswith("[bot]"):
        raise refusal(403, "Resource not accessible by integration")
    return Answer(200, user(call.login))


@route("GET", REPO)
def repository(github, call):
    return Answer(200, github.repository())


@route("GET", REPO + "/contents/{path}")
def contents(github, call):
    if (data := github.files.get(call.names["path"])) is None:
        raise refusal(404, "Not Found")
    content = base64.encodebytes(data if isinstance(data, bytes) else data.encode()).decode()
    return Answer(200, {"type": "file", "encoding": "base64", "content": content})


@route("GET", REPO + "/collaborators/{username}/permission", "token")
def permission(github, call):
    if call.names["username"] == "stranger":
        raise refusal(404, "Not Found")
    role = ROLES.get(call.names["username"], "read")
    return Answer(200, {"permission": "read" if role == "triage" else role, "role_name": role})


@route("GET", REPO + "/issues")
def issues(github, call):
    listed = [
        github.shown_issue(number)
        for number, issue in reversed(github.issues.items())
        if not (issue.deleted or issue.moved_to)
        and call.query.get("state", "open") in ("all", issue.data["state"])
        and issue.data["updated_at"] >= call.query.get("since", "")
    ]
    return paged(github, call, listed)


@route("GET", ISSUE)
def issue(github, call):
    return Answer(200, github.shown_issue(issue_in(github, call).data["number"]))


@route("GET", ISSUE + "/events")
def events(github, call):
    return paged(github, call, issue_in(github, call).events)


@route("GET", ISSUE + "/comments")
def comments(github, call):
    return paged(github, call, [github.shown_comment(c) for c in issue_in(github, call).comments])


@route("POST", ISSUE + "/comments", "token")
def post_comment(github, call):
    issue = issue_in(github, call)
    if issue.data["locked"]:
        raise refusal(403, "Unable to create comment because issue is locked.")
    github.comment(issue.data["number"], body_in(call), call.login)
    return Answer(201, github.shown_comment(issue.comments[-1]))


@route("PATCH", COMMENT, "token")
def edit_comment(github, call):
    comment = comment_in(github, call)
    github.edit_comment(comment["id"], body_in(call), call.login)
    return Answer(200, github.shown_comment(comment))


@route("DELETE", COMMENT, "token")
def delete_comment(github, call):
    github.delete_comment(comment_in(github, call)["id"], call.login)
    return Answer(204)


@route("GET", COMMENT + "/reactions")
def reactions(github, call):
    return paged(github, call, github.reactions.get(comment_in(github, call)["id"], []))


@route("POST", ISSUE + "/labels", "token")
def add_labels(github, call):
    issue = issue_in(github, call)
    for name in call.body["labels"]:
        github.label(issue.data["number"], name, call.login)
    return Answer(200, list(issue.data["labels"]))


@route("DELETE", ISSUE + "/labels/{name}", "token")
def remove_label(github, call):
    issue = issue_in(github, call)
    if call.names["name"] not in github.labels(issue.data["number"]):
        raise refusal(404, "Label does not exist")
    github.unlabel(issue.data["number"], call.names["name"], call.login)
    return Answer(200, list(issue.data["labels"]))
