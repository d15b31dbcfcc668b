"""The files inside gzip, zip and tar archives. Nothing is written to disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from lzma import LZMAError
from typing import IO, cast

from triage.errors import InputError
from triage.intake.limits import UNPACKED_BYTES
from triage.intake.peeking import Stream

# What the standard library raises on a damaged archive, at any point while it is read.
DAMAGE = (
    EOFError,
    LZMAError,
    OSError,
    OverflowError,
    RecursionError,
    ValueError,
    zlib.error,
    tarfile.TarError,
    zipfile.BadZipFile,
)

Member = tuple[str, Callable[[], IO[bytes]]]


def gunzip(stream: Stream) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(fileobj=cast(IO[bytes], stream), mode="rb"))


def zip_members(stream: Stream) -> Iterator[Member]:
    file = stream.rewound() or io.BytesIO(stream.read_whole(UNPACKED_BYTES, "a zip file"))
    try:
        archive = zipfile.ZipFile(file)
    except NotImplementedError as error:
        raise zipfile.BadZipFile(error) from error
    with archive:
        for member in archive.infolist():
            if not member.filename.endswith("/") and not _is_clutter(member.filename):
                name = f"{stream.name}/{member.filename}"
                yield name, partial(_open_member, archive, member, name)


def tar_members(stream: Stream) -> Iterator[Member]:
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
        for member in archive:
            if member.isfile() and not member.issparse() and not _is_clutter(member.name):
                opener = partial(archive.extractfile, member)
                yield f"{stream.name}/{member.name}", cast(Callable[[], IO[bytes]], opener)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    # zipfile unpacks other methods with no bound on one read's output.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name} is packed with a method other than deflate")
    try:
        return archive.open(member)
    except NotImplementedError as error:
        raise InputError(f"{name} uses a zip feature that cannot be read") from error
    except RuntimeError as error:
        raise InputError(f"{name} needs a password") from error


def _is_clutter(path: str) -> bool:
    """What macOS and git leave beside the files that were meant."""
    folders = path.split("/")
    return any(name in ("__MACOSX", ".DS_Store", ".git") or name[:2] == "._" for name in folders)


def unpacks_past(stream: Stream, limit: int) -> bool:
    """Unpacking is far quicker than parsing, so a large archive is refused before any is read."""
    if (file := stream.peek_whole()) is None:
        return False
    with suppress(*DAMAGE, NotImplementedError):  # Reading it will say what is wrong.
        if stream.head.startswith(b"PK"):
            return sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > limit
        if stream.head.startswith(b"\x1f\x8b"):
            return gzip.GzipFile(fileobj=file).seek(limit + 1) > limit
    return False
