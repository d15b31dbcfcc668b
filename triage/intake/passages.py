"""The way in: sources become passages. Content decides how a file is read, never its name."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from triage.errors import InputError, missing_extra
from triage.intake import limits
from triage.intake.console.cleaning import readable_blocks
from triage.intake.decoding import split_text, text_blocks
from triage.intake.notebook import cells_that_ran, is_notebook
from triage.intake.peeking import Stream
from triage.intake.posts.post_passages import Upload, read_body, title_passage
from triage.intake.source import Post, Source
from triage.intake.text import read_log, read_text
from triage.model.passage import Passage, Unread

if TYPE_CHECKING:
    from triage.intake.archives import Member

Items = Iterator[Passage | Unread]

_IMAGE = re.compile(  # PNG, JPEG, GIF, WebP, TIFF and BMP.
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL
)


def read_passages(sources: Iterable[Source]) -> Items:
    """Raises InputError for a source that cannot be read; what a post links to is only Unread."""
    reader = _Reader()
    for source in sources:
        reader.part, reader.trusted = source.part, source.trusted
        if isinstance(source.content, Post):
            yield from reader.post(source.name, source.content)
            continue
        try:
            with source.content() as file:
                yield from reader.file(Stream(source.name, file))
        except OSError as error:
            raise InputError(f"{source.name}: {error.strerror or error}") from error


def post_items(name: str, post: Post, part: int) -> Iterator[Passage | Upload]:
    if post.title and (title := " ".join("".join(readable_blocks([post.title])).split())):
        yield title_passage("title", 1, title, part)
    yield from read_body(name, 1, "".join(readable_blocks([post.body])), part)


@dataclass(slots=True)
class _Reader:
    """Holds what one report has used of its limits."""

    part: int = 0
    trusted: bool = False
    unpacked: int = 0
    images: int = 0

    def post(self, name: str, post: Post) -> Items:
        return self._with_uploads(name, post_items(name, post, self.part), post.downloads)

    def file(self, stream: Stream, depth: int = 0) -> Items:
        head = stream.head
        if _IMAGE.match(head):
            return self._image(stream)
        if head.startswith((b"\x1f\x8b", b"PK\x03\x04")) or head[257:263] in (
            b"ustar\0",
            b"ustar ",
        ):
            return self._archive(stream, depth)
        if is_notebook(head):
            return self._notebook(stream)
        items = read_text(stream.name, text_blocks(stream), self.part)
        return self._with_uploads(stream.name, items, {})

    def _with_uploads(
        self, name: str, items: Iterable[Passage | Upload], downloads: Mapping[str, bytes | str]
    ) -> Items:
        """A post's text, then its uploads, so that they never interrupt a log."""
        uploads: dict[str, Upload] = {}
        for item in items:
            if isinstance(item, Passage):
                yield item
            elif len(uploads) < limits.LINKS:
                uploads.setdefault(item[2].address, item)
        names = Counter[str]()
        for _, line, link in uploads.values():
            names[link.name] += 1
            upload = link.name if names[link.name] == 1 else f"{link.name} {names[link.name]}"
            data = downloads.get(link.address, f"{upload} was not downloaded")
            try:
                if isinstance(data, str):
                    raise InputError(data)
                yield from self.file(Stream(upload, io.BytesIO(data)))
            except InputError as error:
                yield Unread(name, line, link.kind, str(error))

    def _image(self, stream: Stream) -> Items:
        try:
            from triage.intake.screenshots.screen_lines import read_screenshot
        except ModuleNotFoundError as error:
            raise InputError(
                f"give the text of {stream.name} instead. To read a screenshot, triage needs"
                f" Tesseract and {missing_extra('ocr')}"
            ) from error
        self.images += 1
        if self.images > limits.IMAGES and not self.trusted:
            raise InputError(f"{stream.name} was not read: the limit is {limits.IMAGES} images")
        text = read_screenshot(stream.name, stream.read_whole(limits.IMAGE_BYTES, "an image"))
        if text:
            yield Passage(stream.name, 1, text, "image", self.part)
        elif text is None:
            yield Unread(stream.name, None, "screenshot", f"{stream.name} shows no console text")

    def _notebook(self, stream: Stream) -> Items:
        data = stream.read_whole(limits.NOTEBOOK_BYTES, "a notebook")
        cells = list(cells_that_ran(stream.name, data.decode(errors="replace")))
        if not cells:
            raise InputError(f"{stream.name} is a notebook saved without its output")
        for name, text in cells:
            yield from read_log(name, readable_blocks(split_text(text)), self.part)

    def _archive(self, stream: Stream, depth: int) -> Items:
        from triage.intake import archives

        if depth >= limits.ARCHIVE_DEPTH:
            raise InputError(f"{stream.name} has too many archives inside archives")
        if not self.trusted and archives.unpacks_past(
            stream, limits.UNPACKED_BYTES - self.unpacked
        ):
            raise _too_large(stream.name)
        try:
            if stream.head.startswith(b"\x1f\x8b"):
                unpacked = self._unpacked(stream.name, archives.gunzip(stream))
                yield from self.file(unpacked, depth + 1)
            else:
                is_zip = stream.head.startswith(b"PK\x03\x04")
                members = archives.zip_members(stream) if is_zip else archives.tar_members(stream)
                yield from self._members(stream.name, members, depth + 1)
        except archives.DAMAGE as error:
            raise InputError(f"{stream.name} is damaged or incomplete: {error}") from error

    def _members(self, archive: str, members: Iterable["Member"], depth: int) -> Items:
        refusals, read_any = [], False
        for count, (name, opener) in enumerate(members):
            if count == limits.ARCHIVE_FILES:
                refusals.append(f"only the first {count} files of {archive} were read")
                break
            try:
                with opener() as file:
                    yield from self.file(self._unpacked(name, file), depth)
                read_any = True
            except InputError as error:
                refusals.append(str(error))
        if not read_any:
            raise InputError(refusals[0] if refusals else f"{archive} contains no files")
        for reason in refusals:
            yield Unread(archive, None, "attachment", reason)

    def _unpacked(self, name: str, file: IO[bytes]) -> Stream:
        def count(size: int) -> None:
            self.unpacked += size
            if self.unpacked > limits.UNPACKED_BYTES and not self.trusted:
                raise _too_large(name)

        return Stream(name, file, count)


def _too_large(name: str) -> InputError:
    return InputError(f"{name} unpacks past the limit of {limits.UNPACKED_BYTES // limits.MB} MB")
