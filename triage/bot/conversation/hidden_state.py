"""What the bot remembers inside its own comment, on a hidden last line."""

import re
from typing import Literal

import msgspec

from triage.forges.posts import Comment
from triage.rendering.markdown import MARKER

REPORTERS_SLOTS = ("", "+1", "+2")  # The first answer and its follow-ups. No login has a plus.
_LAST_LINE = re.compile(r"\n<!-- darknet-triage-state (\{[^\n<>]*\}) -->\s*\Z")
_MAX_CHARACTERS = 60_000  # GitHub takes 65,536.


class State(msgspec.Struct, frozen=True, omit_defaults=True):
    guest: str = ""  # Whom the comment answers; for the reporter, one of REPORTERS_SLOTS.
    basis: str = ""  # A digest of the posts, commands and settings that it was written from.
    cause: str = ""  # The cause that it states.
    withdrawn: dict[int, str] = {}  # By the id of the `/triage wrong` that rejected it.
    labels: tuple[str, ...] = ()  # Those that we put on the issue,
    declined: tuple[str, ...] = ()  # and those that someone then took off.
    seal: str = ""  # Proves it ours when its author is a person and our token cannot tell who.
    posts: str = ""  # A digest of the reporter's posts alone. The first release wrote none.
    seen: int = 0  # The newest comment's id at the time of writing.
    files: tuple[str, ...] = ()  # Digests of the uploads that were read.
    advice: str = ""  # The rule or answer that leads,
    by_model: bool = False
    advised: int = 0  # and the newest comment's id when it first did.
    kind: Literal["", "diagnosis", "answer"] = ""
    told: tuple[str, ...] = ()  # The failures that the reporter has heard of from us.
    # For a follow-up: `told` and `seen` just before it, and the first comment that it is about.
    old: tuple[str, ...] = ()
    opened: int = 0
    since: int = 0
    trimmed: bool = False  # A follow-up has taken its place.


def with_state(text: str, state: State) -> str:
    if len(text) > _MAX_CHARACTERS:
        text = f"{MARKER}\nThe answer is too long for a comment: `triage reply --dry-run` shows it."
    hidden = msgspec.json.encode(state).decode().replace("<", r"\u003c").replace(">", r"\u003e")
    return f"{text.rstrip()}\n\n<!-- darknet-triage-state {hidden} -->"


def state_in(body: str | None) -> State | None:
    found = _LAST_LINE.search(body or "")
    try:
        return msgspec.json.decode(found[1], type=State) if found else None
    except (msgspec.DecodeError, RecursionError):
        return None


def state_of(comment: Comment | None) -> State:
    return state_in(comment.body if comment else None) or State()


def advice_shown(state: State, comment: Comment | None) -> int:
    """The last id before the reporter could see the advice. They may write while we draft it."""
    return max(state.advised, comment.id if comment else 0)


def text_of(comment: Comment) -> str:
    return _LAST_LINE.sub("", comment.body or "").replace("\r\n", "\n").rstrip() + "\n"


def is_ours(comment: Comment, login: str | None) -> bool:
    """Anyone can paste the marker, so the author must be us too."""
    body = comment.body or ""
    marked = body.startswith(MARKER) and bool(login or state_in(body))
    return marked and comment.author.could_be(login)
