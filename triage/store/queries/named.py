"""The named questions. Pages, the JSON API and `triage query` all ask these same ones.

Ties are broken by numbers or in Python, never by a database's own order for text.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import ColumnElement, Connection, Engine, Select, Table, func, select, true, tuple_

from triage.engine.rules.shipped import describe
from triage.errors import InputError
from triage.store.queries.filters import OUTCOMES, Selection
from triage.store.queries.periods import periods
from triage.store.rules import read_rules
from triage.store.tables import feedback, hits, issues, outcomes, unexplained

T = TypeVar("T")
Row = dict[str, Any]
AnySelect: TypeAlias = "Select[*tuple[Any, ...]]"
VERDICTS = ("diagnosed", "needs-info", "no-failure")
ISSUE_COLUMNS = (
    "id repository number title url state created_at updated_at verdict cause rule review turn"
    " reply_seconds program os gpu generation capability cuda cudnn sample host outcome ruling"
)


@dataclass(frozen=True, slots=True)
class Answer:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def dicts(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True, slots=True)
class Scope:
    """The issues that a question is about."""

    connection: Connection
    selection: Selection

    def rows(self, query: AnySelect, of: Table = issues) -> Sequence[Any]:
        return self.connection.execute(self.narrow(query, of)).all()

    def narrow(self, query: AnySelect, of: Table = issues) -> AnySelect:
        conditions = self.selection.conditions(self.connection.dialect.name)
        if conditions and of is not issues:
            # With `+ 0`, SQLite reads two narrow indexes and not each issue's whole row.
            conditions = [(of.c.issue_id + 0).in_(select(issues.c.id).where(*conditions))]
        return query.select_from(of).where(*conditions)

    def count(self, *conditions: ColumnElement[bool]) -> int:
        return int(self.rows(select(func.count()).where(*conditions))[0][0])

    def page(self, rows: Sequence[T]) -> Sequence[T]:
        return rows[self.selection.offset :][: self.selection.limit]


@dataclass(frozen=True, slots=True)
class Query:
    purpose: str
    columns: list[str]
    compute: Callable[[Scope], Sequence[Sequence[Any]]]


QUERIES: dict[str, Query] = {}


def ask(engine: Engine, name: str, selection: Selection | None = None) -> Answer:
    if name not in QUERIES:
        raise InputError(f"there is no query {name[:40]!r}; use {', '.join(QUERIES)}")
    with engine.connect() as connection:
        rows = QUERIES[name].compute(Scope(connection, selection or Selection()))
    return Answer(QUERIES[name].columns, [tuple(row) for row in rows])


def count_issues(engine: Engine, selection: Selection) -> int:
    with engine.connect() as connection:
        return Scope(connection, selection).count()


def next_waiting(engine: Engine, selection: Selection, after: int | None) -> int | None:
    """In the order of `waiting`, and from its start again after the last."""
    order = (issues.c.updated_at, issues.c.id)
    first = select(issues.c.id).where(issues.c.turn == "maintainer").order_by(*order).limit(1)
    with engine.connect() as connection:
        scope = Scope(connection, selection)
        place = connection.execute(select(*order).where(issues.c.id == after)).first()
        later = place and scope.rows(first.where(tuple_(*order) > tuple(place)))
        return next((int(row[0]) for row in later or scope.rows(first)), None)


def values_of(engine: Engine, column: str) -> list[str]:
    """The values that a filter can take."""
    value = issues.c[column]
    values = select(value).distinct()
    if any(index.columns[0] is value for index in issues.indexes):  # Hop from value to value.
        found = select(func.min(value).label("value")).cte(recursive=True)
        following = select(func.min(value)).where(value > found.c.value).scalar_subquery()
        values = select(found.union_all(select(following).where(found.c.value.is_not(None))))
    with engine.connect() as connection:
        return sorted(filter(None, connection.scalars(values)), key=natural)


def natural(text: str | None) -> tuple[bool, list[tuple[int, str]]]:
    """Sorts 9.2 before 10.0, and the unknown last."""
    parts = (text or "").split(".")
    return text is None, [(len(part) if part.isdigit() else 99, part) for part in parts]


def _query(name: str, columns: str) -> Callable[[Callable[[Scope], Any]], None]:
    def register(compute: Callable[[Scope], Any]) -> None:
        QUERIES[name] = Query(compute.__doc__ or "", columns.split(), compute)

    return register


@_query(
    "summary",
    "issues diagnosed needs_info no_failure share_diagnosed"
    " maintainers_turn reporters_turn answered median_reply_seconds",
)
def _summary(scope: Scope) -> Sequence[Any]:
    """totals, the share of failures diagnosed, and the median time to a first reply"""
    diagnosed, needs_info, no_failure = (scope.count(issues.c.verdict == v) for v in VERDICTS)
    turns = [scope.count(issues.c.turn == turn) for turn in ("maintainer", "reporter")]
    seconds, failures = issues.c.reply_seconds, diagnosed + needs_info
    answered = scope.count(seconds.is_not(None))
    ordered = select(seconds).where(seconds.is_not(None)).order_by(seconds)
    middle = scope.rows(ordered.offset(max(answered - 1, 0) // 2).limit(2 - answered % 2))
    median = round(sum(row[0] for row in middle) / len(middle)) if middle else None
    share = _share(diagnosed, failures)
    totals = (failures + no_failure, diagnosed, needs_info, no_failure, share)
    return scope.page([(*totals, *turns, answered, median)])


@_query("over-time", "period since until diagnosed needs_info no_failure")
def _over_time(scope: Scope) -> Sequence[Any]:
    """issues by verdict, per day, week, month, quarter or year, as their span allows"""
    by = (issues.c.verdict, issues.c.day)
    days = scope.rows(select(*by, func.count()).group_by(*by))
    if not days:
        return []
    spans = periods(*(date.fromisoformat(end(row[1] for row in days)) for end in (min, max)))
    starts = [span.first.isoformat() for span in spans]
    counts = [dict.fromkeys(VERDICTS, 0) for _ in spans]
    for verdict, day, count in days:
        counts[bisect_right(starts, day) - 1][verdict] += count
    since, until = (scope.selection.filters.get(name) for name in ("since", "until"))
    return scope.page(
        [
            (span.name, max(start, since or ""), min(str(span.last), until or "9"), *count.values())
            for span, start, count in zip(spans, starts, counts, strict=True)
        ]
    )


@_query("top-causes", "cause count title area")
def _top_causes(scope: Scope) -> Sequence[Any]:
    """every cause seen, by its number of issues"""
    cause = issues.c.cause
    counts = scope.rows(select(cause, func.count()).where(cause.is_not(None)).group_by(cause))
    ranked = scope.page(sorted(counts, key=lambda row: (-row[1], row[0])))
    return [(name, count, describe(name).title, describe(name).area) for name, count in ranked]


@_query("gpu-cuda", "generation cuda count")
def _gpu_cuda(scope: Scope) -> Sequence[Any]:
    """issues by GPU generation and CUDA version, where either is known"""
    by = (issues.c.generation, issues.c.cuda)
    cells = [row for row in scope.rows(select(*by, func.count()).group_by(*by)) if any(row[:2])]
    return scope.page(sorted(cells, key=lambda row: (-row[2], natural(row[0]), natural(row[1]))))


def _listing(scope: Scope, *order: Any, only: Sequence[ColumnElement[bool]] = ()) -> Sequence[Any]:
    # Sorting bare ids first keeps a late page as quick as an early one.
    ids = scope.narrow(select(issues.c.id).where(*only).order_by(*order))
    ids = ids.limit(scope.selection.limit).offset(scope.selection.offset)
    whole = select(*(issues.c[name] for name in ISSUE_COLUMNS.split()))
    return scope.connection.execute(
        whole.where(issues.c.id.in_(ids.correlate(None))).order_by(*order)
    ).all()


@_query("issues", ISSUE_COLUMNS)
def _issues(scope: Scope) -> Sequence[Any]:
    """the issues themselves, newest first"""
    return _listing(scope, issues.c.created_at.desc(), issues.c.id.desc())


@_query("waiting", ISSUE_COLUMNS)
def _waiting(scope: Scope) -> Sequence[Any]:
    """issues that wait for a maintainer, longest wait first"""
    return _listing(scope, issues.c.updated_at, issues.c.id, only=[issues.c.turn == "maintainer"])


@_query("questions", ISSUE_COLUMNS)
def _questions(scope: Scope) -> Sequence[Any]:
    """questions that got no answer and no ruling, newest first"""
    open_ = [issues.c.unanswered == true(), issues.c.ruling.is_(None)]
    return _listing(scope, issues.c.created_at.desc(), issues.c.id.desc(), only=open_)


@_query("outcomes", "advised worked failed maintainer no_word")
def _outcomes(scope: Scope) -> Sequence[Any]:
    """the issues where we posted a fix or an answer, by what came of it"""
    by = issues.c.outcome
    counted = scope.rows(select(by, func.count()).where(by.is_not(None)).group_by(by))
    counts = [sum(row[1] for row in counted if row[0] == outcome) for outcome in OUTCOMES]
    return scope.page([(sum(counts), *counts)])


@_query("advice", "rule advised worked failed maintainer no_word")
def _advice(scope: Scope) -> Sequence[Any]:
    """the same for each fix and answer, worst first"""
    by = (outcomes.c.rule, outcomes.c.outcome)
    counted = {r[:2]: r[2] for r in scope.rows(select(*by, func.count()).group_by(*by), outcomes)}
    rules = sorted({rule for rule, _ in counted})
    counts = {rule: [counted.get((rule, outcome), 0) for outcome in OUTCOMES] for rule in rules}

    def badness(rule: str) -> tuple[float, int]:
        """One of each kind is supposed, so that a single failure does not top the list."""
        worked, failed, maintainer, _ = counts[rule]
        return (failed + maintainer + 1) / (worked + failed + maintainer + 2), failed

    heard_of = sorted(rules, key=lambda rule: (any(counts[rule][1:3]), badness(rule)), reverse=True)
    return scope.page([(rule, sum(counts[rule]), *counts[rule]) for rule in heard_of])


@_query("unexplained", "shape count last_seen example example_issue")
def _unexplained(scope: Scope) -> Sequence[Any]:
    """errors that no rule explains, grouped by shape, commonest first"""
    shape, issue_id = unexplained.c.shape, unexplained.c.issue_id
    grouped = select(shape, func.count(), func.max(unexplained.c.day), func.max(issue_id))
    groups = scope.rows(grouped.group_by(shape), of=unexplained)
    ranked = scope.page(sorted(groups, key=lambda row: (-row[1], -row[3], row[0])))
    texts = select(shape, issue_id, unexplained.c.example)
    if len(ranked) < 1000:
        texts = texts.where(issue_id.in_({row[3] for row in ranked}))
    examples = {(row[0], row[1]): row[2] for row in scope.connection.execute(texts)}
    return [(*row[:3], examples.get((row[0], row[3]), row[0]), row[3]) for row in ranked]


@_query("rules", "rule cause level status origin enabled hits last_fired agree disagree precision")
def _rules(scope: Scope) -> Sequence[Any]:
    """every rule with its hits, the day it last fired, and its precision from feedback"""
    firing = select(hits.c.rule, func.count(), func.max(hits.c.day)).group_by(hits.c.rule)
    fired = {row[0]: tuple(row[1:]) for row in scope.rows(firing, of=hits)}
    by = (feedback.c.rule, feedback.c.agrees)
    own = select(*by, func.count()).where(~feedback.c.by_model)
    voting = scope.rows(own.group_by(*by), of=feedback)
    votes = {(rule, agrees): count for rule, agrees, count in voting}
    rows = []
    for stored in read_rules(scope.connection):
        rule = stored.rule
        agree, disagree = votes.get((rule.id, True), 0), votes.get((rule.id, False), 0)
        precision = _share(agree, agree + disagree)
        about = (rule.id, rule.cause, rule.level, rule.status, stored.origin, stored.enabled)
        rows.append((*about, *fired.get(rule.id, (0, None)), agree, disagree, precision))
    return scope.page(sorted(rows, key=lambda row: -row[6]))


@_query("readers", "reader agree disagree precision")
def _readers(scope: Scope) -> Sequence[Any]:
    """the precision of the rules, and apart from it that of the second reader"""
    by = (feedback.c.by_model, feedback.c.agrees)
    votes = {
        row[:2]: row[2] for row in scope.rows(select(*by, func.count()).group_by(*by), feedback)
    }
    rows = []
    for reader, by_model in (("rules", False), ("model", True)):
        agree, disagree = votes.get((by_model, True), 0), votes.get((by_model, False), 0)
        rows.append((reader, agree, disagree, _share(agree, agree + disagree)))
    return scope.page(rows)


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
