"""One person's posts through the pipeline, under a repository's settings."""

import os
from dataclasses import dataclass

from triage.bot.policy.issue_labels import EXTRA_ITEM
from triage.bot.policy.settings import ExtraItem, Options
from triage.engine.offering import Reader
from triage.engine.rules.rule_set import RuleSet
from triage.intake.attachments import DEFAULT_HOSTS, with_attachments
from triage.intake.source import Post, Source
from triage.model.assessment import Assessment, ChecklistItem
from triage.model.report import Evidence, Fact, Report
from triage.pipeline import assess_report, parse_sources
from triage.store.text.excerpts import Excerpt


@dataclass(frozen=True, slots=True)
class Reading:
    excerpt: Excerpt
    assessment: Assessment


def read_posts(
    posts: list[Source],
    rules: RuleSet,
    options: Options,
    second_reader: Reader | None,
    attachments: bool = True,
) -> Reading:
    excerpt = Excerpt()
    sources = with_attachments(posts, _attachment_hosts()) if attachments else posts
    report = parse_sources(sources, excerpt.record)
    if options.fork:
        _assume_fork(report, options.fork)
    assessment = assess_report(report, rules, second_reader=second_reader)
    if assessment.verdict == "needs-info":
        written = " ".join(s.content.body for s in posts if isinstance(s.content, Post)).lower()
        assessment.checklist += [_extra(item, written) for item in options.checklist]
    return Reading(excerpt, assessment)


def _attachment_hosts() -> tuple[str, ...]:
    """Only whoever runs the bot may say where it downloads from; never a repository's settings."""
    listed = os.environ.get("TRIAGE_ATTACHMENT_HOSTS")
    return tuple(DEFAULT_HOSTS if listed is None else listed.replace(",", " ").split())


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
