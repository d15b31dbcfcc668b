"""Stores local logs and posts as issues, so that the dashboard is useful without GitHub."""

import hashlib
import os
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.errors import InputError
from triage.intake.source import Source
from triage.model.assessment import Assessment, Verdict
from triage.pipeline import assess_report, parse_sources
from triage.rendering.markdown import render_comment
from triage.store.issues import Issue, save_issue
from triage.store.text.excerpts import Excerpt


def read_and_keep(
    sources: Iterable[Source], rules: RuleSet, second_reader: Reader | None = None
) -> tuple[Excerpt, Assessment]:
    """The pipeline, keeping an excerpt of the text as it streams by."""
    excerpt = Excerpt()
    report = parse_sources(sources, excerpt.record)
    return excerpt, assess_report(report, rules, second_reader=second_reader)


def files_in(path: Path) -> dict[Path, str]:
    """`path` itself, or the files below it, each with its name from there.

    Hidden ones are passed over, as are `triage kb eval`'s labels.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return {path: path.name}
    files: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=_refuse_folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(folder, n) for n in names if not n.startswith(".") and n != "labels.jsonl"]
    return {file: file.relative_to(path).as_posix() for file in sorted(files) if file.is_file()}


def import_file(
    engine: Engine, rules: RuleSet, path: Path, name: str, repository: str
) -> tuple[int, Verdict]:
    """The issue is dated as the file is. The same content again replaces its earlier copy."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            excerpt, assessment = read_and_keep([Source.from_stream(name, file)], rules)
        # One date from a wrong clock would stretch every chart to reach it.
        written = datetime.fromtimestamp(min(max(path.stat().st_mtime, 0), time.time()), UTC)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    title = assessment.report.title or name
    issue = Issue(
        repository=repository, number=None, title=title, created_at=written, digest=digest
    )
    issue_id = save_issue(engine, issue, excerpt, assessment, render_comment(assessment))
    return issue_id, assessment.verdict


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot list {error.filename}: {error.strerror}")
