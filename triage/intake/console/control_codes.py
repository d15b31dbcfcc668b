"""Control codes and line ends."""

import re

from triage.intake.console.prefixes import ends_of

_ESCAPE = re.compile(
    r"""\x1b(?:
        \[H\x1b\[J[^\a\n\x1b]{1,200}\a      # AlexeyAB's title, which lacks its opening code
      | \[[0-?]{0,40}[ -/]?[@-~]
      | \][^\a\x1b\n]{0,500}(?:\a|\x1b\\)   # a window title or a link
      | [()][0-9AB] | [=>78Mc]
    )""",
    re.VERBOSE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
# Copying loses the escape character, or spells it out.
_PASTED_COLOUR = re.compile(
    r"(?:\^\[|\\033|\\e|\\x1[bB]|\\u001[bB]|ESC|[←␛\ufffd])?\[(?:\d{1,2}(?:;\d{1,3}){0,6}m)"
    r"|(?:\^\[|ESC|[←␛\ufffd])\[[mK]|\[m\[K"
)
_COLOUR_RESET = re.compile(r"\[(?:0{0,2}|39)m(?![a-z]+\])")
_CONTROLS = [chr(code) for code in (*range(9), 11, 12, *range(14, 32), 127)]

# A list or names file with Windows line ends shows only as a CR within darknet's own message.
_CR_IN_NAME = re.compile(r'\r(?<=\w\r)(?=: \d{1,3}%|"(?:\s|\Z))')
_NEWLINE_IN_NAME = re.compile(r'(load image "[^"\n]{1,300}\.\w{3,7})\n"(?=\s|\Z)')
_CR_AFTER_NAME = re.compile(r"((?:open file:|load image) [^\r\n]{1,300}\.\w{3,7})\r\n")

_SCRIPT_NOTE = re.compile(r'Script (?:started|done) on (?:[^\n\[]{0,80}\[COMMAND="(.*?)" ?[<T])?.*')


def plain_text(text: str) -> str:
    """`text` without control codes. A CR remains only between pieces of one line."""
    if "\0" in text:
        text = text.replace("\0", "")
    if "\x1b" in text:
        for code in set(_COLOUR.findall(text, 0, 4096)):  # Far quicker than the pattern alone.
            text = text.replace(code, "")
        text = _ESCAPE.sub("", text) if "\x1b" in text else text
    if "[" in text and _COLOUR_RESET.search(text):
        text = _PASTED_COLOUR.sub("", text)
    if "\r" in text:
        text = _mend_line_ends(text)
    if '"' in text and '\n"' in text:
        text = _NEWLINE_IN_NAME.sub('\\1^M"\n', text)
    if "\b" in text:
        text = "\n".join(_erase(line) if "\b" in line else line for line in text.split("\n"))
    for control in _CONTROLS:
        if control in text:
            text = text.replace(control, "")
    # `script` writes its notes at the two ends of a log.
    return _SCRIPT_NOTE.sub(_script_command, text) if "Script " in ends_of(text) else text


def _mend_line_ends(text: str) -> str:
    for _ in range(2):  # Each trip through Windows or a terminal adds one CR to every line.
        with_cr = text.count("\r\n") if "\r" in text else 0
        if not with_cr:
            break
        if with_cr * 2 <= text.count("\n"):  # Not the file's own line ends, then.
            text = _CR_AFTER_NAME.sub("\\1^M\n", text)
        text = text.replace("\r\n", "\n")
    return _CR_IN_NAME.sub("^M", text) if "\r" in text else text


def _erase(line: str) -> str:
    kept: list[str] = []
    for character in line:
        if character != "\b":
            kept.append(character)
        elif kept:
            kept.pop()
    return "".join(kept)


def _script_command(note: re.Match[str]) -> str:
    return f"$ {note[1]}" if note[1] else ""
