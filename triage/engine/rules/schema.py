"""The shapes of a problem's and an answer's files, and of the rules that they become."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from triage.model.report import FindingValue

Symptom = Literal["error", "message", "prose", "run", "finding", "meaning"]
Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]*\Z", max_length=80)]
Level = Literal["diagnosis", "possibility", "note", "answer"]
Status = Literal["stable", "preview"]
Sentences = Annotated[tuple[Annotated[str, Meta(max_length=500)], ...], Meta(max_length=300)]
Names = str | tuple[str, ...]


class FixStep(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    text: str = ""
    command: str = ""  # For the reporter's shell.
    snippet: str = ""  # For a file.
    when: str = ""  # The step is given only if this is true,
    unless: str = ""  # and this is false or unknown.
    use: str = ""  # The name of a file in kb/steps, whose steps take this one's place.
    # Changes to what the reporter has. The command that makes them is written for their set-up.
    rerun: str | None = None
    build: str | None = None
    cfg: str | None = None

    def changes(self) -> dict[str, str]:
        stated = {"rerun": self.rerun, "build": self.build, "cfg": self.cfg}
        return {kind: changes for kind, changes in stated.items() if changes is not None}


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    text: str = ""
    finding: str = ""  # Stands in for a probe: the check's name, with `values`.
    values: dict[str, FindingValue] = {}
    fix_has: tuple[str, ...] = ()
    possible: bool = False  # The rule gives a possibility here, for want of a fact.


class Examples(Struct, frozen=True, forbid_unknown_fields=True):
    matches: tuple[str | Example, ...] = ()
    rejects: tuple[str | Example, ...] = ()


class _Shared(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What a problem may state for all of its detects, and a detect may add to."""

    status: Status = "stable"
    refines: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    values: dict[str, str | bool] = {}  # Templates or flags, for what no field gives.


class Detect(_Shared, frozen=True, kw_only=True):
    id: Id | None = None  # The file's name, by default.
    statement: Names = ()
    says: str = ""  # What the statement's subject or message must hold.
    finding: Names = ()
    on: Literal["error", "message", "prose", "run"] = "message"
    pattern: str | None = None  # For other text than the statements; `says`, by default.
    when: str = ""
    level: Level = "diagnosis"
    seen: str = ""  # What this detect saw, said before the summary.
    note: str = ""  # Said in place of the summary and the fix.
    matches: tuple[str | Example, ...] = ()
    rejects: tuple[str | Example, ...] = ()
    described: Sentences = ()  # How people put it in words. These give only a possibility,
    question: str = ""  # with this to settle it.


class Problem(_Shared, frozen=True, kw_only=True):
    problem: Id  # The file's name, by default.
    cause: Id
    summary: str = ""
    sources: tuple[str, ...] = ()
    fix: tuple[FixStep, ...] = ()
    detect: Annotated[tuple[Detect, ...], Meta(min_length=1, max_length=50)]


class AnswerFile(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    id: Id
    title: Annotated[str, Meta(min_length=1, max_length=120)]
    summary: str
    sources: tuple[str, ...] = ()
    status: Status = "stable"
    asks: tuple[str, ...] = ()
    examples: Sentences = ()
    near_misses: Sentences = ()
    step: tuple[FixStep, ...] = ()
    test: tuple[FixStep, ...] = ()  # An answer that has one is for a complaint.


class PlainRule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A file without `[[detect]]`: one pattern and its advice."""

    id: Id
    cause: Id
    on: Symptom
    pattern: str = ""
    when: str = ""
    level: Level = "diagnosis"
    status: Status = "stable"
    refines: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    summary: str
    fix: tuple[FixStep, ...] = ()
    sources: tuple[str, ...] = ()
    examples: Examples = Examples()
    keywords: tuple[str, ...] = ()  # Derived from the patterns and names, never written by hand.


class Rule(PlainRule, frozen=True, kw_only=True, omit_defaults=True):
    problem: str = ""  # Empty for a plain rule. Rules of one problem give the same advice.
    statements: tuple[str, ...] = ()
    says: str = ""
    findings: tuple[str, ...] = ()
    values: dict[str, str | bool] = {}
    seen: str = ""
    # For `on = "meaning"`: an answer, or a described cause.
    phrasings: tuple[str, ...] = ()
    near_misses: tuple[str, ...] = ()
    question: str = ""
    title: str = ""
    test: tuple[FixStep, ...] = ()

    @property
    def is_answer(self) -> bool:
        """It is stored, switched and overridden like any rule. Its `cause` is its own id."""
        return self.level == "answer"
