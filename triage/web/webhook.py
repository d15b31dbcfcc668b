"""`POST /webhook`: verify the raw bytes, store the delivery, answer. The work comes later."""

import asyncio
import hashlib
import hmac
import logging
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from triage.bot.service.inbox import Inbox
from triage.bot.service.logs import explain, log
from triage.bot.service.sites import Site
from triage.errors import InputError
from triage.store.location import DatabaseError

MAX_BYTES = 25_000_000  # GitHub sends nothing larger.
_NAME = re.compile(r"[\w.:-]{1,100}", re.ASCII)


def is_signed(secret: str, body: bytes, signature: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode())


def webhook_route(sites: Sequence[Site], inbox: Inbox) -> Route:
    storing = ThreadPoolExecutor(inbox.at_once)

    async def receive(request: Request) -> Response:
        headers = request.headers
        try:
            body = await _body(request)
        except ClientDisconnect:
            return _refuse(400, "the body was cut short")
        if body is None:
            return _refuse(413, f"the body is larger than {MAX_BYTES:,} bytes")
        # Forgejo and Gitea send GitHub's headers too.
        is_forgejo = "x-gitea-event" in headers or "x-forgejo-event" in headers
        site = next((site for site in sites if bool(site.host) == is_forgejo), None)
        if site is None and is_forgejo:
            return _refuse(400, "this server has no FORGEJO_URL")
        site = site or sites[0]
        if not is_signed(site.secret, body, headers.get("x-hub-signature-256", "")):
            return _refuse(401, "the signature is missing or wrong")
        delivery, event = headers.get("x-github-delivery", ""), headers.get("x-github-event", "")
        if not (_NAME.fullmatch(delivery) and _NAME.fullmatch(event)):
            return _refuse(400, "X-GitHub-Delivery or X-GitHub-Event is missing")
        if body.startswith(b"payload="):
            form = parse_qs(body.decode("latin-1"), encoding="latin-1")
            body = form.get("payload", [""])[0].encode("latin-1")
        try:
            receipt = await asyncio.wrap_future(
                storing.submit(inbox.take, site, delivery, event, body)
            )
        except InputError as error:
            return _refuse(400, str(error))
        except DatabaseError as error:
            log("delivery not stored", logging.ERROR, delivery=delivery, error=explain(error))
            return JSONResponse({"error": "the delivery could not be stored"}, 503)
        log("delivery", delivery=delivery, kind=event, receipt=receipt)
        return JSONResponse({"status": receipt}, 202 if receipt == "queued" else 200)

    return Route("/webhook", receive, methods=["POST"])


async def _body(request: Request) -> bytes | None:
    """None as soon as it is known to be too large."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            return None
    return bytes(body)


def _refuse(status: int, reason: str) -> Response:
    log("delivery refused", logging.WARNING, status=status, reason=reason)
    return JSONResponse({"error": reason}, status)
