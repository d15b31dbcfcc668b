"""Builds a check's finding, so that a rule can say where it is."""

from msgspec.structs import replace

from triage.darknet.findings.found import InCfg
from triage.model.report import Evidence, Finding, Section


def placed(found: InCfg, section: Section, evidence: list[Evidence]) -> Finding:
    """Only a whole file's line numbers mean anything to the person who will edit it."""
    first = evidence[0]
    where = f"line {first.line} of {first.source}" if section.whole_file else "your cfg"
    return replace(found, where=where).at(*evidence)


def listed(items: list[object]) -> str:
    words = [str(item) for item in dict.fromkeys(items)][:6]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
