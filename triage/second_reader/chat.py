"""One bounded request to an OpenAI-compatible chat API."""

import json
import os
import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from http.client import HTTPException
from threading import Thread
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from triage.environment import address_setting, number_setting, token_setting
from triage.errors import TriageError

MAX_REPLY_BYTES = 200_000
_PAUSE_SECONDS = 60


class NoReply(TriageError):
    """Its message is our own: a server's could repeat the key."""

    def __init__(self, reason: str, pause: float = _PAUSE_SECONDS) -> None:
        super().__init__(reason)
        self.pause = pause


@dataclass(frozen=True, slots=True)
class Chat:
    url: str
    model: str
    key: str = field(repr=False)
    seconds: int
    daily_limit: int

    def ask(self, instructions: str, post: str) -> str:
        """The model's message; empty if the server's answer holds none."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": post}]
        # No temperature or length: some servers refuse each way of stating them.
        body = {"model": self.model, "messages": messages, "stream": False}
        body["response_format"] = {"type": "json_object"}
        headers = {"Content-Type": "application/json", "User-Agent": "darknet-triage"}
        headers |= {"Authorization": f"Bearer {self.key}"} if self.key else {}
        request = Request(f"{self.url}/chat/completions", json.dumps(body).encode(), headers)
        reply: Future[bytes] = Future()
        # No socket timeout covers a name lookup or a trickle, so the wait is cut here.
        Thread(target=self._send, args=(request, reply), daemon=True).start()
        try:
            return _message_in(reply.result(self.seconds))
        except TimeoutError:
            raise NoReply(f"it took over {self.seconds} s") from None

    def _send(self, request: Request, reply: Future[bytes]) -> None:
        opener = OpenerDirector()  # With only these handlers, it follows no redirect.
        is_local = re.match(r"(localhost|127\.[\d.]+|\[::1\])(:|$)", request.host)
        for handler in (HTTPHandler(), HTTPSHandler(), ProxyHandler({} if is_local else None)):
            opener.add_handler(handler)
        try:
            with opener.open(request, timeout=self.seconds + 1) as response:
                if response.status == 200:
                    reply.set_result(response.read(MAX_REPLY_BYTES))
                    return
                asked = response.headers.get("Retry-After", "")
                pause = int(asked) if re.fullmatch("[0-9]{1,4}", asked) else 0
                reply.set_exception(NoReply(f"the server answered {response.status}", pause))
        except (OSError, HTTPException, ValueError):
            reply.set_exception(NoReply("the connection failed", 0))


def configured_chat() -> Chat | None:
    url, model = address_setting("TRIAGE_MODEL_URL"), os.environ.get("TRIAGE_MODEL", "").strip()
    if not url:
        return None
    if not model:
        raise TriageError("TRIAGE_MODEL_URL is set, so TRIAGE_MODEL must name the model")
    return Chat(
        url.removesuffix("/chat/completions"),
        model,
        token_setting("TRIAGE_MODEL_KEY"),
        seconds=number_setting("TRIAGE_MODEL_SECONDS", 20) or 1,
        daily_limit=number_setting("TRIAGE_MODEL_DAILY_LIMIT", 500),
    )


def _message_in(data: bytes) -> str:
    try:
        content = json.loads(data)["choices"][0]["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return content if isinstance(content, str) else ""
