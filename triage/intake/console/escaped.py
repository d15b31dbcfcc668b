"""Output that another program printed as a quoted string: Docker's JSON, and Python's b'...'."""

import json
import re

_DOCKER = re.compile(r'(?m)^\{"log": ?("(?:[^"\\\n]|\\.)*+"), ?"stream":[^\n]*')
_BYTES = re.compile(r"""(?<![\w'"])b(?:'((?:[^'\\\n]|\\.)*+)'|"((?:[^"\\\n]|\\.)*+)")""")
_ESCAPE = re.compile(rb"\\(?:x([0-9a-f]{2})|(.))")
_LETTERS = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}


def unescaped(text: str) -> str:
    """A string's lines become pieces of the one line that held it."""
    if "\\" not in text:
        return text
    if '{"log":' in text:
        text = _DOCKER.sub(_from_json, text)
    return _BYTES.sub(_from_bytes, text) if "b'" in text or 'b"' in text else text


def _from_json(found: re.Match[str]) -> str:
    try:
        return _as_pieces(json.loads(found[1]))
    except ValueError:
        return found[0]


def _from_bytes(found: re.Match[str]) -> str:
    if "\\n" not in (body := found[1] or found[2] or "").replace("\\\\", ""):
        return found[0]  # A path or a name in some message.
    data = _ESCAPE.sub(
        lambda code: bytes.fromhex(code[1].decode()) if code[1] else _LETTERS.get(code[2], code[2]),
        body.encode(errors="replace"),
    )
    starts_its_line = found.string[found.start() - 1 : found.start()] in ("", "\n")
    ends_its_line = found.string[found.end() : found.end() + 1] in ("", "\n", "\r")
    pieces = _as_pieces(data.decode(errors="replace"))
    return "\r" * (not starts_its_line) + pieces + "\r" * (not ends_its_line)


def _as_pieces(text: str) -> str:
    return re.sub(r"\r?\n", "\r", text.removesuffix("\n").removesuffix("\r"))
