"""Bytes in any usual encoding become blocks of whole lines."""

import codecs
import re
from collections.abc import Iterable, Iterator

from triage.errors import InputError
from triage.intake.limits import BLOCK_BYTES
from triage.intake.peeking import Stream

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 8192
NOT_IN_TEXT = bytes([*range(1, 7), *range(16, 27), *range(28, 32)])
_KEPT_WITH_THE_REST = 4096  # So that the end of a cut line, where an error is, stays whole.

_CODE_PAGES = ["gb18030", "cp949", "cp932", "cp950", "cp1251", "cp866", "cp1252", "cp1250", "cp850"]
_HAN = re.compile("[\u4e00-\u9fff]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_WESTERN_RUN = re.compile(rb"\xa0+|[\x85\x91-\x94\x96\x97\x99\xa0\xa9\xab\xae\xb0\xbb-\xff]{1,2}")


def text_blocks(stream: Stream) -> Iterator[str]:
    """Each block ends with a newline, except the last, and the pieces of an overlong line."""
    chunks: Iterator[bytes] = iter(stream.read, b"")
    sample = stream.head[:_SAMPLE_BYTES]
    if encoding := _wide_encoding(sample):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
        sample = sample.decode(encoding, "replace").encode()
    if _is_binary(sample):
        raise InputError(f"{stream.name} is a binary file, not a log, a cfg or a screenshot")
    return map(_decode, _whole_lines(chunks))


def split_text(text: str) -> Iterator[str]:
    """The same blocks, from text that is already in memory."""
    starts = range(0, len(text), BLOCK_BYTES)
    return map(_decode, _whole_lines(text[at : at + BLOCK_BYTES].encode() for at in starts))


def _wide_encoding(sample: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_binary(sample: bytes) -> bool:
    # Up to half may be NUL: PowerShell's >> appends UTF-16 to a file of any encoding.
    controls = len(sample) - len(sample.translate(None, NOT_IN_TEXT))
    mostly_nul = sample.count(0) > len(sample) * 0.55
    return controls > len(sample) / 50 or mostly_nul or sample.startswith(b"%PDF-")


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        if len(held) + len(chunk) > BLOCK_BYTES and (cut := _cut(held)):
            yield held[:cut]
            held = held[cut:]
        held += chunk
    if held:
        yield held


def _cut(data: bytes) -> int:
    """After the last line; in an overlong line, where the least is broken; else 0."""
    if (cut := data.rfind(b"\n") + 1) or len(data) < BLOCK_BYTES:
        return cut
    end = len(data) - _KEPT_WITH_THE_REST
    for gap in (b"\r", b"  ", b" "):
        if cut := data.rfind(gap, end // 2, end) + 1:
            return cut
    return end


def _decode(block: bytes) -> str:
    try:
        return block.decode()
    except UnicodeDecodeError:
        block = block.replace(codecs.BOM_UTF16_LE, b"")
    text = block.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) >= 3 * broken:  # UTF-8 with a few faults.
        return text
    return block.decode(_code_page(block), "replace")


def _code_page(block: bytes) -> str:
    sample = b"\n".join(line for line in block.split(b"\n") if not line.isascii())[:_SAMPLE_BYTES]
    # A detector may take a curly quote and the letter after it for one Chinese character.
    if all(map(_WESTERN_RUN.fullmatch, _HIGH_RUN.findall(sample))):
        return "cp1252"
    from charset_normalizer import from_bytes

    words = b" ".join(word for word in sample.split() if not word.isascii())
    # Chinese also decodes as Korean, but then with Han characters that Korean messages lack.
    not_korean = _HAN.search(words.decode("cp949", "ignore"))
    pages = [page for page in _CODE_PAGES if not (not_korean and page == "cp949")]
    best = from_bytes(words, cp_isolation=pages, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"
