"""However a log is saved or pasted, it reads and is diagnosed the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.intake.manglers import EXACT, LOOSE, hard_wrapped
from tests.intake.samples import LOGS, lines_of, read
from triage.engine.rules.shipped import shipped_rules
from triage.errors import InputError
from triage.intake.source import Source
from triage.pipeline import assess_sources

logs = st.sampled_from(list(LOGS.values()))


def causes(data):
    assessment = assess_sources([Source.from_bytes("log", data)], shipped_rules())
    return [diagnosis.cause for diagnosis in assessment.diagnoses]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("form", EXACT)
def test_every_line_and_its_number_survive(log, form):
    expected = {n: line.strip() for n, line in enumerate(LOGS[log].split("\n"), 1) if line}
    assert lines_of(read(EXACT[form](LOGS[log]))) == expected


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("form", LOOSE)
def test_the_diagnosis_survives(log, form):
    assert causes(LOOSE[form](LOGS[log])) == causes(LOGS[log].encode()) != []


@given(logs, st.data())
def test_colouring_quoting_flattening_and_reencoding_together_change_no_diagnosis(log, data):
    text = log
    for place in sorted(data.draw(st.lists(st.integers(0, len(log)), max_size=8)), reverse=True):
        code = data.draw(st.sampled_from(["0", "1;31", "38;5;208", "0;38;2;255;255;255"]))
        text = f"{text[:place]}\x1b[{code}m{text[place:]}"
    quote = data.draw(st.sampled_from(["", "> ", ">", "> > "]))
    lines = text.splitlines()
    ends = data.draw(st.lists(st.booleans(), min_size=len(lines), max_size=len(lines)))
    line_end = data.draw(st.sampled_from(["\n", "\r\n"])) + quote
    text = quote + "".join(
        a + (line_end if end else " ") for a, end in zip(lines, ends, strict=True)
    )
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"]))
    assert causes(text.encode(encoding)) == causes(log.encode())


@given(logs, st.integers(50, 140))
def test_wrapping_at_any_width_changes_no_diagnosis(log, width):
    assert causes(hard_wrapped(log, width).encode()) == causes(log.encode())


@given(st.binary() | st.text("`*_>#[]()!<-\n\r\x1b\b &;a1:|").map(str.encode))
def test_any_bytes_are_read_or_refused_and_lines_are_never_invented(data):
    try:
        lines = lines_of(read(data))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert max(lines, default=0) <= data.count(b"\n") + data.count(b"\r") + 1
