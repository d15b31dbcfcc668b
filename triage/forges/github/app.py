"""Acting as the GitHub App, as one of its installations, or with a plain token."""

import threading
from datetime import UTC, datetime, timedelta
from functools import cached_property

from github.Auth import AppAuth
from msgspec import Struct

from triage.errors import TriageError
from triage.forges.events import Installation
from triage.forges.failures import ForgeError, NotInstalled
from triage.forges.github import credentials
from triage.forges.github.api import Api
from triage.forges.posts import UNDATED, User, zoned

_TOKEN_LIFE = timedelta(hours=1)
_RENEW_EARLY = timedelta(minutes=5)


class _Slug(Struct):
    slug: str = ""


class _Grant(Struct):
    token: str
    expires_at: datetime = UNDATED


class App(Api):
    """Requests signed with the App's own key."""

    def __init__(self, app: credentials.AppCredentials) -> None:
        super().__init__(app.api_url)
        self.id = app.id
        self._installations: dict[int, Api] = {}
        try:
            self._auth = AppAuth(app.id, app.private_key)
            self.token()
        except Exception:  # PyGithub, PyJWT and cryptography each have their own complaints.
            raise TriageError("the App's private key is not an RSA key in PEM form") from None

    def token(self) -> str:
        return self._auth.create_jwt()

    @cached_property
    def login(self) -> str | None:
        """None if GitHub will not say."""
        found = self.find("/app", _Slug)
        return f"{found.slug}[bot]" if found and found.slug else None

    def installation_on(self, repository: str) -> int:
        try:
            return self.get(f"/repos/{repository}/installation", Installation).id
        except ForgeError as error:
            if error.status == 404:
                raise NotInstalled(f"the App is not installed on {repository}") from None
            raise

    def installation(self, number: int) -> Api:
        return self._installations.setdefault(number, _Installation(self, number))


class _Installation(Api):
    def __init__(self, app: App, number: int) -> None:
        super().__init__(app.base_url)
        self._app, self._number = app, number
        self._grant: _Grant | None = None
        self._renewing = threading.Lock()

    def token(self) -> str:
        with self._renewing:
            grant = self._grant
            if grant is None or grant.expires_at - _RENEW_EARLY < datetime.now(UTC):
                grant = self._grant = self._new_grant()
            return grant.token

    def drop_token(self) -> bool:
        self._grant = None
        return True

    def _new_grant(self) -> _Grant:
        try:
            path = f"/app/installations/{self._number}/access_tokens"
            grant = self._app.write("POST", path, _Grant)
        except ForgeError as error:
            if error.status == 404:
                raise NotInstalled(f"the App's installation {self._number} is gone") from None
            # With no status, it cannot be taken for an answer about the thing that was asked for.
            raise ForgeError(str(error)) from None
        now, end = datetime.now(UTC), zoned(grant.expires_at)
        # A new token cannot have expired: the clocks disagree.
        return _Grant(grant.token, end if end > now else now + _TOKEN_LIFE)


def connect(repository: str, must_write: bool = False) -> tuple[Api, str | None]:
    """The best access that the environment gives, and the login it writes as, where known."""
    if token := credentials.token():
        api = Api(credentials.api_url(), token)
        user = api.find("/user", User)  # A workflow's token may not ask who it is.
        return api, user.login if user and user != User() else None
    if stored := credentials.app_credentials():
        app = App(stored)
        try:
            return app.installation(app.installation_on(repository)), app.login
        except NotInstalled:
            if must_write:
                raise
            return Api(app.base_url), None
    if must_write:
        raise TriageError(
            "posting needs GITHUB_TOKEN, or TRIAGE_APP_ID and TRIAGE_PRIVATE_KEY_FILE;"
            " --dry-run needs neither"
        )
    return Api(credentials.api_url()), None
