"""The rules in force: a copy of the shipped ones, and the maintainers' own."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec
from sqlalchemy import Connection, Engine, delete, insert, select, update

from triage.engine.rules.rule_files import split_rules
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Examples, Rule
from triage.engine.rules.shipped import (
    answer_files,
    describe,
    problem_files,
    shared_texts,
    title_of,
)
from triage.errors import RuleError
from triage.store.stored_form import (
    SHIPPED_DIGEST,
    decode_rule,
    digest_of_files,
    hash_of,
    rule_set_of,
)
from triage.store.tables import previews, rules, settings
from triage.store.transactions import exclusive

Origin = Literal["shipped", "local", "override"]  # An override hides a shipped rule.

_LOCAL_LAST = (rules.c.id, rules.c.origin.desc())
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class StoredRule:
    id: str
    text: str
    origin: Origin
    enabled: bool
    rule: Rule  # Without its examples: parse `text` for those.

    def holds(self, words: Iterable[str]) -> bool:
        """Anywhere that a maintainer may have seen them: its title and shared steps too."""
        shared = shared_texts(self.rule.fix + self.rule.test).values()
        text = " ".join([self.id, describe(self.rule.cause).title, self.text, *shared])
        text = " ".join(text.lower().split())
        return all(word.lower() in text for word in words)


def load_rules(engine: Engine) -> RuleSet:
    """The enabled rules, without their examples."""
    query = select(rules.c.ready, rules.c.enabled).order_by(*_LOCAL_LAST)
    with engine.connect() as connection:
        tried = connection.execute(select(previews)).all()
        return rule_set_of(connection.execute(query), tried)


def stored_rules(engine: Engine) -> list[StoredRule]:
    """Every rule, enabled or not, by id."""
    with engine.connect() as connection:
        return read_rules(connection)


def rule_titles(engine: Engine, ids: list[str]) -> dict[str, str]:
    query = select(rules.c.id, rules.c.ready).where(rules.c.id.in_(ids)).order_by(*_LOCAL_LAST)
    with engine.connect() as connection:
        return {row.id: title_of(decode_rule(row.ready)) for row in connection.execute(query)}


def preview_names(engine: Engine) -> set[str]:
    with engine.connect() as connection:
        return set(connection.scalars(select(previews.c.name)))


def read_rules(connection: Connection) -> list[StoredRule]:
    found: dict[str, StoredRule] = {}
    for row in connection.execute(select(rules).order_by(*_LOCAL_LAST)):
        origin: Origin = "override" if row.id in found else row.origin
        found[row.id] = StoredRule(row.id, row.text, origin, row.enabled, decode_rule(row.ready))
    return [found[rule_id] for rule_id in sorted(found)]


def save_rule(engine: Engine, rule: Rule, text: str, enabled: bool = True) -> None:
    """Add or replace a local rule. `rule` is what `text` parses to."""
    with exclusive(engine) as connection:
        put_rule(connection, rule, text, "local", enabled)
        connection.execute(update(rules).where(rules.c.id == rule.id).values(enabled=enabled))


def set_enabled(engine: Engine, rule_id: str, enabled: bool) -> None:
    with exclusive(engine) as connection:
        change = update(rules).where(rules.c.id == rule_id).values(enabled=enabled)
        if not connection.execute(change).rowcount:
            raise RuleError(f"there is no rule {rule_id!r}")


def remove_rule(engine: Engine, rule_id: str) -> None:
    """Remove a local rule. If it was an override, the shipped rule returns."""
    named = rules.c.id == rule_id
    with exclusive(engine) as connection:
        if connection.execute(delete(rules).where(named, rules.c.origin == "local")).rowcount:
            return
        if connection.scalar(select(rules.c.id).where(named)):
            raise RuleError(f"{rule_id} is a shipped rule: disable it instead")
        raise RuleError(f"there is no rule {rule_id!r}")


def refresh_shipped_rules(engine: Engine) -> None:
    """Make the stored copy match this release's files. Local rules and switches stay."""
    shipped = problem_files() | answer_files()
    digest = digest_of_files(shipped)
    with engine.connect() as connection:
        if (
            connection.scalar(select(settings.c.value).where(settings.c.name == SHIPPED_DIGEST))
            == digest
        ):
            return
    with exclusive(engine) as connection:
        sound = _refresh(connection, shipped)
        connection.execute(delete(settings).where(settings.c.name == SHIPPED_DIGEST))
        if sound:  # Otherwise the warning is repeated until the file is mended.
            connection.execute(insert(settings).values(name=SHIPPED_DIGEST, value=digest))


def _refresh(connection: Connection, shipped: dict[str, str]) -> bool:
    """False if a file could not be read. Its rules keep their last copies."""
    stored = connection.execute(select(rules)).all()
    hashes = {(row.id, row.origin): row.hash for row in stored}
    disabled = {row.id for row in stored if not row.enabled}
    texts = [("shipped", path, text) for path, text in shipped.items()]
    texts += [("local", row.id, row.text) for row in stored if row.origin == "local"]
    unread = set()
    for origin, file, whole in texts:
        try:
            for rule, text in split_rules(whole, file):
                if hashes.pop((rule.id, origin), None) != hash_of(text):
                    put_rule(connection, rule, text, origin, rule.id not in disabled)
        except RuleError as error:
            log.warning("triage: a %s rule was not refreshed: %s", origin, error)
            unread.add(origin)
    for rule_id, origin in hashes if "shipped" not in unread else ():
        if origin == "shipped":
            connection.execute(delete(rules).where(rules.c.id == rule_id, rules.c.origin == origin))
    return not unread


def put_rule(connection: Connection, rule: Rule, text: str, origin: str, enabled: bool) -> None:
    ready = msgspec.json.encode(msgspec.structs.replace(rule, examples=Examples())).decode()
    row = {"id": rule.id, "origin": origin, "enabled": enabled, "ready": ready, "text": text}
    connection.execute(delete(rules).where(rules.c.id == rule.id, rules.c.origin == origin))
    connection.execute(insert(rules), {**row, "hash": hash_of(text)})
