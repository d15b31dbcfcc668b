"""Picks out the phrases of a text that read as a GPU's name, without knowing which GPUs exist."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_MARKS = r"(?:[\s_®™-]|\((?:r|tm)\)){0,4}"
_BRAND = r"ge?-?force|tesla|quadro|grid(?=\s?k)|nvs|cmp|gtx|gts|gt|rtx"
_FAMILY = r"titan|jetson|tegra|agx|xavier|orin|t[xk][12]"
_FAMILY_WORD = rf"{_FAMILY}|nano|nx|thor|x[12p]?|v|z|black|rtx|pascal|t[45]000"
_NAME = re.compile(
    rf"""(?<![a-z0-9.=#])
    (?:nvidia{_MARKS})?(?:\d\s?x\s?(?=[a-z]|\d{{4}}\s?ti))?
    (?P<brands>(?:(?:{_BRAND}){_MARKS}){{0,3}})
    (?:
        (?P<family>(?:{_FAMILY})(?:[\s_(-]{{0,2}}(?:{_FAMILY_WORD})){{0,3}})i?(?![a-z0-9])
      | (?P<pro>pro\s?)?(?P<series>mx\s?|g[bhpv]|[abchklmpstvx]-?)?(?P<number>\d{{1,4}})
        (?P<letters>\s?mx|hx|[acgmsx])?
        (?P<words>(?:[\s_-]?(?:ti|super|laptop|mobile|ada|blackwell|generation|le)s?){{0,3}})
        (?![a-z0-9]|[.,]\d(?!\d?\s?g))(?P<dots>\.\.\.)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDS = re.compile(
    rf"{_BRAND}|{_FAMILY_WORD}|ti|super|laptop|mobile|ada|blackwell|generation|le", re.IGNORECASE
)
_SYNONYMS = {"gforce": "geforce", "g-force": "geforce", "ge-force": "geforce", "mobile": "laptop"}
_SYNONYMS |= {"blackwell": "pro"}
# In order of precedence: an Orin Nano is an Orin, and a Nano TX2 a TX2.
_FAMILY_KEYS = (
    "titan",
    "orin",
    "xavier",
    "tx2",
    "tx1",
    "tk1",
    "nano",
    "x1",
    "x2",
    "t4000",
    "t5000",
)
_UPPER_CASE = {"gt", "gts", "gtx", "rtx", "nvs", "cmp", "grid", "agx", "nx", "pro"}

# Short names that mean a GPU wherever they stand. P6 is more often a cfg, and M4 a Mac.
_FAMOUS = re.compile(
    r"k[248]0|[pvahb][12]00|t4|p40|m[46]0|a10g|l40s?|[akmpt]\d{4}m?|mx\d{3}|\d{3}mx"
)
_GPU_BEFORE = re.compile(
    r"(?:nvidia|gpus?|cards?|graphics|显卡)\W{0,4}(?:(?:is|are|model|type|an?|是)\W{0,3}){0,2}$",
    re.I,
)
_GPU_AFTER = re.compile(r"\W{0,2}(?:gpus?\b(?!\s*[=:])|cards?\b|graphics|显卡|\d\d?\s?gb\b)", re.I)
_OWNED = re.compile(r"\b(?:an?|my|our|on|with|two|dual|using|use|new|old|have)\s$", re.I)
_PHRASE_ENDS = re.compile(
    r"\s*(?:$|[,.;!?)(\n]|(?:and|or|but|with|is|it|i|in|on|for|which|that|under|has|was|does)\b)",
    re.IGNORECASE,
)
_INITIALISER = re.compile(r"[\s-]?(?:init|weight|uniform|normal|filler)", re.IGNORECASE)
_LIST_GOES_ON = re.compile(r"\s?[,+]\s?[a-z]", re.IGNORECASE)
_COUNTING = re.compile(
    r"(?:\b(?:iter\w*|epochs?|steps?|batch\w*|line|port|stops?|stopped|stuck)\W+(?:\w+\s)?"
    r"|\d\s?[x×*]\s?|[/\\])$",
    re.IGNORECASE,
)
_NOT_ONE_CARD = re.compile(r"[\s-]?series|\s?[x×*]\s?\d{3}", re.IGNORECASE)
_CONTEXT = 30


@dataclass(frozen=True, slots=True)
class Mention:
    key: str  # The part that every spelling has: 2080, k80, titan, xavier.
    brands: frozenset[str]
    variants: frozenset[str]  # ti, m, laptop, nx...
    spelling: str  # Tidied, for a model that the catalogue lacks.
    branded: bool  # Surely a GPU, even if the catalogue lacks it.
    cut_short: bool = False  # As nvidia-smi prints "GeForce RTX 208...".


def mentions(text: str) -> Iterator[Mention]:
    for found in _NAME.finditer(text):
        start = found.start("brands")
        before, after = text[max(start - _CONTEXT, 0) : start], text[found.end() :][:_CONTEXT]
        read = _by_family if found["family"] else _by_number
        if not _NOT_ONE_CARD.match(after) and (mention := read(found, before, after)):
            yield mention


def _by_family(found: re.Match[str], before: str, after: str) -> Mention | None:
    words = _words(found["brands"] + found["family"])
    key = next((key for key in _FAMILY_KEYS if key in words), None)
    # Alone, these are also people's names, and a way to initialise weights.
    if words in (["xavier"], ["orin"], ["titan"]) and not (
        _near_gpu(before, after) or (_OWNED.search(before) and not _INITIALISER.match(after))
    ):
        return None
    if key is None and not {"agx", "thor"} & {*words}:
        return None
    brands = frozenset(words) & {"geforce", "jetson", "tegra"}
    return Mention(key or "", brands, frozenset(words) - brands, _spelt(words), branded=True)


def _by_number(found: re.Match[str], before: str, after: str) -> Mention | None:
    brands, words = _words(found["brands"]), _words(found["words"])
    series = (found["series"] or "").strip(" -").lower()
    letters = (found["letters"] or "").strip().lower()
    key = series + found["number"]
    if not brands and not _stands_unbranded(key, letters, words, before, after):
        return None
    pro = ["pro"] if found["pro"] else []
    return Mention(
        key=key,
        brands=frozenset(brands),
        variants=frozenset([*pro, letters, *words]) - {"", "generation"},
        spelling=_spelt([*brands, *pro, key + letters, *(w for w in words if w != "pro")]),
        branded=bool(brands) and len(key) > 2,
        cut_short=bool(found["dots"]),
    )


def _stands_unbranded(key: str, letters: str, words: list[str], before: str, after: str) -> bool:
    if {"ti", "super"} & {*words} or _FAMOUS.fullmatch(key + letters):
        return True
    if not key.isdigit():
        return _near_gpu(before, after)
    if (int(key) < 900 and not letters) or _COUNTING.search(before):
        return False  # Below 900 it may be a driver: "nvidia-510".
    if _near_gpu(before, after):
        return True
    if len(key) < 4 and not letters:
        return False
    heads_a_list = not before.strip() and key != "1080" and _LIST_GOES_ON.match(after)
    return bool(heads_a_list or (_OWNED.search(before) and _PHRASE_ENDS.match(after)))


def _near_gpu(before: str, after: str) -> bool:
    return bool(_GPU_BEFORE.search(before) or _GPU_AFTER.match(after))


def _words(text: str) -> list[str]:
    return [_SYNONYMS.get(word, word) for word in _WORDS.findall(text.lower())]


def _spelt(words: list[str]) -> str:
    cased = (w.upper() if w in _UPPER_CASE or not w.isalpha() else w.title() for w in words)
    return " ".join(cased).replace("Geforce", "GeForce")
