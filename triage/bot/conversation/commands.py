"""Slash commands. They are read anew from the thread each time, so deleting one takes it back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from triage.bot.conversation.mail import before_repeated_mail
from triage.bot.conversation.thread import Thread
from triage.forges.posts import Comment

Verb = Literal["look", "cause", "answer", "wrong", "mute"]
_COMMAND = re.compile(
    r" {0,3}/triage(?:\s+(?:(wrong|mute)\b|(cause|answer)\s+`?([\w-]{1,80}))|\s|$)",
    re.ASCII | re.IGNORECASE,
)
_FENCE = re.compile(r" {0,3}((?:(?:[-*+]|\d+[.)]) +)?)(`{3,}+(?=[^`]*$)|~{3,})")  # Also in a list.
_HTML = re.compile(r" {0,3}<(?:!--|(pre|code|blockquote)\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Command:
    verb: Verb
    cause: str | None  # For `answer`, the topic.
    comment: Comment
    by_maintainer: bool

    @property
    def login(self) -> str:
        return self.comment.author.login


def parse_command(body: str) -> tuple[Verb, str | None] | None:
    """The first line that starts with `/triage`, outside quotes, code and hidden text."""
    closing = None
    for line in re.split(r"\r\n?|\n", body):  # `splitlines` would find lines inside a quoted one.
        if closing:
            closing = None if re.search(closing, line) else closing
        elif fence := _FENCE.match(line):
            closing = rf"^ {{0,{len(fence[1]) + 3}}}{fence[2]}+\s*$"
        elif tag := _HTML.match(line):
            closing = rf"(?i)</{tag[1]}>" if tag[1] else "-->"
            closing = None if re.search(closing, line) else closing
        elif found := _COMMAND.match(line):
            if found[1]:
                return "wrong" if found[1].lower() == "wrong" else "mute", None
            if found[2]:
                return "cause" if found[2].lower() == "cause" else "answer", found[3].lower()
            return "look", None
    return None


def read_commands(thread: Thread, may_triage: Callable[[str], bool]) -> list[Command]:
    """Oldest first. Anyone may ask for a look; only a maintainer's other commands count."""
    is_maintainer = cache(may_triage)
    commands = []
    for comment in thread.by_people:
        if comment.author.login != "ghost" and (
            parsed := parse_command(before_repeated_mail(comment.body or ""))
        ):
            command = Command(*parsed, comment, is_maintainer(comment.author.login))
            if command.by_maintainer or command.verb == "look":
                commands.append(command)
    return commands


def is_muted(commands: list[Command]) -> bool:
    """A maintainer's later `/triage`, `/triage cause` or `/triage answer` lifts a mute."""
    last = [c.verb for c in commands if c.by_maintainer and c.verb != "wrong"][-1:]
    return last == ["mute"]
