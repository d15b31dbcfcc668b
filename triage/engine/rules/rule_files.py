"""Reads a file of rules: a problem with its `[[detect]]` blocks, one plain rule, or an answer."""

import re
import tomllib
from collections import Counter
from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import asdict, replace

from triage.engine.rules.citations import address_of
from triage.engine.rules.schema import (
    AnswerFile,
    Detect,
    Example,
    Examples,
    Level,
    Names,
    PlainRule,
    Problem,
    Rule,
    Status,
)
from triage.errors import RuleError
from triage.patterns.compiling import syntax_fault
from triage.patterns.keywords import required_words

T = TypeVar("T")
MAX_RULE_CHARACTERS = 64_000
_RARE_LENGTH = 8  # A shorter keyword is in more posts than a statement is.
_BLOCK = re.compile(r"^(?:[ \t]*#.*\n)*[ \t]*\[\[ *detect *\]\]", re.MULTILINE)


def parse_rules(text: str, file: str) -> list[Rule]:
    """One rule for each `[[detect]]`. An id that is not stated is the file's name."""
    if len(text) > MAX_RULE_CHARACTERS:
        raise RuleError(f"{file}: a rule may have at most {MAX_RULE_CHARACTERS:,} characters")
    try:
        table = tomllib.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise RuleError(f"{file}: not valid TOML: {error}") from None
    if "detect" in table:
        problem = _shaped({"problem": stem_of(file), **table}, Problem, file)
        rules = [_rule(problem, detect, file) for detect in problem.detect]
    elif "title" in table and "cause" not in table:
        rules = [_answer(_shaped({"id": stem_of(file), **table}, AnswerFile, file))]
    else:
        rules = [Rule(**asdict(_shaped({"id": stem_of(file), **table}, PlainRule, file)))]
    for rule_id, count in Counter(rule.id for rule in rules).items():
        if count > 1:
            raise RuleError(f"{file}: id: {count} detects are called {rule_id}; give each its own")
    return [_made_ready(rule, file) for rule in rules]


def parse_rule(text: str, file: str) -> Rule:
    rule, *others = parse_rules(text, file)
    if others:
        raise RuleError(f"{file}: give one [[detect]] here; `triage kb add` takes a whole problem")
    return rule


def split_rules(text: str, file: str) -> list[tuple[Rule, str]]:
    """Each rule with a file of its own, to store, show and edit: the advice and its one detect."""
    rules = parse_rules(text, file)
    text = text.lstrip("\ufeff") if rules[0].problem else text
    starts = [block.start() for block in _BLOCK.finditer(text)] if len(rules) > 1 else [0]
    blocks = [text[a:b] for a, b in zip(starts, [*starts[1:], len(text)], strict=False)]
    if len(blocks) != len(rules) or any("fix" in _keys(block) for block in blocks if starts[0]):
        raise RuleError(f"{file}: write the fix first, then each detect under its own [[detect]]")
    advice = text[: starts[0]]
    named = "problem" in _keys(advice or text)
    return [
        (rule, _named(rule, named) + advice + (block.rstrip() + "\n" if advice else block))
        for rule, block in zip(rules, blocks, strict=True)
    ]


def advice_and_detect(text: str) -> tuple[str, str]:
    """The two halves of a text from `split_rules`, without the line that names its problem."""
    start = block.start() if (block := _BLOCK.search(text)) else len(text)
    return re.sub(r'\Aproblem = "[\w-]+"\n', "", text[:start]), text[start:]


def place_of(rule: Rule, file: str) -> str:
    """Where a fault lies, for its message."""
    return f"{file}: {rule.id}" if rule.problem and rule.id != stem_of(file) else file


def stem_of(file: str) -> str:
    name = file.replace("\\", "/").rpartition("/")[2]
    return name[:-5] if name.lower().endswith(".toml") else name


def _keys(text: str) -> set[str]:
    """Its top-level keys and tables, well enough to tell where they stand."""
    found = re.findall(r"(?m)^[ \t]*(?:\[\[? *(\w+)|(problem) *=)", text)
    return {table or key for table, key in found}


def _named(rule: Rule, named: bool) -> str:
    return "" if named or rule.problem in ("", rule.id) else f'problem = "{rule.problem}"\n'


def _shaped(table: dict[str, Any], shape: type[T], file: str) -> T:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        field = field.rstrip("`")
        raise RuleError(": ".join(filter(None, (file, field, _plainly(problem, field))))) from None


def _plainly(problem: str, field: str) -> str:
    if wrong := re.match("Invalid enum value (.*)", problem):
        on = ("message", "error", "prose", "run") + ("finding",) * ("detect" not in field)
        choices = {"on": on, "level": get_args(Level)[:3], "status": get_args(Status)}
        return f"{wrong[1]} is not allowed; use {', '.join(choices[field.rpartition('.')[2]])}"
    if "matching regex" in problem:
        return "use only lower-case letters, digits and hyphens"
    return problem.removeprefix("Object ").replace("contains unknown", "unknown")


def _rule(problem: Problem, detect: Detect, file: str) -> Rule:
    findings = _listed(detect.finding)
    return Rule(
        id=detect.id or _shaped({"id": stem_of(file)}, Detect, file).id or "",
        problem=problem.problem,
        cause=problem.cause,
        on="finding" if findings else "meaning" if detect.described else detect.on,
        statements=_listed(detect.statement),
        says=detect.says,
        findings=findings,
        pattern=detect.says if detect.pattern is None else detect.pattern,
        when=detect.when,
        level="note" if detect.note else "possibility" if detect.described else detect.level,
        status="preview" if "preview" in (problem.status, detect.status) else "stable",
        refines=detect.refines if detect.note else problem.refines + detect.refines,
        follows=detect.follows if detect.note else problem.follows + detect.follows,
        asks=problem.asks + detect.asks,
        values=problem.values | detect.values,
        seen=detect.seen,
        summary=detect.note or problem.summary,
        fix=() if detect.note else problem.fix,
        sources=problem.sources,
        examples=Examples(*(_with_finding(e, findings) for e in (detect.matches, detect.rejects))),
        phrasings=detect.described,
        question=detect.question,
    )


def _answer(file: AnswerFile) -> Rule:
    return Rule(
        id=file.id,
        cause=file.id,
        on="meaning",
        level="answer",
        status=file.status,
        title=file.title,
        summary=file.summary,
        fix=file.step,
        test=file.test,
        asks=file.asks,
        sources=file.sources,
        phrasings=file.examples,
        near_misses=file.near_misses,
    )


def _listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names


def _with_finding(
    examples: tuple[str | Example, ...], findings: tuple[str, ...]
) -> tuple[str | Example, ...]:
    """An example with `values` need not name the detect's finding again."""
    return tuple(
        replace(example, finding=findings[0])
        if findings and isinstance(example, Example) and example.values and not example.finding
        else example
        for example in examples
    )


def _made_ready(rule: Rule, file: str) -> Rule:
    for field, pattern in (("says", rule.says), ("pattern", rule.pattern)):
        if fault := syntax_fault(pattern):
            raise RuleError(f"{place_of(rule, file)}: {field}: {fault}")
    return replace(rule, keywords=_keywords(rule), sources=tuple(map(address_of, rule.sources)))


def _keywords(rule: Rule) -> tuple[str, ...]:
    """Lower-case strings, one of which is in every symptom of the rule; () if none need be."""
    ways = [required_words(rule.pattern)] if rule.pattern else []
    if rule.statements and not (rule.says and rule.says == rule.pattern):
        words = required_words(rule.says)
        ways.append(words if min(map(len, words), default=0) >= _RARE_LENGTH else rule.statements)
    return tuple(sorted(set(rule.findings).union(*ways))) if all(ways) else ()
