"""Text that is saved in a way that darknet cannot read."""

import os
from collections.abc import Iterable, Iterator

from triage.doctor.mending.set_up import LISTS, SetUp
from triage.doctor.project.text_files import decode
from triage.edits.edit import Edit
from triage.edits.text_lines import as_bytes

_MARK = "\ufeff".encode()
_FORK_UNKNOWN = "Only pjreddie's darknet needs this, and no darknet was found (see --darknet)."


def of_given_files(set_up: SetUp) -> Iterator[Edit]:
    yield from _mend(set_up, [set_up.given("data"), set_up.given("cfg")], _FORK_UNKNOWN)


def of_named_files(set_up: SetUp) -> Iterator[Edit]:
    yield from _mend(set_up, map(set_up.named, ("names", "labels")), _FORK_UNKNOWN)
    yield from _mend(set_up, map(set_up.named, LISTS if set_up.trains else ()), "")


def as_plain_text(content: bytes) -> bytes:
    if content.startswith(_MARK):
        return content.removeprefix(_MARK)
    text, fault = decode(content)
    return as_bytes(text) if fault else content


def _mend(set_up: SetUp, paths: Iterable[str | None], doubt: str) -> Iterator[Edit]:
    read = set_up.draft.read
    for path in filter(None, paths):
        content = read(path) or b""
        if (plain := as_plain_text(content)) != content:
            yield Edit(
                f"Save {path} as plain text, without UTF-16 or a byte-order mark.", {path: plain}
            )
        content = read(path) or b""
        if b"\r" not in content or b"\0" in content:
            continue
        unix = {path: content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")}
        what = f"Give {path} Unix line endings."
        if b"\n" not in content or set_up.fork == "pjreddie":
            yield Edit(what, unix)
        elif set_up.fork is None and os.name != "nt":
            yield Edit(what, unix, doubt=doubt)
