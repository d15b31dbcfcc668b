"""Fits the cut-offs of `triage/meaning/local_reader.py` on folders that have a labels.jsonl.

Use posts that the example sentences were not written from. Run it again with
TRIAGE_SENTENCE_MODEL=off for the cut-offs by words.
"""

import argparse
import json
import resource
import statistics
import time
from itertools import accumulate
from pathlib import Path

from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.meaning.local_reader import score
from triage.pipeline import assess_report, parse_sources
from triage.rendering.markdown import render_comment

ANSWER_PRECISION = 0.83  # Above the aim of 80%, since unseen posts do worse.
CAUSE_PRECISION = 0.5
QUIET_WHEN_FINE = 0.85


def lowest_for(precision, scored):
    """The lowest score above which that share is right."""
    ranked = sorted(scored, reverse=True)
    hits = accumulate(right for _, right in ranked)
    fit = [(n, hit) for n, hit in enumerate(hits, 1) if hit >= precision * n]
    given, right = fit[-1] if fit else (1, 0)
    return f"{ranked[given - 1][0]:.3f} ({right} right of {given} offered, in {len(ranked)} posts)"


def fails(label):
    """None where the label allows both."""
    if "cause" not in label:
        return label["kind"] in ("failure", "quality") if "kind" in label else None
    allowed = {label["cause"], *label.get("also", [])}
    return False if allowed == {"none"} else None if "none" in allowed else True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    rules, answers, causes, failing, seconds = shipped_rules(), [], [], {True: [], False: []}, []
    for folder in parser.parse_args().folders:
        for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
            started = time.perf_counter()
            report = parse_sources([Source.from_path(folder / label["file"])])
            render_comment(assessment := assess_report(report, rules, explain=True))
            if not assessment.nearest:  # Its console lines settle it.
                continue
            seconds.append(time.perf_counter() - started)
            scores = score(report, rules)
            if "topic" in label:
                topics = {label["topic"], *label.get("also_topics", [])}
                answers.append((scores.lead, next(iter(scores.answers)) in topics))
            if fails(label) and "cause" in label:
                name, value = next(iter(scores.causes.items()))
                allowed = {label["cause"], *label.get("also", [])}
                causes.append((value, rules.get(name).cause in allowed))
            if fails(label) is not None and not assessment.unexplained:
                failing[fails(label)].append(scores.failing)
    print("answer ", lowest_for(ANSWER_PRECISION, answers))
    print("cause  ", lowest_for(CAUSE_PRECISION, causes))
    cut = sorted(failing[False])[int(QUIET_WHEN_FINE * len(failing[False]))]
    missed = sum(value < cut for value in failing[True])
    print(f"failure {cut:.3f} ({missed} of {len(failing[True])} failures fall below it)")
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=100)[-1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"a post: median {median * 1e3:.0f} ms, 99% within {slow * 1e3:.0f} ms; {peak:.0f} MB")


if __name__ == "__main__":
    main()
