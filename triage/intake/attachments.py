"""Downloads what posts link to. The only part of intake that uses the network."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from threading import Thread

from triage.errors import InputError
from triage.intake import limits
from triage.intake.download import Access, NotNow, check_address, download
from triage.intake.passages import post_items
from triage.intake.posts.links import Link
from triage.intake.source import Post, Source


@dataclass(frozen=True, slots=True)
class Fetched:
    sources: list[Source]  # Each post carries its uploads.
    read: frozenset[str] = frozenset()  # Addresses,
    missed: frozenset[str] = frozenset()  # and those that are worth another try.


def with_attachments(sources: Iterable[Source], access: Access) -> Fetched:
    """A failed download is only noted."""
    posts = [(source, _links(source)) for source in sources]
    # Files first: they are read exactly, and should not lose their turn to a row of photos.
    links = sorted((link for _, links in posts for link in links), key=lambda link: link.kind)
    by_address = {link.address: link for link in links}
    results = _download_all(by_address.values(), access)
    downloads = {
        at: got if isinstance(got, bytes) else f"{by_address[at].name} was not downloaded: {got}"
        for at, got in results.items()
    }
    return Fetched(
        [
            replace(source, content=replace(source.content, downloads=downloads))
            if isinstance(source.content, Post)
            else source
            for source, _ in posts
        ],
        frozenset(at for at, got in results.items() if isinstance(got, bytes)),
        frozenset(at for at, got in results.items() if isinstance(got, NotNow)),
    )


def _links(source: Source) -> list[Link]:
    if not isinstance(source.content, Post):
        return []
    items = post_items(source.name, source.content, source.part)
    return [item[2] for item in items if isinstance(item, tuple)][: limits.LINKS]


def _download_all(links: Iterable[Link], access: Access) -> dict[str, bytes | InputError]:
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    results: dict[str, bytes | InputError] = {}
    workers: list[Thread] = []

    def fetch(link: Link) -> None:
        limit = limits.IMAGE_BYTES if link.kind == "screenshot" else limits.DOWNLOAD_BYTES
        try:
            results[link.address] = download(link.address, access, limit, deadline)
        except InputError as error:
            results[link.address] = error

    for link in links:
        try:
            check_address(link.address, access)
            if len(workers) == limits.DOWNLOADS:
                raise InputError(f"the limit is {limits.DOWNLOADS} files")
        except InputError as error:
            results[link.address] = error
            continue
        results[link.address] = NotNow("it took too long")  # Unless its worker ends in time.
        # No socket timeout covers a name lookup or trickling headers, so the wait is cut here.
        workers.append(Thread(target=fetch, args=(link,), daemon=True))
        workers[-1].start()
    for worker in workers:
        worker.join(max(deadline - time.monotonic(), 0))
    return results.copy()
