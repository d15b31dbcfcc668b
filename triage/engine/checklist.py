"""What to ask the reporter for, with what they already gave ticked."""

from collections.abc import Iterable
from functools import cache

import msgspec

from triage.engine.attempt import Attempt, without_rule
from triage.engine.case import SIGNALS, Case
from triage.engine.rules.conditions import judge
from triage.engine.rules.shells import for_shell
from triage.engine.rules.shipped import read_table
from triage.engine.rules.templates import fill
from triage.model.assessment import ChecklistItem


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    given: str = ""  # A condition: the report holds this item.
    always: str = ""  # A condition: ask for it whenever the failure is unexplained.
    last_resort: str = ""  # The same, once everything else has been given.
    probed: bool = False  # `triage doctor` reports it, so after doctor its absence is the answer.
    value: str = ""
    commands: dict[str, str] = {}  # By shell; `any` serves those not listed.


@cache
def items() -> dict[str, Item]:
    return msgspec.convert(read_table("checklist.toml"), dict[str, Item])


def asked_by(attempt: Attempt) -> list[str]:
    lacking = (SIGNALS[name].asks for name in attempt.lacking if name in SIGNALS)
    return [*attempt.rule.asks, *filter(None, lacking)]


def build_checklist(case: Case, asked: Iterable[str], unexplained: bool) -> list[ChecklistItem]:
    scope, wanted = without_rule(case), set(asked)
    if not unexplained:
        return _listed(wanted, scope)
    wanted |= {name for name, item in items().items() if _holds(item.always, scope)}
    checklist = _listed(wanted, scope)
    if not all(item.given for item in checklist):
        return checklist
    wanted |= {name for name, item in items().items() if _holds(item.last_resort, scope)}
    return _listed(wanted, scope)


def _holds(condition: str, scope: Attempt) -> bool:
    return bool(condition and judge(condition, scope).truth)


def _listed(wanted: set[str], scope: Attempt) -> list[ChecklistItem]:
    checklist = []
    for item_id, item in items().items():
        if item_id not in wanted:
            continue
        label = fill(item.label, scope.value) or item_id
        if _holds(item.given, scope):
            checklist.append(ChecklistItem(item_id, label, True, fill(item.value, scope.value)))
        elif not (item.probed and scope.case.find("doctor")):
            shell = scope.case.shell
            template = item.commands.get(shell, item.commands.get("any", ""))
            command = for_shell(fill(template, scope.value, shell) or "", shell)
            checklist.append(ChecklistItem(item_id, label, command=command or None))
    return checklist
