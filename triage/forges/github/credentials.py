"""Where GitHub is and who we are: from the environment, else from what `app create` stored."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from triage.environment import address_setting, token_setting
from triage.errors import TriageError
from triage.store.location import data_folder

PUBLIC_API = "https://api.github.com"


class StoredApp(msgspec.Struct, frozen=True):
    id: int
    pem: str
    webhook_secret: str | None
    api_url: str = PUBLIC_API


@dataclass(frozen=True, slots=True)
class AppCredentials:
    api_url: str
    id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)


def api_url(default: str = PUBLIC_API) -> str:
    return address_setting("GITHUB_API_URL", default)


def token() -> str | None:
    return token_setting("GITHUB_TOKEN") or None


def app_file() -> Path:
    return data_folder() / "github-app.json"


def app_credentials() -> AppCredentials | None:
    app_id = os.environ.get("TRIAGE_APP_ID", "").strip()
    key_file = os.environ.get("TRIAGE_PRIVATE_KEY_FILE", "")
    secret = os.environ.get("TRIAGE_WEBHOOK_SECRET", "")
    if app_id and key_file:
        return AppCredentials(api_url(), app_id, _read(Path(key_file).expanduser()), secret)
    if app_id or key_file:
        raise TriageError("set both TRIAGE_APP_ID and TRIAGE_PRIVATE_KEY_FILE, or neither")
    if not app_file().exists():
        return None
    try:
        app = msgspec.json.decode(_read(app_file()), type=StoredApp)
    except msgspec.DecodeError as error:
        raise TriageError(f"{app_file()} is damaged: {error}") from None
    secret = secret or app.webhook_secret or ""
    return AppCredentials(api_url(app.api_url), str(app.id), app.pem, secret)


def store_app(app: StoredApp) -> None:
    """The file is the owner's alone from the moment it exists, and never replaces another."""
    descriptor = os.open(app_file(), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(app)))


def _read(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise TriageError(f"cannot read {path}: {error.strerror}") from None
    return data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig", "replace")
