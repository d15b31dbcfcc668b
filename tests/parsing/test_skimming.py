"""A long log is skimmed, and must read as if it were not."""

import itertools
import re

import pytest

from benchmarks.parsing import LONG_LOGS
from tests.reports import report_of
from triage import caching
from triage.intake.console.prefixes import unprefixed
from triage.parsing import report_reader
from triage.parsing.scanner.grammar import GRAMMARS, compiled, regex

RARE = "Darknet error location: ./src/data.c, load(), line #9\nA sprocket is missing: Success\n"
LAST = " CUDA Error: out of memory\n"


def essentials(text):
    [run] = report_of(text).runs
    rare = [(m.kind, m.evidence.line, m.detail) for m in run.messages if "sprocket" in m.text]
    training = run.training
    return rare, run.errors[-1].evidence, training.iterations, training.regions, training.last


@pytest.mark.parametrize("name", LONG_LOGS)
def test_counts_and_rare_lines_survive(name, monkeypatch):
    lines = list(itertools.islice(LONG_LOGS[name][0](), 30_000))
    text = "".join([*lines[:-15], RARE, *lines[-15:], LAST])
    skimmed = essentials(text)
    monkeypatch.setattr(report_reader, "skim", lambda *_: None)
    assert skimmed == essentials(text)
    assert skimmed[0]


def test_every_copy_of_a_complaint_is_counted():
    [run] = report_of("Video-stream stopped!\n" * 100_000 + LAST).runs
    assert [message.count for message in run.messages] == [100_000, 1]


@pytest.mark.parametrize("name", LONG_LOGS)
def test_a_rare_line_in_the_middle_of_a_long_log_is_read(name):
    lines = list(itertools.islice(LONG_LOGS[name][0](), 150_000))
    text = "".join([*lines[:75_001], RARE, *lines[75_001:], LAST])
    [(_, line, _)] = essentials(text)[0]
    assert "sprocket" in "".join(text.split("\n")[line - 1 : line + 1])


def test_every_copy_of_a_complaint_about_one_file_is_counted():
    [run] = report_of("Cannot load image data/a.jpg\n" * 150_000 + LAST).runs
    assert [message.count for message in run.messages] == [150_000, 1]


def test_a_long_log_loses_its_timestamps_even_where_their_form_changes():
    lines = [f"[2024-05-17 10:00:{n % 60:02}] line {n}\n" for n in range(5000)]
    bare = "".join(f"line {n}\n" for n in range(5000))
    assert unprefixed("".join(lines)) == bare
    lines[2500] = "10:00:00.5 line 2500\n"
    assert unprefixed("".join(lines)) == bare


def test_kept_code_is_the_pattern_that_it_was_made_from():
    for pattern in (p for name in GRAMMARS for p in compiled(name).patterns.values()):
        assert regex(pattern) == re.compile(pattern)


def test_a_flipped_bit_in_a_cache_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "user_cache_path", lambda _: tmp_path)
    caching.cached("words", "", lambda: "right")
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes().replace(b"right", b"sight"))
    assert caching.cached("words", "", lambda: "right") == "right"
