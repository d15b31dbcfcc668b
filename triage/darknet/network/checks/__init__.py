"""Checks of the cfgs and .data files that a report holds, whether whole or pasted in part."""

import re
from collections.abc import Iterator

from triage.darknet.findings.in_cfg import MemoryShort
from triage.darknet.network.cfgs import Cfg, data_files, report_cfgs
from triage.darknet.network.checks import heads, joins, mistyped_numbers, net, words
from triage.darknet.network.checks.locating import placed
from triage.darknet.network.memory import cfg_job
from triage.darknet.network.options import integer, lines
from triage.engine.case import Case
from triage.model.report import Finding, Report, Section

_ALWAYS = (
    words.check_layer_names, words.check_activations, words.check_options, net.check_input,
    joins.check_size, heads.check_anchors, net.check_batch, net.check_schedule,
    mistyped_numbers.check_numbers, mistyped_numbers.check_rate, heads.check_every_filters,
)  # fmt: skip
_JOIN_FAILED = re.compile(r"must output image|input layers are different|parse_shortcut", re.I)
# What a faulty cfg can lead to; any other error has a cause of its own.
_CFG_FAILURE = re.compile(
    r"must output|l\.outputs|filters|classes|batch|segmentation|floating point|corrupt|free\(\)",
    re.IGNORECASE,
)


def check_report(case: Case) -> list[Finding]:
    """One finding for each kind of fault in each cfg.

    `match.sure` is unknown to a rule where the cfg is a paste and the log fails some other way.
    """
    report, cfgs = case.report, case.once(report_cfgs)
    data = data_files(report.sections)
    pair = data[0] if len(cfgs) == len(data) == 1 else None
    errors = [error for error in case.run.errors if error.asserted]
    may_explain = not errors or _CFG_FAILURE.search(errors[0].text) is not None
    all_found = []
    for cfg in cfgs:
        if cfg.whole_file or report.intent != "solved":
            for finding in _first_of_each(_check(cfg, pair, report)):
                if cfg.whole_file or may_explain:
                    finding.values["sure"] = True
                all_found.append(finding)
    return all_found


def _check(cfg: Cfg, data: Section | None, report: Report) -> Iterator[Finding]:
    for check in _ALWAYS:
        yield from check(cfg)
    # A paste may have lost layers without a mark, so there darknet must have refused it too.
    if cfg.whole_file or (cfg.heads and _join_failed(report)):
        yield from joins.check_joins(cfg)
    if cfg.whole_file or not _network_was_built(report):
        yield from heads.check_filters(cfg)
    yield from heads.check_first_version_head(cfg)
    yield from heads.check_classes(cfg)
    if data:
        yield from heads.check_data_classes(cfg, data)
        yield from _check_memory(cfg, data, report)


def _check_memory(cfg: Cfg, data: Section, report: Report) -> Iterator[Finding]:
    free = report.facts.get("gpu_memory_free")
    if not (free and free.evidence.origin == "probe" and free.value.isdecimal() and cfg.net):
        return
    job = cfg_job(cfg) if "train" in data.options and integer(cfg.net, "batch") > 1 else None
    if job and job.mebibytes > int(free.value):
        evidence = [*lines(cfg.net, "batch", "subdivisions", "width"), free.evidence]
        yield placed(MemoryShort(needed=job.mebibytes, free=int(free.value)), cfg.net, evidence)


def _join_failed(report: Report) -> bool:
    return any(_JOIN_FAILED.search(m.text) for run in report.runs for m in run.messages)


def _network_was_built(report: Report) -> bool:
    return all(run.weights or run.training.iterations for run in report.runs) and bool(report.runs)


def _first_of_each(found: Iterator[Finding]) -> list[Finding]:
    firsts: dict[str, Finding] = {}
    for finding in found:
        if firsts.setdefault(finding.check, finding) is not finding:
            firsts[finding.check].count += 1
    return list(firsts.values())
