"""The filters that every named query takes, on a page, in the API and on the command line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import ColumnElement, func, or_, select

from triage.darknet.gpu.catalogue import look_up
from triage.errors import InputError
from triage.store.standing import RULINGS
from triage.store.tables import hits, issues, outcomes, unexplained
from triage.store.text.search import mentions

UNKNOWN = "unknown"  # Selects the issues that lack a value.
MAX_VALUE = 300
OUTCOMES = ("worked", "failed", "maintainer", "no-word")
FORKS = {
    "alexeyab": "darknet-alexeyab",
    "pjreddie": "darknet-pjreddie",
    "hank": "darknet-hank",
    "caffe": "caffe-yolov3",
}


@dataclass(frozen=True, slots=True)
class Filter:
    label: str
    help: str
    choices: tuple[str, ...] = ()


FILTERS = {
    "search": Filter(
        "Search", "words that must all be in the title or the text; a number; an author"
    ),
    "repository": Filter("Repository", "owner/name, or the name given to `triage import`"),
    "host": Filter("Site", "such as codeberg.org; `github` for GitHub and imported files"),
    "since": Filter("From", "opened on or after this day (UTC), as 2024-05-17"),
    "until": Filter("To", "opened on or before this day"),
    "verdict": Filter(
        "Verdict", "as a ruling leaves it", ("diagnosed", "needs-info", "no-failure")
    ),
    "cause": Filter("Cause", "the first diagnosis, or a maintainer's correction"),
    "turn": Filter("Whose turn", "who should act next", ("maintainer", "reporter", "nobody")),
    "state": Filter("State", "on its forge", ("open", "closed")),
    "gpu": Filter("GPU", "the model, such as RTX 3090"),
    "generation": Filter("Generation", "the GPU's generation, such as Turing"),
    "capability": Filter("Capability", "compute capability, such as 7.5"),
    "cuda": Filter("CUDA", "runtime version, such as 11.4, or 11 for all of those"),
    "os": Filter("OS", "operating system", ("linux", "windows", "macos", UNKNOWN)),
    "fork": Filter("Fork", "which program", (*FORKS, UNKNOWN)),
    "rule": Filter("Rule", "a rule that fired, in any role"),
    "shape": Filter("Unexplained error", "as the unexplained query spells it"),
    "review": Filter("Review", "a maintainer's word", ("confirmed", "corrected", UNKNOWN)),
    "ruling": Filter("Ruling", "a maintainer's; `none` for no ruling", (*RULINGS, "none")),
    "advice": Filter("Advice", "a rule or an answer that was posted"),
    "outcome": Filter("Outcome", "the result of our latest advice", (*OUTCOMES, UNKNOWN)),
    "answered": Filter("Answered", "by the bot or a maintainer", ("yes", "no")),
}


class Backwards(InputError):
    def __init__(self, filters: dict[str, str]) -> None:
        super().__init__(f"since ({filters['since']}) is after until ({filters['until']})")
        self.filters = filters


@dataclass(frozen=True, slots=True)
class Selection:
    """Checked filter values, and which of the answer's rows are wanted."""

    filters: Mapping[str, str] = field(default_factory=dict)
    limit: int | None = None
    offset: int = 0

    @classmethod
    def parse(cls, given: Mapping[str, str | None]) -> "Selection":
        """From filters, `limit` and `offset` as text. An empty value is no filter."""
        values = {name: text.strip() for name, text in given.items() if text and text.strip()}
        limit, offset = whole_number("limit", values), whole_number("offset", values)
        filters = {name: _checked(name, text) for name, text in values.items()}
        if filters.get("since", "") > filters.get("until", "9999-12-31"):
            raise Backwards(filters)
        return cls(filters, limit, offset or 0)

    def conditions(self, dialect: str) -> list[ColumnElement[bool]]:
        return [_condition(name, value, dialect) for name, value in self.filters.items()]


def whole_number(name: str, values: dict[str, str]) -> int | None:
    """Takes `name` out of `values`."""
    text = values.pop(name, None)
    if text is not None and not (text.isascii() and text.isdigit() and len(text) < 8):
        raise InputError(f"{name} must be a whole number below 10,000,000, not {text[:40]!r}")
    return None if text is None else int(text)


def _checked(name: str, value: str) -> str:
    if name not in FILTERS:
        raise InputError(f"there is no filter {name[:40]!r}; use {', '.join(FILTERS)}")
    if len(value) > MAX_VALUE:
        raise InputError(f"{name} may have at most {MAX_VALUE} characters")
    value = value.replace("\0", "").encode("utf-8", "replace").decode()
    if name in ("since", "until"):
        try:
            return date.fromisoformat(value).isoformat()
        except ValueError:
            raise InputError(f"{name} must be a day such as 2024-05-17, not {value!r}") from None
    choices = FILTERS[name].choices
    if choices and value.lower() not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return _as_stored(name, value)


def _as_stored(name: str, value: str) -> str:
    if name in ("search", "shape"):
        return value
    if value.lower() == UNKNOWN:
        return UNKNOWN
    match name:
        case "gpu":
            model = look_up(value)
            return model.name if model else value
        case "generation":
            return value.title()
        case "cuda":
            return ".".join(value.lower().split(".")[:2])
    return value.lower()


def _condition(name: str, value: str, dialect: str) -> ColumnElement[bool]:
    match name:
        case "search":
            return or_(issues.c.id.in_(mentions(value, dialect)), *_named_by(value))
        case "since":
            return issues.c.day >= value
        case "until":
            return issues.c.day <= value
        case "rule":
            fired = select(hits.c.issue_id).where(hits.c.rule == value)
            return issues.c.id.in_(fired.correlate(None))
        case "shape":
            shaped = select(unexplained.c.issue_id).where(unexplained.c.shape == value)
            return issues.c.id.in_(shaped.correlate(None))
        case "advice":
            posted = select(outcomes.c.issue_id).where(outcomes.c.rule == value)
            return issues.c.id.in_(posted.correlate(None))
        case "ruling":
            return issues.c.ruling.is_(None) if value == "none" else issues.c.ruling == value
        case "host" if value == "github":
            return issues.c.host == ""
        case "answered":
            seconds = issues.c.reply_seconds
            return seconds.is_not(None) if value == "yes" else seconds.is_(None)
        case "cuda" if value.isdigit():
            return issues.c.cuda.startswith(f"{value}.")
        case "fork" if value == UNKNOWN:
            return issues.c.program.is_(None) | issues.c.program.not_in(FORKS.values())
        case "fork":
            return issues.c.program == FORKS[value]
    absent = value == UNKNOWN and issues.c[name].nullable
    return issues.c[name].is_(None) if absent else issues.c[name] == value


def _named_by(text: str) -> list[ColumnElement[bool]]:
    """The issues with this number, or by this author."""
    found = []
    if number := re.fullmatch(r"#?([0-9]{1,9})", text):
        found.append(issues.c.number == int(number[1]))
    if login := re.fullmatch(r"@?([\w.-]+)", text, re.ASCII):
        found.append(func.lower(issues.c.author) == login[1].lower())
    return found
