"""Checks that the bot's account can work in a repository, and adds the webhook."""

from msgspec import Struct

from triage.errors import TriageError
from triage.forges.failures import ForgeError
from triage.forges.forgejo.client import Client

SCOPES = "write:issue, read:repository and read:user"


class _Rights(Struct):
    push: bool = False


class Checked(Struct):
    id: int
    full_name: str
    has_issues: bool = True
    permissions: _Rights | None = None


class _Hook(Struct):
    id: int
    config: dict[str, str] = {}


def check_access(client: Client, name: str) -> Checked:
    try:
        login, found = client.login, client.find(f"/repos/{name}", Checked)
        if found is None:
            raise TriageError(f"{name} does not exist on {client.host}, or {login} cannot see it")
        if not found.has_issues:
            raise TriageError(f"{name} has its issues disabled")
        if not (found.permissions and found.permissions.push):
            raise TriageError(f"add {login} to {name} as a collaborator with write access")
        _try_writing(client, name)
    except ForgeError as error:
        if error.status == 401:
            raise TriageError(f"{client.host} does not accept FORGEJO_TOKEN") from None
        if error.status == 403:
            raise TriageError(f"FORGEJO_TOKEN needs the scopes {SCOPES} ({error})") from None
        raise
    return found


def _try_writing(client: Client, name: str) -> None:
    """Scopes are checked first, so a comment that cannot exist tests them and changes nothing."""
    try:
        client.write("DELETE", f"/repos/{name}/issues/comments/0", object)
    except ForgeError as error:
        if error.status != 404:
            raise


def add_hook(admin: Client, name: str, url: str, secret: str) -> None:
    """It replaces one for the same address, since a hook's secret cannot be changed."""
    path = f"/repos/{name}/hooks"
    earlier = [hook for hook in admin.pages(path, _Hook) if hook.config.get("url") == url]
    config = {"url": url, "content_type": "json", "secret": secret}
    hook = {"type": "gitea", "active": True, "events": ["issues", "issue_comment"]}
    admin.write("POST", path, object, hook | {"config": config})
    for each in earlier:
        admin.write("DELETE", f"{path}/{each.id}", object)
