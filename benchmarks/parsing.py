"""Measures parsing speed and memory on one core: `make benchmark`, or with --help for options.

Drain3 pins old packages, so it is installed in a throw-away environment of its own.
"""

import argparse
import compileall
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import repeat
from pathlib import Path

import msgspec

import triage
from triage.engine.rules.rule_set import RuleSet
from triage.engine.rules.schema import Rule
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.parsing import report_reader
from triage.pipeline import assess_sources
from triage.rendering.markdown import render_comment

MB = 1_000_000
PARSE = [sys.executable, "-m", "triage", "parse", "--format", "json"]
SAMPLES = Path(triage.__file__).parent / "samples"
FINAL_ERROR = " CUDA Error: out of memory\n"
DRAIN3 = """
import sys
from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig
miner = TemplateMiner(config=TemplateMinerConfig())
for line in open(sys.argv[1]):
    miner.add_log_message(line)
"""
# The measuring process is kept small, because a child inherits its parent's peak memory.
MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([time.perf_counter() - start, peak / 1024, done.stdout]))
"""


def measure(*command: object) -> tuple[float, float, str]:
    """Seconds, peak resident MB and standard output."""
    arguments = [sys.executable, "-c", MEASURE, *map(str, command)]
    seconds, peak, output = json.loads(subprocess.check_output(arguments))
    return seconds, peak, output


def training_lines() -> Iterator[str]:
    """AlexeyAB's output for yolov4-tiny with 4 subdivisions. Each line is distinct."""
    uniform = random.Random(1).uniform
    for number in range(1, sys.maxsize):
        yield f"Loaded: {uniform(0, 1):f} seconds\n"
        for layer in (30, 37) * 4:
            yield (
                f"v3 (iou loss, Normalizer: (iou: 0.07, obj: 1.00, cls: 1.00) Region {layer} Avg "
                f"(IOU: {uniform(0, 1):f}), count: {int(uniform(1, 30))}, class_loss = "
                f"{uniform(0, 20):f}, iou_loss = {uniform(0, 20):f}, "
                f"total_loss = {uniform(0, 40):f} \n"
            )
        yield f" total_bbox = {number * 90}, rewritten_bbox = {uniform(0, 1):f} % \n\n"
        loss = 300 / number**0.5
        yield (
            f" {number}: {loss + uniform(0, 1):f}, {loss:f} avg loss, 0.002610 rate, "
            f"{uniform(0, 2):f} seconds, {number * 64} images, {uniform(0, 9):f} hours left\n"
        )


def coloured_lines() -> Iterator[str]:
    for line in training_lines():
        yield re.sub(r"\d+\.\d+(?= (avg|rate))|^v3|Loaded", "\x1b[1;32m\\g<0>\x1b[0m", line)


def stamped_lines() -> Iterator[str]:
    lines = (line for lines in training_lines() for line in lines.splitlines(keepends=True))
    for number, line in enumerate(lines):
        moment = datetime(2024, 5, 17) + timedelta(seconds=number / 9)
        yield f"[{moment:%Y-%m-%d %H:%M:%S.%f}] {line}"


def missing_images() -> Iterator[str]:
    dice = random.Random(1)
    while True:
        yield f"Cannot load image data/obj/{dice.getrandbits(64):x}.jpg\n"


# Each with its size in MB, and how many times faster than Drain3 it should be read.
LONG_LOGS = {
    "training log": (training_lines, 200, 6),
    "the same with colour codes": (coloured_lines, 200, 3),
    "the same with timestamps": (stamped_lines, 200, 3),
    "flood of one complaint": (lambda: repeat("Video-stream stopped!\n"), 40, 5),
    "flood of changing names": (missing_images, 40, 5),
}


def write_log(path: Path, lines: Iterator[str], size: int) -> None:
    with path.open("w") as log:
        written = log.write("$ ./darknet detector train obj.data obj.cfg\n")
        for line in lines:
            if (written := written + log.write(line)) >= size * MB:
                break
        log.write(FINAL_ERROR)
    os.sync()  # Or writing it out would compete with the run.


def read_long_log(log: Path) -> tuple[float, float]:
    seconds, peak, output = measure(*PARSE, log)
    if json.loads(output)["runs"][-1]["errors"][-1]["message"] != "out of memory":
        raise SystemExit("the error on the last line was missed")
    return seconds, peak


def long_logs(folder: Path) -> None:
    venv.create(folder / "drain3", with_pip=True)
    python, log = folder / "drain3" / "bin" / "python", folder / "long.log"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "drain3"], check=True)
    for name, (lines, size, aim) in LONG_LOGS.items():
        write_log(log, lines(), size)
        # In turns, so that the machine's other load falls on both.
        turns = [(*read_long_log(log), measure(python, "-c", DRAIN3, log)[0]) for _ in range(5)]
        seconds, peak, theirs = map(statistics.median, zip(*turns, strict=True))
        print(
            f"{size} MB, {name}: {seconds:.2f} s, {peak:.0f} MB resident;"
            f" {theirs / seconds:.1f}x Drain3 (aim: {aim}x)"
        )
    write_log(log, training_lines(), 2000)
    print("2000 MB, training log: {:.1f} s, {:.0f} MB resident".format(*read_long_log(log)))


def small_log(folder: Path) -> Path:
    log = folder / "small.log"
    sample, lines = (SAMPLES / "no-kernel-image.log").read_text(), training_lines()
    while len(sample) < 35_000:
        sample = next(lines) + sample
    log.write_text(sample)
    return log


def start_up(log: Path) -> None:
    imports = [sys.executable, "-c", "import lark, sqlalchemy, jinja2"]
    pairs = [(measure(*PARSE[:-2], log)[0], measure(*imports)[0]) for _ in range(11)]
    ours, floor = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(
        f"{log.name}, whole process: {ours:.3f} s; the imports {floor:.3f} s; {ours / floor:.2f}x"
    )


def more_rules(rules: RuleSet, alike: bool) -> RuleSet:
    """Nine more of each rule: for messages that these posts lack, or `alike`, firing with it."""

    def variant(rule: Rule, number: int) -> Rule:
        keywords = rule.keywords if alike else tuple(f"{number}~{k}" for k in rule.keywords)
        return msgspec.structs.replace(rule, id=f"{rule.id}-{number}", keywords=keywords)

    by_pattern = [rule for rule in rules if not rule.phrasings]  # The rest would be learned again.
    return rules.changed(add=[variant(rule, number) for rule in by_pattern for number in range(9)])


def posts(folder: Path) -> None:
    texts = [
        path.read_bytes() for path in sorted(folder.iterdir()) if path.suffix in (".md", ".log")
    ]

    def rate(rules: RuleSet) -> float:
        report_reader.LAYOUTS.clear()  # Or the second pass would have seen every line before.
        start = time.perf_counter()
        for text in texts:
            render_comment(assess_sources([Source.from_bytes("post", text)], rules))
        return len(texts) / (time.perf_counter() - start)

    few = shipped_rules()
    sets = (few, more_rules(few, alike=False), more_rules(few, alike=True))
    usual, other, alike = (max(rate(rules) for _ in range(4)) for rules in sets)
    print(f"{len(texts)} posts: {usual:.0f} a second with {len(few)} rules; with ten times as many")
    print(f"  {usual / other:.2f}x slower, or {usual / alike:.2f}x if they are exact copies")


def _word(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


WORST_CASES: dict[str, Callable[[float], str]] = {
    "one 5 MB line": lambda part: "conv 3 x 3 loss/a.c: " * int(238_000 * part),
    "a million anchors that lead nowhere": lambda part: "CUDA-version: " * int(1e6 * part),
    "200,000 different line shapes": lambda part: "".join(
        f"{_word(n)} layer failed: {_word(n * 7)}\n" for n in range(int(200_000 * part))
    ),
    "quoting 1,000 deep": lambda part: "# Title\n" + ("> " * 1000 + "text\n") * int(2000 * part),
}


def worst_cases(folder: Path) -> None:
    for name, make in WORST_CASES.items():
        results = []
        for part in (0.25, 1):
            (folder / "worst.log").write_text(make(part) + "\n" + FINAL_ERROR)
            results.append(measure(*PARSE, folder / "worst.log"))
        (quarter, _, _), (whole, peak, _) = results
        print(f"{name}: {whole:.1f} s ({quarter:.1f} s for a quarter), {peak:.0f} MB resident")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the long logs")
    parser.add_argument("--log", type=Path, help="for the start-up (default: 35 KB of training)")
    parser.add_argument("--posts", type=Path, default=SAMPLES, help="a folder of .md or .log files")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    compileall.compile_dir(SAMPLES.parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["TRIAGE_DB"] = str(folder / "triage.db")
        start_up(options.log or small_log(folder))
        posts(options.posts)
        worst_cases(folder)
        if not options.quick:
            long_logs(folder)


if __name__ == "__main__":
    main()
