"""Everything that a check of a cfg, or a probe of doctor's, can find. Rules say what it means.

A rule names `NamesCount` as `names-count`, and reads its fields as `match.file` and so on. The
docstrings are published in docs/signals.md.
"""

from functools import cache

from triage.darknet.findings import in_cfg, in_project, on_machine
from triage.darknet.findings.found import Found


@cache
def finding_types() -> dict[str, type[Found]]:
    return {
        kind.check(): kind
        for module in (in_cfg, in_project, on_machine)
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Found) and kind.__module__ == module.__name__
    }
