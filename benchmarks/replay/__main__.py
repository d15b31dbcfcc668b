"""python -m benchmarks.replay --work FOLDER alexeyab=CHECKOUT [hank=CHECKOUT ...]

docs/measurements.md says how to build the checkouts, and what the outcomes mean.
"""

import argparse
import csv
import re
import shutil
import signal
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple, fields
from pathlib import Path

from benchmarks.replay import own_terminal
from benchmarks.replay.bench import Bench
from benchmarks.replay.replaying import Outcome, Replay
from benchmarks.replay.table import Mistake, read_table

RESULTS = Path(__file__).parent / "results"
# Each way to get help: how it is played, the outcome that counts, and the share that must have it.
WAYS = {
    "reply": (Replay.play, "fixed", 0.9),
    "run": (own_terminal.by_run, "named", 0.95),
    "fix": (own_terminal.by_fix, "fixed", 0.9),
    "fix-three": (own_terminal.by_fix, "fixed", 0.9),
}


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checkouts", nargs="+", metavar="NAME=CHECKOUT")
    parser.add_argument("--work", type=Path, required=True, help="logs and replies are kept here")
    parser.add_argument("--way", choices=WAYS, default="reply")
    parser.add_argument("--only", default="", help="a pattern for ID.NAME")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--record", action="store_true", help=f"update {RESULTS.name}/WAY.tsv")
    options = parser.parse_args()
    # A background job ignores Ctrl+C, and so would the programs that we must stop with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    named = (checkout.split("=", 1) for checkout in options.checkouts)
    bench = Bench({name: Path(path).resolve() for name, path in named}, options.work.resolve())
    bench.train_weights()
    play, good, target = WAYS[options.way]
    listed = replays(options.way)
    wanted = [
        (mistake, program)
        for mistake, program in listed
        if program in bench.checkouts and can_run(mistake)
        if re.search(options.only, f"{mistake.id}.{program}")
    ]
    outcomes = []
    with ThreadPoolExecutor(options.jobs) as pool:
        started = [pool.submit(lambda each: play(Replay(bench, *each)), each) for each in wanted]
        for outcome in (replay.result() for replay in as_completed(started)):
            print("{:36} {:16}{:31} {:10}{}".format(*astuple(outcome)), flush=True)
            outcomes.append(outcome)
            if options.record:
                record(RESULTS / f"{options.way}.tsv", outcome, listed)
    counts = Counter(outcome.outcome for outcome in outcomes)
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    return int(counts[good] < target * len(outcomes) or counts["worse"] > 0)


def replays(way: str) -> list[tuple[Mistake, str]]:
    table = [mistake for mistake in read_table() if mistake.lies_in or "fix" not in way]
    if way != "fix-three":
        return [(mistake, program) for mistake in table for program in mistake.on]
    forks = ("alexeyab", "pjreddie", "hank")
    drawn = {(m.id, fork): (m, fork) for fork in forks for m in own_terminal.triples(table, fork)}
    return list(drawn.values())


def can_run(mistake: Mistake) -> bool:
    has_gpu, has_nvcc = (shutil.which(name) is not None for name in ("nvidia-smi", "nvcc"))
    return {"gpu": has_gpu, "nvcc-without-gpu": has_nvcc and not has_gpu}.get(mistake.needs, True)


def record(path: Path, outcome: Outcome, listed: list[tuple[Mistake, str]]) -> None:
    """No one machine can run them all, so the rows of the others are kept."""
    lines = path.read_text().splitlines()[1:] if path.exists() else []
    rows = {tuple(row[:2]): row for row in [*csv.reader(lines, delimiter="\t"), astuple(outcome)]}
    keys = [(mistake.id, program) for mistake, program in listed]
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(field.name for field in fields(Outcome))
        writer.writerows(rows[key] for key in keys if key in rows)


sys.exit(main())
