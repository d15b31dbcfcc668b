"""The patterns of `kb/wordings.toml`, which a condition names with `@`."""

from functools import cache

import msgspec

from triage.engine.rules.shipped import read_table


class Wording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    any: tuple[str, ...]
    beside: tuple[str, ...] = ()
    not_beside: tuple[str, ...] = ()
    alone: tuple[str, ...] = ()

    @property
    def pattern(self) -> str:
        line = [f"(?=.*(?:{each}))" for each in self.beside]
        line += [f"(?!.*(?:{each}))" for each in self.not_beside]
        either = "|".join(self.any)
        return "|".join([f"^{''.join(line)}.*(?:{either})" if line else either, *self.alone])


@cache
def wordings() -> dict[str, str]:
    read = msgspec.convert(read_table("wordings.toml"), dict[str, Wording])
    return {name: wording.pattern for name, wording in read.items()}
