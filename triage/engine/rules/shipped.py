"""Reads the knowledge base that ships in `kb/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from triage.engine.rules.rule_files import parse_rules
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import FixStep, Rule


@dataclass(frozen=True, slots=True)
class Cause:
    id: str
    title: str
    area: str


def problem_files() -> dict[str, str]:
    """Each shipped problem's text, by its path below `kb/problems`."""
    areas = [area for area in files("triage.kb").joinpath("problems").iterdir() if area.is_dir()]
    found = {
        f"{area.name}/{file.name}": file.read_text(encoding="utf-8")
        for area in areas
        for file in area.iterdir()
        if file.name.endswith(".toml")
    }
    return dict(sorted(found.items()))


def answer_files() -> dict[str, str]:
    """Each shipped answer's text, by its path below `kb`."""
    paths = (f"answers/{name}.toml" for name in names_in("answers"))
    return {path: read_text(path) for path in paths}


@cache
def shipped_rules() -> RuleSet:
    """The shipped rules straight from their files, with no database."""
    texts = problem_files() | answer_files()
    return RuleSet(rule for path, text in texts.items() for rule in parse_rules(text, path))


@cache
def causes() -> dict[str, Cause]:
    return {
        cause: Cause(cause, title, area)
        for area in names_in("causes")
        for cause, title in read_table(f"causes/{area}.toml").items()
    }


def describe(cause: str) -> Cause:
    """A maintainer's own rule may bring a cause that the shipped list lacks."""
    return causes().get(cause) or Cause(cause, cause.replace("-", " ").capitalize(), "other")


def title_of(rule: Rule) -> str:
    return rule.title or describe(rule.cause).title


@cache
def shared_step_names() -> list[str]:
    return sorted([*names_in("steps"), *_steps_in_problems()])


@cache
def shared_steps(name: str) -> tuple[FixStep, ...]:
    return msgspec.convert(tomllib.loads(_shared_text(name))["fix"], tuple[FixStep, ...])


def shared_texts(steps: tuple[FixStep, ...]) -> dict[str, str]:
    """The files of the shared steps that these use, by name."""
    texts: dict[str, str] = {}
    for name in (step.use for step in steps if step.use in shared_step_names()):
        texts |= {name: _shared_text(name), **shared_texts(shared_steps(name))}
    return texts


@cache
def _shared_text(name: str) -> str:
    return read_text(_steps_in_problems().get(name, f"steps/{name}.toml"))


@cache
def _steps_in_problems() -> dict[str, str]:
    return {name: f"problems/{path}.toml" for name, path in read_table("released.toml").items()}


def read_table(path: str) -> dict[str, Any]:
    return tomllib.loads(read_text(path))


def read_text(path: str) -> str:
    return files("triage.kb").joinpath(path).read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    names = (file.name for file in files("triage.kb").joinpath(folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))
