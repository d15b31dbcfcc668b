import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports import SAMPLE
from triage.engine.rules.shipped import shipped_rules
from triage.model.passage import DOUBTFUL_DIGIT, Passage
from triage.parsing.layout import Layouts
from triage.parsing.reader_registry import READERS
from triage.parsing.report_reader import read_report
from triage.parsing.scanner.compiler import compile_grammar
from triage.parsing.scanner.grammar import GRAMMARS, compiled
from triage.parsing.scanner.scan import scan
from triage.pipeline import assess_report
from triage.rendering.markdown import render_comment

WORDS = [
    *SAMPLE.read_text().split(),
    "\n",
    "\r",
    "9" * 5000,
    "٣",
    "²",
    DOUBTFUL_DIGIT,
    "[net]",
    "İ",
]
JUMBLES = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=60).map(" ".join)


@given(JUMBLES, st.sampled_from(["title", "mixed", "console", "image"]))
def test_any_text_is_assessed_and_its_evidence_lies_inside_it(text, kind):
    report = read_report([Passage("text", 1, text, kind)])
    lines = text.split("\n")
    for message in (message for run in report.runs for message in run.messages):
        assert message.evidence.text in lines[message.evidence.line - 1]
    assessment = assess_report(report, shipped_rules())
    assert bool(render_comment(assessment)) == bool(
        assessment.verdict != "no-failure" or assessment.answers
    )


@given(JUMBLES)
def test_statements_never_overlap(text):
    edges = [edge for match in scan(text.replace("\n", " ")) for edge in (match.start, match.end)]
    assert edges == sorted(edges)


def test_free_text_ends_at_the_next_statement():
    line = "CUDA Error: out of memory Total BFLOPS 5.448"
    assert [line[m.start : m.end] for m in scan(line)] == [
        "CUDA Error: out of memory",
        "Total BFLOPS 5.448",
    ]


def test_a_doubtful_digit_gives_no_fact():
    line = f"0 : compute_capability = 7{DOUBTFUL_DIGIT}0, cudnn_half = 1"
    facts = read_report([Passage("shot.png", 1, line, "image")]).runs[0].facts
    assert "compute_capability" not in facts
    assert facts["cudnn_half"].value == "1"


def test_the_cache_of_shapes_is_bounded():
    layouts = Layouts()
    for length in range(1, 2000):
        layouts[b"-" * length], layouts[b"=" * length]
    assert sum(map(len, layouts)) < 2_100_000


def test_every_reader_names_a_statement():
    assert set(READERS) <= {kind.name for name in GRAMMARS for kind in compiled(name).statements}


def test_a_statement_with_nothing_to_find_it_by_is_refused():
    with pytest.raises(ValueError, match="number has no literal"):
        compile_grammar("test", "output: number\nnumber: /\\d+/\n")
