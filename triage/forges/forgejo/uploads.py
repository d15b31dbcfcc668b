"""Forgejo links uploads by relative addresses, or not at all. This makes each a plain link."""

import re

from triage.forges.posts import Asset, Post

_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"


def address_of(site: str, asset: Asset) -> str:
    return f"{site}/attachments/{asset.uuid}"


def with_links(site: str, post: Post) -> str:
    before = rf"(?<=[(\"'])(?:{re.escape(site)})?(?:/[\w.-]{{1,100}}){{0,4}}/?|{re.escape(site)}/"
    body = re.sub(
        rf"(?:{before})attachments/({_UUID})",
        lambda found: f"{site}/attachments/{found[1]}",
        post.body or "",
    )
    unlinked = [asset for asset in post.assets if address_of(site, asset) not in body]
    if unlinked and body.count("```") % 2:
        body += "\n```"
    links = (f"[{re.sub(r'[][]', '', a.name)}]({address_of(site, a)})" for a in unlinked)
    return "\n\n".join([body, *links])
