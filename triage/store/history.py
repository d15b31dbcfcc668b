"""Tries rules on the stored reports. Nothing is downloaded again, and nothing is ever posted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal

import msgspec
from sqlalchemy import Engine, select, update

from triage.engine.matching import read_line
from triage.engine.offering import Reader, has_words
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Examples, Rule
from triage.errors import RuleError
from triage.model.assessment import Assessment
from triage.model.report import Report
from triage.parsing.known_statements import known_statements
from triage.pipeline import assess_report, parse_stored
from triage.rendering.markdown import render_comment
from triage.store.issues import record_outcome
from triage.store.queries.filters import Selection
from triage.store.rules import load_rules
from triage.store.tables import contents, issues
from triage.store.text import documents
from triage.store.transactions import exclusive

BATCH = 200
Effect = Literal["gained", "changed", "lost"]


@dataclass(frozen=True, slots=True)
class Change:
    effect: Effect
    id: int
    repository: str
    number: int
    title: str
    before: str
    after: str
    contradicts: str | None  # The cause that a maintainer gave, if the new answer is another.
    host: str


@dataclass(slots=True)
class Backtest:
    tried: int = 0  # Issues that show the rules' symptoms; no other can be affected.
    differs: bool = True  # From the rules in force.
    complete: bool = True  # False when a limit left older ones untried.
    changes: list[Change] = field(default_factory=list)

    def count(self, effect: Effect) -> int:
        return sum(change.effect == effect for change in self.changes)


def backtest(
    engine: Engine,
    add: Sequence[Rule] = (),
    disable: Sequence[str] = (),
    selection: Selection | None = None,
    second_reader: Reader | None = None,
    against_absence: bool = True,
) -> Backtest:
    """What would differ with `add` in force and `disable` not, newest issue first.

    A preview rule is tried as if stable. One already in force is compared with its absence, or
    else passed over.
    """
    selection, current = selection or Selection(), load_rules(engine)
    for rule_id in disable:
        if current.get(rule_id) is None:
            raise RuleError(f"there is no enabled rule {rule_id!r}")
    add = [msgspec.structs.replace(rule, status="stable", examples=Examples()) for rule in add]
    add = [rule for rule in add if against_absence or current.get(rule.id) != rule]
    before = RuleSet((rule for rule in current if rule not in add), current.by_meaning)
    kept = (rule for rule in (*current, *add) if rule.id not in disable)
    after = RuleSet(kept, current.by_meaning)
    touched = [*add, *filter(None, map(current.get, [*disable, *(rule.id for rule in add)]))]

    result = Backtest(differs=bool(touched))
    if not touched:
        return result
    for row, report in chain.from_iterable(_batches(engine, touched, selection)):
        if result.tried == selection.limit:
            result.complete = False
            break
        result.tried += 1
        both = (
            assess_report(report, each, second_reader=second_reader) for each in (before, after)
        )
        if change := _change(row, *both):
            result.changes.append(change)
    return result


def rerun(
    engine: Engine, touched: Sequence[Rule] | None = None, second_reader: Reader | None = None
) -> int:
    """Bring stored outcomes in line with the rules, and say how many differed.

    With `touched`, only where those could fire. A reply that was posted stays as it was posted.
    """
    rules, changed = load_rules(engine), 0
    for batch in _batches(engine, touched, Selection()):
        fresh = [
            (row, assess_report(report, rules, second_reader=second_reader))
            for row, report in batch
        ]
        stale = [
            (row, assessment, render_comment(assessment))
            for row, assessment in fresh
            if documents.encode_assessment(assessment) != row.assessment
        ]
        if stale:
            changed += _store(engine, stale)
    return changed


def _store(engine: Engine, stale: list[tuple[Any, Assessment, str]]) -> int:
    stored = 0
    with exclusive(engine) as connection:
        for row, assessment, reply in stale:
            values = {"assessment": documents.encode_assessment(assessment)}
            if not row.posted:
                values["reply"] = reply
            # The bot may have stored a newer text since this one was read.
            same = (contents.c.issue_id == row.id, contents.c.report == row.report)
            if connection.execute(update(contents).where(*same), values).rowcount:
                record_outcome(connection, row.id, row.day, assessment)
                stored += 1
    return stored


def _needed(rule: Rule) -> list[str]:
    """One of these is in the JSON of every report that the rule can fire on."""
    words = [""]
    if rule.keywords and rule.on != "finding":
        named = {n: known_statements().get(n) for n in rule.statements if n in rule.keywords}
        words = [word for word in rule.keywords if word not in named]
        words += [w for known in named.values() if known for w in known.words]
    return [documents.encode(word.partition("\n")[0])[1:-1] for word in words]


def _holds_any(text: str, words: set[str]) -> bool:
    return any(map(text.lower().__contains__, words))


def _could_fire(rule: Rule, report: Report) -> bool:
    messages = [message for run in report.runs for message in run.messages]
    if rule.on == "meaning":
        return has_words(report)
    if rule.on in ("error", "message"):
        return any(read_line(rule, message) is not None for message in messages)
    # Findings come from checks that run on a report and are not stored in it.
    text = "\n".join(message.text for message in messages)
    return rule.on == "finding" or bool(RuleSet([rule]).candidates(text))


def _batches(
    engine: Engine, touched: Sequence[Rule] | None, selection: Selection
) -> Iterator[list[tuple[Any, Report]]]:
    """The issues on which a `touched` rule could fire, or with None all of them.

    No connection is held between batches, so a long run keeps nobody waiting.
    """
    about = issues.c["id", "repository", "number", "title", "day", "cause", "review", "host"]
    posted = issues.c.replied_at.is_not(None).label("posted")
    query = select(*about, posted, *contents.c["report", "assessment"]).join_from(contents, issues)
    query = query.where(*selection.conditions(engine.dialect.name))
    remaining = query = query.order_by(contents.c.issue_id.desc()).limit(BATCH)
    words = {""} if touched is None else {word for rule in touched for word in _needed(rule)}
    while True:
        with engine.connect() as connection:
            rows = connection.execute(remaining).all()
        likely = [row for row in rows if _holds_any(row.report, words)]
        batch = [(row, parse_stored(documents.decode_report(row.report))) for row in likely]
        yield [
            (row, report)
            for row, report in batch
            if touched is None or any(_could_fire(rule, report) for rule in touched)
        ]
        if len(rows) < BATCH:
            return
        # Both sides of the join: PostgreSQL would read the other from its start for every batch.
        remaining = query.where(contents.c.issue_id < rows[-1].id, issues.c.id < rows[-1].id)


def _change(row: Any, before: Assessment, after: Assessment) -> Change | None:
    said = [(a.diagnoses, a.possibilities, a.answers, a.notes) for a in (before, after)]
    if said[0] == said[1]:
        return None
    firm_before, firm_after = ([bool(part) for part in parts] for parts in said)
    effect: Effect = "changed"
    if firm_before != firm_after:
        effect = "gained" if firm_after > firm_before else "lost"
    stated = after.diagnoses[0].cause if after.diagnoses else None
    contradicts = row.cause if row.review and row.cause != stated else None
    old, new = _in_short(before), _in_short(after)
    new += " (worded differently)" if old == new else ""
    return Change(
        effect, row.id, row.repository, row.number, row.title, old, new, contradicts, row.host
    )


def _in_short(assessment: Assessment) -> str:
    causes = [found.cause for found in assessment.diagnoses]
    causes += [f"possibly {found.cause}" for found in assessment.possibilities]
    causes += [f"answer {answer.topic}" for answer in assessment.answers[:1]]
    return ", ".join(
        [*(causes or [assessment.verdict]), *(f"note {n.cause}" for n in assessment.notes)]
    )
