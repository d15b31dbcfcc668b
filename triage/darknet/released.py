"""Findings' values as the first release had them: as text.

A rule that says `on = "finding"` gets that text, and doctor's pasted report holds it, so that a bot
and a doctor may be of different releases.
"""

import re
from contextlib import suppress

import msgspec

from triage.darknet.findings import finding_types
from triage.darknet.findings.found import Found
from triage.darknet.findings.in_project import (
    ImageNotLoadable,
    LabelFileMissing,
    LabelInvalid,
    WeightsOfFirstLayers,
    WeightsWrongSize,
)
from triage.model.report import Finding, FindingValue

_WORDS_FOR_TRUE = {"sure": "yes", "others_suited": "True"}  # Other flags were 1 or 0.
_WITH_COMMAS = {
    ImageNotLoadable.check(): ".+",
    LabelFileMissing.check(): ".+",
    LabelInvalid.check(): "(?!last_id).+",
    WeightsOfFirstLayers.check(): "size|needed",
    WeightsWrongSize.check(): "size|needed",
}
_MOST_FILES = 5  # The .data file, the cfg, the names and two lists.


def released_names(kind: type[Found]) -> set[str]:
    names = set(kind.__struct_fields__)
    return names - {"paths"} | set(_files([""] * _MOST_FILES)) if "paths" in names else names


def released_values(finding: Finding) -> dict[str, str]:
    """Its values as text, whether they are typed or text already."""
    texts: dict[str, str] = {}
    for name, value in finding.values.items():
        if isinstance(value, list):
            texts |= _files(value)
        elif isinstance(value, bool):
            texts[name] = _WORDS_FOR_TRUE.get(name, "1") if value else "0"
        elif isinstance(value, int) and re.fullmatch(_WITH_COMMAS.get(finding.check, ""), name):
            texts[name] = f"{value:,}"
        else:
            texts[name] = str(value)
    return texts


def typed_values(finding: Finding) -> dict[str, FindingValue]:
    """Its values by their types. Anyone can edit a paste, so one that does not fit is unknown."""
    given, typed = dict(finding.values), {}
    if paths := [str(given[name]) for name in given if re.fullmatch(r"file\d+", name)]:
        given["paths"] = paths
    kind = finding_types().get(finding.check, Found)
    for field in msgspec.structs.fields(kind):
        if (value := given.get(field.name)) is not None:
            with suppress(msgspec.ValidationError):
                typed[field.name] = _converted(value, field.type)
    return typed


def _converted(value: FindingValue, kind: type[FindingValue]) -> FindingValue:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        plain = "true" if value == "yes" else str(value).replace(",", "")
        return msgspec.convert(plain, kind, strict=False)


def _files(paths: list[str]) -> dict[str, str]:
    return {"files": ", ".join(paths)} | {f"file{n}": path for n, path in enumerate(paths, 1)}
