"""Hides the reporter's home folder in advice, in a way that still works when it is copied."""

import re

from triage.rendering.redaction import UNIX_HOME, USERS_DISKS, WINDOWS_HOME, WINDOWS_HOME_IN_UNIX

_NAME = "YOUR_NAME"
_PIECE = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?:\\ |[^\s"'])+""")
_ANY_HOME = re.compile(f"{UNIX_HOME}|{WINDOWS_HOME}|{WINDOWS_HOME_IN_UNIX}|{USERS_DISKS}")
_PROFILE = {"cmd": "%USERPROFILE%", "powershell": "$env:USERPROFILE"}


def in_sentence(text: str) -> str:
    return _with_placeholder(re.sub(WINDOWS_HOME, _PROFILE["cmd"], re.sub(UNIX_HOME, "~", text)))


def in_block(text: str, shell: str) -> str:
    """With no shell it is text for a file, where nothing would expand a variable."""
    if shell:
        text = _PIECE.sub(lambda piece: _in_piece(piece[0], shell), text)
    return _with_placeholder(text)


def _with_placeholder(text: str) -> str:
    return _ANY_HOME.sub(lambda home: next(filter(None, home.groups())) + _NAME, text)


def _in_piece(piece: str, shell: str) -> str:
    """A piece is a quoted string, or a run of other characters."""
    if not _ANY_HOME.search(piece):
        return piece
    if shell in _PROFILE:
        homes = {WINDOWS_HOME: _PROFILE[shell]}
    else:
        homes = {UNIX_HOME: "$HOME", USERS_DISKS: "/media/$USER"}
        piece = re.sub(f"^{UNIX_HOME}", "~", piece)
    for home, variable in homes.items():
        if piece.startswith("'") and re.search(home, piece):
            piece = _expanding(piece, shell)
        piece = re.sub(home, variable, piece)
    return piece


def _expanding(quoted: str, shell: str) -> str:
    """The same text in double quotes, between which variables are expanded."""
    if shell == "powershell":
        return '"' + re.sub(r'[`$"“”„]', r"`\g<0>", quoted[1:-1]) + '"'
    return '"' + re.sub(r'[`$"\\]', r"\\\g<0>", quoted[1:-1]).replace("!", "\"'!'\"") + '"'
