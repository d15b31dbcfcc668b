"""Registers the App by GitHub's manifest flow, through a page served once on loopback."""

import hmac
import html
import json
import re
import secrets
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from threading import Thread
from urllib.parse import parse_qs, quote, urlsplit

from msgspec import Struct

from triage.errors import TriageError
from triage.forges.github.api import Api
from triage.forges.github.credentials import StoredApp, store_app

SETTINGS_FILE = ".github/triage.yml"
_FLOW_SECONDS = 3600  # GitHub's own limit.
_FORM = """<form action="{action}" method="post">
<input type="hidden" name="manifest" value="{manifest}">
<p>GitHub will show the App's name and ask you to confirm.</p>
<button autofocus>Register the App on GitHub</button>
</form>"""


class _Registered(Struct):
    id: int
    pem: str
    html_url: str | None = None
    webhook_secret: str | None = None


def manifest_for(
    name: str, url: str, public: bool, private_repositories: bool
) -> dict[str, object]:
    """`url` is where the server will be reached."""
    # A private repository's settings need a permission. A manifest cannot say for which file.
    reading = {"contents": "read"} if private_repositories else {"single_file": "read"}
    home = url.rstrip("/").removesuffix("/webhook")
    return {
        "name": name,
        "url": home,
        "description": "Diagnoses darknet failures from the logs in new issues. Reads one file: "
        + SETTINGS_FILE,
        "hook_attributes": {"url": f"{home}/webhook", "active": True},
        "public": public,
        "default_permissions": {"issues": "write", "metadata": "read", **reading},
        "default_events": ["issues", "issue_comment"],
    }


def web_url(api_url: str) -> str:
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    return api_url.replace("://api.", "://", 1)


def register(
    api_url: str,
    manifest: dict[str, object],
    organization: str | None,
    port: int,
    show: Callable[[str], None],
) -> tuple[str, bool]:
    """Store the new App's secrets. Returns its install page, and whether it got a webhook secret.

    `show` is given the address of the page to open.
    """
    state = secrets.token_urlsafe(24)
    owner = f"/organizations/{quote(organization, safe='')}" if organization else ""
    action = f"{web_url(api_url)}{owner}/settings/apps/new?state={state}"
    results: Queue[tuple[str, bool] | TriageError] = Queue()

    class Page(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            query = {key: given[0] for key, given in parse_qs(urlsplit(self.path).query).items()}
            if not hmac.compare_digest(query.get("state", "").encode(), state.encode()):
                self._send(403, "<p>Open the address that <code>triage app create</code> printed.")
            elif "code" not in query:
                filled = json.dumps({**manifest, "redirect_url": f"{here}/created"})
                form = _FORM.format(action=html.escape(action), manifest=html.escape(filled))
                self._send(200, form)
            else:
                self._finish(query["code"])

        def _finish(self, code: str) -> None:
            result: tuple[str, bool] | TriageError
            try:
                result = _convert(api_url, code)
                link = f'<a href="{html.escape(result[0])}">Install it on a repository</a>'
                status, page = 200, f"<p>The App is registered. {link}, then run the server."
            except TriageError as error:
                result, status, page = error, 502, f"<p>{html.escape(str(error))}"
            try:
                self._send(status, page)
            finally:
                results.put(result)

        def _send(self, status: int, body: str) -> None:
            page = f'<!doctype html><meta charset="utf-8"><title>darknet-triage</title>{body}'
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page.encode())))
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, format: str, *args: object) -> None:
            """The address holds the one-time code."""

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), Page)
    except (OSError, OverflowError) as error:
        raise TriageError(f"cannot listen on port {port}: {error}") from None
    with server:
        here = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            show(f"{here}/?state={state}")
            result = results.get(timeout=_FLOW_SECONDS)
        except Empty:
            raise TriageError("the registration was not finished within an hour") from None
        finally:
            server.shutdown()
    if isinstance(result, TriageError):
        raise result
    return result


def _convert(api_url: str, code: str) -> tuple[str, bool]:
    if not re.fullmatch(r"[\w-]+", code, re.ASCII):
        raise TriageError("GitHub sent back no usable code")
    app = Api(api_url).write("POST", f"/app-manifests/{code}/conversions", _Registered)
    settings = f"{web_url(api_url)}/settings/apps"
    try:
        store_app(StoredApp(app.id, app.pem, app.webhook_secret, api_url))
    except OSError as error:
        raise TriageError(
            f"App {app.id} is registered, but its secrets could not be stored ({error.strerror}):"
            f" make new ones in the settings of {app.html_url or settings}"
        ) from None
    return f"{app.html_url}/installations/new" if app.html_url else settings, bool(
        app.webhook_secret
    )
