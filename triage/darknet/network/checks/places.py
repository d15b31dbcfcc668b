"""Builds a check's finding, so that a rule can say where it is."""

from triage.model.report import Evidence, Finding, Section


def found(check: str, section: Section, evidence: list[Evidence], **values: object) -> Finding:
    """Only a whole file's line numbers mean anything to the person who will edit it."""
    first = evidence[0]
    where = f"line {first.line} of {first.source}" if section.whole_file else "your cfg"
    known = {name: str(value) for name, value in values.items() if value is not None}
    return Finding(check, evidence, {"where": where, **known})


def listed(items: list[object]) -> str:
    words = [str(item) for item in dict.fromkeys(items)][:6]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
