"""The order in which a log is cleaned. Each step first checks, cheaply, that it is needed."""

from collections.abc import Iterable, Iterator

from triage.intake.console.control_codes import plain_text
from triage.intake.console.escaped import unescaped
from triage.intake.console.powershell import without_error_records
from triage.intake.console.prefixes import unprefixed, unquoted
from triage.intake.console.typography import plain_characters
from triage.intake.console.wrapping import unwrapped_blocks


def readable_blocks(blocks: Iterable[str]) -> Iterator[str]:
    """Plain characters in lines that end with a newline."""
    lines_end_in_cr = None
    for block in blocks:
        text = plain_text(plain_characters(unescaped(block)))
        if lines_end_in_cr is None:
            lines_end_in_cr = "\n" not in text.rstrip()
        yield text.replace("\r", "\n") if lines_end_in_cr else text


def as_printed(blocks: Iterable[str]) -> Iterator[str]:
    """Readable blocks with their lines as the program printed them."""
    bare = (without_error_records(unquoted(block)) for block in blocks)
    return map(unprefixed, unwrapped_blocks(bare))
