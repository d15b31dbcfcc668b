"""Finds GPU models in free text, however they are spelt, and knows their compute capability."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from triage.engine.rules.shipped import read_table
from triage.model.version import Version
from triage.prose.gpu_names import Mention, mentions

_GENERATIONS = (
    ((10, 0), "Blackwell"), ((9, 0), "Hopper"), ((8, 9), "Ada Lovelace"), ((8, 0), "Ampere"),
    ((7, 5), "Turing"), ((7, 0), "Volta"), ((6, 0), "Pascal"), ((5, 0), "Maxwell"),
    ((3, 0), "Kepler"), ((2, 0), "Fermi"),
)  # fmt: skip
_LAST_KNOWN_MAJOR = 12
_GEFORCE_BRANDS = {"geforce", "gt", "gts", "gtx"}


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    capabilities: tuple[Version, ...] = ()  # Several if the name is ambiguous; none if it is new.
    memory: int | None = None  # MiB, of the usual variant.


def find_gpu(text: str) -> str | None:
    """The first GPU model named in `text`."""
    return next((model.name for model in find_models(text)), None)


def find_models(text: str) -> Iterator[Model]:
    for mention in mentions(text):
        if model := _resolve(mention):
            yield model


@lru_cache(maxsize=1024)
def look_up(name: str) -> Model | None:
    """The model behind a name that is known to be a GPU's, such as a log prints."""
    return next(find_models(f"GPU: {name}"), None)


def generation(capability: str) -> str | None:
    """The architecture's name: Turing for 7.5."""
    version = Version.parse(capability)
    if version is None or version.major > _LAST_KNOWN_MAJOR:
        return None
    return next((name for first, name in _GENERATIONS if version.parts >= first), None)


def _resolve(said: Mention) -> Model | None:
    index = _index()
    key = said.key + "0" if said.cut_short and said.key + "0" in index else said.key
    rows = [(listed, model) for listed, model in index.get(key, ()) if _same_line(said, listed)]
    if not rows:
        return Model(said.spelling) if said.branded else None
    best = max(_closeness(said, listed) for listed, _ in rows)
    models = [model for listed, model in rows if _closeness(said, listed) == best]
    if len(models) == 1:
        return models[0]
    return Model(said.spelling, tuple(sorted({c for model in models for c in model.capabilities})))


def _same_line(said: Mention, listed: Mention) -> bool:
    """People mix up GT, GTX and RTX, but an RTX 2000 is no Quadro 2000."""
    if not said.variants & {"pro", "ada"} <= listed.variants:
        return False
    if not said.key.isdigit():
        return True
    if "rtx" in said.brands:
        return "rtx" in listed.brands or ("geforce" in listed.brands and len(listed.key) == 4)
    others = said.brands - _GEFORCE_BRANDS
    return others <= listed.brands if others else "geforce" in listed.brands


def _closeness(said: Mention, listed: Mention) -> tuple[int, int, int]:
    shared, unsaid = said.variants & listed.variants, listed.variants - said.variants
    return len(shared), -len(unsaid), -len(said.brands ^ listed.brands)


@cache
def _index() -> dict[str, list[tuple[Mention, Model]]]:
    index = defaultdict(list)
    for heading, rows in read_table("reference/gpus.toml").items():
        capabilities = tuple(Version(tuple(map(int, c.split(".")))) for c in heading.split())
        for name, gigabytes in rows.items():
            listed = next(mentions(f"GPU: {re.sub('[()]', '', name)}"))
            model = Model(name, capabilities, round(gigabytes * 1024) or None)
            index[listed.key].append((listed, model))
    return dict(index)
