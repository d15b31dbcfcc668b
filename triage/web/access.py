"""Who may see the dashboard: whoever holds the access token, wherever they connect from.

The peer's address is never trusted, because a tunnel or a proxy connects from loopback too.
"""

import contextlib
import hashlib
import hmac
import os
import secrets
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from sqlalchemy import Engine
from starlette.requests import Request
from starlette.responses import Response

from triage.errors import TriageError
from triage.store import sessions
from triage.store.location import data_folder

MIN_TOKEN = 16
SESSION_SECONDS = 30 * 86400


def access_token() -> str:
    """TRIAGE_DASHBOARD_TOKEN, or else one generated on first use into an owner-only file."""
    if token := os.environ.get("TRIAGE_DASHBOARD_TOKEN", "").strip():
        return _long_enough(token, "TRIAGE_DASHBOARD_TOKEN")
    path = data_folder() / "dashboard-token"
    try:
        if not path.exists():
            _generate(path)
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        advice = "set TRIAGE_DASHBOARD_TOKEN instead"
        raise TriageError(f"cannot keep a token in {path} ({error.strerror}): {advice}") from None
    return _long_enough(token, str(path))


def login_link(base_url: str, token: str) -> str:
    return f"{base_url.rstrip('/')}/login?{urlencode({'token': token})}"


class Gate:
    """Sessions are signed cookies, so several servers share them and a new token ends them all."""

    def __init__(self, engine: Engine, token: str) -> None:
        self._engine = engine
        self._token = _long_enough(token, "the access token").encode()
        # Browsers share cookies between ports: two dashboards on one host need two names.
        self._cookie = f"triage-{self._sign('cookie')[:4]}"

    def accepts(self, token: str) -> bool:
        return hmac.compare_digest(token.strip().encode("utf-8", "replace"), self._token)

    def has_bearer_token(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.accepts(token)

    def has_session(self, request: Request) -> bool:
        session, _, signature = request.cookies.get(self._cookie, "").rpartition(".")
        genuine = _same(signature, self._sign(f"session {session}"))
        is_young = genuine and time.time() < int(session.partition(".")[0])
        return is_young and not sessions.has_ended(self._engine, self.form_token(request)[:32])

    def form_token(self, request: Request) -> str:
        return self._sign(f"form {request.cookies.get(self._cookie, '')}")

    def sent_our_form(self, request: Request, form_token: str) -> bool:
        ours = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        return ours and _same(form_token, self.form_token(request))

    def start_session(self, request: Request, response: Response) -> None:
        session = f"{int(time.time()) + SESSION_SECONDS}.{secrets.token_hex(16)}"
        # A chain of proxies lists its schemes, the browser's first.
        forwarded = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower()
        response.set_cookie(
            self._cookie,
            f"{session}.{self._sign(f'session {session}')}",
            max_age=SESSION_SECONDS,
            httponly=True,
            samesite="lax",
            secure="https" in (request.scope["scheme"], forwarded),
        )

    def end_session(self, request: Request, response: Response) -> None:
        until = int(time.time()) + SESSION_SECONDS
        sessions.end_session(self._engine, self.form_token(request)[:32], until)
        response.delete_cookie(self._cookie)

    def _sign(self, text: str) -> str:
        return hmac.new(self._token, text.encode("utf-8", "replace"), hashlib.sha256).hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), expected.encode())


def _long_enough(token: str, where: str) -> str:
    if len(token) < MIN_TOKEN:
        raise TriageError(f"{where} must have at least {MIN_TOKEN} characters")
    return token


def _generate(path: Path) -> None:
    """The file appears whole or not at all, and the first of two processes wins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_urlsafe(32) + "\n")
        with contextlib.suppress(FileExistsError):
            os.link(draft, path)
    finally:
        Path(draft).unlink()
