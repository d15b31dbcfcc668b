"""Reads environment variables. A complaint never repeats the value, which may be a secret."""

import os
import re
from urllib.parse import urlsplit

from triage.errors import TriageError


def address_setting(name: str, default: str = "") -> str:
    """Without a final slash; empty if it is not set."""
    url = (os.environ.get(name, "").strip() or default).rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if url and (not usable or re.search(r"[^!-~]|[@?#]", url)):
        raise TriageError(f"{name} must be an address that starts with https:// or http://")
    return url


def token_setting(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not re.fullmatch("[!-~]*", value):
        raise TriageError(f"{name} contains characters that a token cannot have")
    return value


def number_setting(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not re.fullmatch("[0-9]{1,9}", value):
        raise TriageError(f"{name} must be a whole number")
    return int(value)
