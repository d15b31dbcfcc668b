"""One person's posts through the pipeline, under a repository's settings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from triage.bot.policy.issue_labels import EXTRA_ITEM
from triage.bot.policy.settings import ExtraItem, Options
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.forges.posts import Post
from triage.intake.attachments import Fetched, with_attachments
from triage.intake.download import Access
from triage.intake.source import Source
from triage.model.assessment import Assessment, ChecklistItem
from triage.model.report import Evidence, Fact, Report
from triage.pipeline import assess_report, parse_sources
from triage.store.text.excerpts import Excerpt


@dataclass(frozen=True, slots=True)
class Parsed:
    """The slow half of a reading, which the server stores and uses again."""

    excerpt: Excerpt
    report: Report
    read: frozenset[str] | None = None  # The uploads' addresses; None for a stored one.
    missed: frozenset[str] = frozenset()


def parse_posts(posts: list[Source], access: Access | None) -> Parsed:
    """With no `access`, nothing is downloaded."""
    excerpt = Excerpt()
    fetched = with_attachments(posts, _as_allowed(access)) if access else Fetched(posts)
    report = parse_sources(fetched.sources, excerpt.record)
    return Parsed(excerpt, report, fetched.read, fetched.missed)


def assess_posts(
    report: Report,
    posts: Sequence[Post],
    rules: RuleSet,
    options: Options,
    second_reader: Reader | None,
) -> Assessment:
    if options.fork:
        _assume_fork(report, options.fork)
    assessment = assess_report(report, rules, second_reader=second_reader)
    if assessment.verdict == "needs-info":
        written = " ".join(post.body or "" for post in posts).lower()
        assessment.checklist += [_extra(item, written) for item in options.checklist]
    return assessment


def _as_allowed(access: Access) -> Access:
    """Only whoever runs the bot may say where it downloads from; never a repository's settings."""
    if (listed := os.environ.get("TRIAGE_ATTACHMENT_HOSTS")) is None:
        return access
    hosts = listed.replace(",", " ").split()
    return replace(access, hosts=hosts) if hosts else Access(())


def _assume_fork(report: Report, fork: str) -> None:
    """Wherever the text does not show which program it is."""
    everywhere = [report.facts, *(run.facts for run in report.runs)]
    if all(facts["program"].value == "darknet" for facts in everywhere if "program" in facts):
        program = fork if fork == "caffe-yolov3" else f"darknet-{fork}"
        for facts in everywhere:
            facts["program"] = Fact(program, Evidence("triage.yml", None, fork, "inferred"))


def _extra(item: ExtraItem, written: str) -> ChecklistItem:
    given = any(words.lower() in written for words in item.given)
    return ChecklistItem(EXTRA_ITEM, item.label, given, command=None if given else item.command)
