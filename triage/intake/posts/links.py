"""The screenshots and attachments that a post links to."""

import html
import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

Kind = Literal["screenshot", "attachment"]
_ADDRESS = r"https?://[^\s<>\"'()\[\]]{1,2000}+"
_LINK = re.compile(
    rf"""\[?!\[(?P<alt>[^\[\]\n]{{0,300}})\]\((?P<image>{_ADDRESS})[^()\n]{{0,200}}\)
            (?:\]\({_ADDRESS}\))?
       | <img\s[^<>\n]{{0,400}}?src=["']?(?P<tag>{_ADDRESS})[^<>\n]{{0,400}}>
       | \[(?P<label>[^\[\]\n]{{0,300}})\]\((?P<target>{_ADDRESS})\)
       | (?P<bare>{_ADDRESS})(?<![.,;])""",
    re.VERBOSE,
)
_UPLOADED_FILE = re.compile(r"/files/\d+/[^/]+$")
_UPLOADED_IMAGE = re.compile(r"/assets/(?:\d+/)?[\da-f-]{36}|//(?:private-)?user-images\.")
_ON_FORGEJO = re.compile(r"(?<!-)/attachments/[\da-f-]{36}$")  # The name is only in the label.
_FILE_NAME = re.compile(r"\.(?:txt|log|zip|gz|tgz)$", re.IGNORECASE)
_IMAGE_NAME = re.compile(r"\.(?:png|jpe?g|webp|bmp|tiff?)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Link:
    address: str
    name: str
    kind: Kind


def take_links(line: str) -> tuple[str, list[Link]]:
    """`line` without its links to uploads, and those links. Other links become plain text."""
    links: list[Link] = []

    def take(found: re.Match[str]) -> str:
        if link := _upload(found):
            links.append(link)
            return ""
        label, target = found["label"], found["target"]
        return found["bare"] or (target if label == target else f"{label} ({target})")

    return _LINK.sub(take, line) if "://" in line else line, links


def _upload(found: re.Match[str]) -> Link | None:
    address = html.unescape(found["image"] or found["tag"] or found["target"] or found["bare"])
    path = address.partition("?")[0]
    name = unquote(path.rpartition("/")[2])[-100:]
    name = "".join(filter(str.isprintable, name))
    label = found["label"] or found["alt"] or ""
    if found["image"] or found["tag"] or _UPLOADED_IMAGE.search(path):
        return Link(address, label if _IMAGE_NAME.search(label) else "screenshot", "screenshot")
    if _ON_FORGEJO.search(path):
        name = "".join(filter(str.isprintable, label[-100:])) if "://" not in label else ""
        kind: Kind = "screenshot" if _IMAGE_NAME.search(name) else "attachment"
        return Link(address, name or kind, kind)
    named_as_file = _FILE_NAME.search(label) and _FILE_NAME.search(name) and "/blob/" not in path
    if _UPLOADED_FILE.search(path) or (named_as_file and "://" not in label):
        return Link(address, name, "attachment")
    return None
