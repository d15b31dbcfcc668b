"""Tells a person's words from a program's output, in text that mixes the two."""

import re
from enum import IntEnum

MAX_EXAMINED = 1500
_PERSONAL = re.compile(
    r"(?<![\w/.=-])(i|i'm|i've|im|my|me|we|our|hi|hello|thanks?|thx|anyone|anybody|someone"
    r"|somebody|guys|how|why|what's|tried|it (says?|shows|gives))"
    r"(?![\w/=:+(\[-]|\.\w)(?! [<=>])|[a-z)] ?\?+(\s|$)"
)
_LINKING = re.compile(
    r"(?<![\w/.=-])(the|this|that|it|its|but|when|while|after|then|and|so|with|is|are|was|get|gets"
    r"|got|getting|following|below|shows|says|gives|using|on|an?|there|please|help|error)(?![\w/=:.-])"
)
_PLAIN_WORD = re.compile(r"(?<!\S)[(\"']?[^\W\d_]{2,}[,.!:;)\"']*(?!\S)")
_IDEOGRAPHS = re.compile(r"[^\W\x00-\xff]{6}")  # Some scripts put no spaces between words.
_CODE = re.compile(r"^\s*(-- |[#|{}]|\d+ +\||(gcc|g\+\+|nvcc|cc) -|File \")|[;{]\s*$")


class LineKind(IntEnum):
    MACHINE = 0
    WORDY = 1  # A person's, unless it stands among console lines.
    FLUENT = 2  # A person's, unless nobody speaks anywhere else in the text.
    PERSON = 3


def kind_of_line(unknown: str, whole: str, has_statement: bool) -> LineKind:
    """`unknown` is the part of `whole` that no grammar knows."""
    unknown, whole = unknown[:MAX_EXAMINED], whole[:MAX_EXAMINED]
    if _CODE.search(whole):
        return LineKind.MACHINE
    compiler_asks = "mean" in whole
    unknown, whole = unknown.lower(), whole.lower()  # Quicker than patterns that ignore case.
    # An error's free text may run on into a sentence. "Did you mean ...?" is the compiler's.
    if _PERSONAL.search(unknown if compiler_asks else whole):
        return LineKind.PERSON
    links, words = len(_LINKING.findall(unknown)), len(_PLAIN_WORD.findall(unknown))
    if has_statement and links and words >= 4:
        links = len(_LINKING.findall(whole)) + 1  # The sentence may go on inside free text.
    mostly_words = words >= 2 and words * 2 > len(unknown.split())
    if links >= 2 and words >= 5 and mostly_words:
        return LineKind.FLUENT
    wordy = links >= 2 or (not has_statement and (mostly_words or _IDEOGRAPHS.search(unknown)))
    return LineKind.WORDY if wordy else LineKind.MACHINE
