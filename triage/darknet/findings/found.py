"""What every finding has."""

import re

from msgspec import Struct, structs

from triage.model.report import Evidence, Finding


class Found(Struct, kw_only=True):
    @classmethod
    def check(cls) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    def at(self, *evidence: Evidence) -> Finding:
        values = {name: value for name, value in structs.asdict(self).items() if value is not None}
        return Finding(self.check(), list(evidence), values)


class InCfg(Found, kw_only=True):
    where: str = ""  # "line 12 of obj.cfg", or "your cfg" for a paste.
    sure: bool | None = None  # Unknown for a paste whose log fails in some other way.
