"""The dashboard's changes to rules. Each checks its version inside the write."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, delete, insert, select, update

from triage.engine.rules.rule_files import advice_and_detect, split_rules
from triage.errors import RuleError, TriageError
from triage.store.rules import StoredRule, put_rule, read_rules
from triage.store.tables import previews, rules
from triage.store.transactions import exclusive


@dataclass(frozen=True, slots=True)
class Editable:
    """A rule with the others of its problem that have the same advice, as one file."""

    opened: StoredRule
    members: list[StoredRule]
    apart: list[StoredRule]  # The problem's rules whose advice was changed by itself.
    preview: str | None

    @property
    def name(self) -> str:
        return _name_of(self.members)

    @property
    def text(self) -> str:
        if not (problem := self.opened.rule.problem):
            return self.opened.text
        named = f'problem = "{problem}"\n' * (problem != self.name)
        detects = (advice_and_detect(member.text)[1].rstrip() + "\n" for member in self.members)
        return named + advice_and_detect(self.opened.text)[0] + "\n".join(detects)

    @property
    def is_live(self) -> bool:
        return any(member.rule.status == "stable" for member in self.members)

    @property
    def is_changed(self) -> bool:
        return any(member.origin != "shipped" for member in self.members)

    @property
    def version(self) -> str:
        state = [(member.id, member.origin, member.enabled, member.text) for member in self.members]
        return hashlib.sha256(ascii((state, self.preview)).encode()).hexdigest()


class Conflict(TriageError):
    """Someone changed or removed it after this editing began."""


def editable(engine: Engine, rule_id: str) -> Editable | None:
    with engine.connect() as connection:
        return _editable(connection, rule_id)


def save(engine: Engine, rule_id: str, text: str, base: str) -> None:
    """Puts `text` in force, and switches `rule_id` on. `base` is empty for a new one."""

    def is_done(now: Editable) -> bool:
        saved = {member.id: _gist(member.text) for member in now.members}
        wanted = {rule.id: _gist(own) for rule, own in split_rules(text, f"{now.name}.toml")}
        return wanted.items() <= saved.items() and now.opened.enabled and now.preview is None

    with exclusive(engine) as connection:
        now = _editable(connection, rule_id)
        if _is_repeat(now, base, is_done):
            return
        members = {member.id: member for member in now.members} if now else {}
        name = now.name if now else rule_id
        for rule, own in split_rules(text, f"{name}.toml"):
            was = members.pop(rule.id, None)
            stored = connection.execute(select(rules).filter_by(id=rule.id)).all()
            if stored and not was:
                raise RuleError(f"There is already a rule called {rule.id}: choose another id.")
            enabled = was is None or was.enabled or rule.id == rule_id
            if any(row.origin == "shipped" and _gist(row.text) == _gist(own) for row in stored):
                _drop_own(connection, rule.id)  # With no override, it stays up to date.
            else:
                put_rule(connection, rule, own, "local", enabled)
            _switch(connection, rule.id, enabled)
        for left_out in members:  # A shipped one cannot be deleted.
            _drop_own(connection, left_out)
            _switch(connection, left_out, False)
        connection.execute(delete(previews).filter_by(name=name))


def save_preview(engine: Engine, rule_id: str, text: str | None, base: str) -> None:
    """Beside the live rule, which stays as it is. None discards it."""
    with exclusive(engine) as connection:
        now = _editable(connection, rule_id)
        if not _is_repeat(now, base, lambda now: now.preview == text) and now:
            connection.execute(delete(previews).filter_by(name=now.name))
            if text is not None:
                connection.execute(insert(previews).values(name=now.name, text=text))


def switch(engine: Engine, rule_id: str, enabled: bool, base: str) -> None:
    with exclusive(engine) as connection:
        now = _editable(connection, rule_id)
        if not _is_repeat(now, base, lambda now: now.opened.enabled == enabled):
            _switch(connection, rule_id, enabled)


def remove(engine: Engine, rule_id: str, base: str) -> None:
    """Deletes the maintainers' own text. Shipped rules that it hid come back."""
    with exclusive(engine) as connection:
        now = _editable(connection, rule_id)
        if now and not _is_repeat(now, base, lambda now: not now.is_changed):
            for member in now.members:
                _drop_own(connection, member.id)
            connection.execute(delete(previews).filter_by(name=now.name))


def _is_repeat(now: Editable | None, base: str, is_done: Callable[[Editable], bool]) -> bool:
    """True for the second half of a double click. Raises Conflict for any other stale change."""
    if (now.version if now else "") == base:
        return False
    if now and is_done(now):
        return True
    raise Conflict


def _editable(connection: Connection, rule_id: str) -> Editable | None:
    stored = read_rules(connection)
    if (opened := next((each for each in stored if each.id == rule_id), None)) is None:
        return None
    problem, advice = opened.rule.problem, advice_and_detect(opened.text)[0].strip()
    family = [each for each in stored if each.rule.problem == problem] if problem else [opened]
    members = [each for each in family if advice_and_detect(each.text)[0].strip() == advice]
    preview = connection.scalar(select(previews.c.text).filter_by(name=_name_of(members)))
    return Editable(opened, members, [each for each in family if each not in members], preview)


def _name_of(members: list[StoredRule]) -> str:
    """A rule that states no id takes its file's name."""
    unnamed = (each.id for each in members if not re.search(r"(?m)^\s*id *=", each.text))
    problem = members[0].rule.problem
    return next(unnamed, problem) if problem else members[0].id


def _gist(text: str) -> list[str]:
    return [half.strip() for half in advice_and_detect(text)]


def _drop_own(connection: Connection, rule_id: str) -> None:
    connection.execute(delete(rules).filter_by(id=rule_id, origin="local"))


def _switch(connection: Connection, rule_id: str, enabled: bool) -> None:
    connection.execute(update(rules).filter_by(id=rule_id).values(enabled=enabled))
