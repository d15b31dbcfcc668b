"""One bounded GET from an allowed host. It carries no cookie, and no token past a redirect."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from http.client import HTTPException, HTTPResponse
from string import punctuation
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from triage.errors import InputError
from triage.intake.limits import BLOCK_BYTES, MB, REDIRECTS

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class Access:
    hosts: Collection[str]
    site: str = ""  # The forge's own address, which may be plain HTTP.
    token: str = field(default="", repr=False)
    needing_token: Collection[str] = ()  # The addresses that are this issue's own uploads.


class NotNow(InputError):
    """The same download may work later."""


def check_address(address: str, access: Access) -> None:
    """The host, with its port if it has one, must be listed exactly, and HTTP is for loopback."""
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise InputError("its address is malformed") from error
    if access.site and address.startswith(f"{access.site}/attachments/"):
        return
    if parts.netloc.lower() not in map(str.lower, access.hosts):
        raise InputError("it is not on an allowed host")
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in _LOOPBACK):
        raise InputError("its address is not HTTPS")


def download(address: str, access: Access, limit: int, deadline: float) -> bytes:
    token = access.token if address in access.needing_token else ""
    try:
        for _ in range(REDIRECTS + 1):
            check_address(address, access)
            with _get(address, token, deadline) as response:
                if response.status == 200:
                    return _body(response, limit, deadline)
                if response.status not in _REDIRECT_STATUSES or "Location" not in response.headers:
                    raise NotNow(f"the server answered {response.status}")
                address, token = urljoin(address, response.headers["Location"]), ""
    except TimeoutError as error:
        raise NotNow("it took too long") from error
    except (OSError, HTTPException, ValueError) as error:
        raise NotNow("the connection failed") from error
    raise InputError("it was redirected too often")


def _get(address: str, token: str, deadline: float) -> HTTPResponse:
    """An opener with only these handlers follows no redirect and knows no other scheme."""
    opener = OpenerDirector()
    opener.add_handler(HTTPHandler())
    opener.add_handler(HTTPSHandler())
    if urlsplit(address).hostname not in _LOOPBACK:
        opener.add_handler(ProxyHandler())
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = Request(quote(address, punctuation), headers=headers)
    response: HTTPResponse = opener.open(request, timeout=_time_left(deadline))
    return response


def _body(response: HTTPResponse, limit: int, deadline: float) -> bytes:
    body = bytearray()
    while len(body) + (response.length or 0) <= limit:
        _time_left(deadline)
        chunk = response.read1(BLOCK_BYTES)
        if not chunk and response.length:
            raise NotNow("the download did not finish")
        if not chunk:
            return bytes(body)
        body += chunk
    raise InputError(f"it is larger than {limit // MB} MB")


def _time_left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left
