import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports import SAMPLE, assessed, report_of
from triage.running import kept_output
from triage.running.endings import ending_of
from triage.running.kept_output import KeptOutput
from triage.running.waste import why_wasted

FILLED = (
    "Region 23 Avg IOU: 0.4, Class: 0.5, Obj: 0.5, No Obj: 0.5, .5R: 0.1, .75R: 0.0,  count: 3\n"
)
EMPTY = FILLED.replace("0.4", "-nan").replace("count: 3", "count: 0").replace("23", "16")


def training(*losses, before=""):
    lines = (
        f"{before} {n}: {loss}, {loss} avg loss, 0.001 rate, 1.5 seconds, {n * 64} images\n"
        for n, loss in enumerate(losses, 1)
    )
    return "".join(lines)


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (training(9.5, "-nan", "-nan", "-nan"), "NaN"),
        (training(9.5, "-nan", 8.5, 7.5, 6.5), None),
        (training(*[9.5] * 20, before=EMPTY * 8), "no object"),
        (training(*[9.5] * 20, before=EMPTY * 8 + FILLED), None),
        ('Cannot load image "a.jpg"\n' * 200, "again and again"),
        ("".join(f"Cannot load image data/{n}.jpg\n" for n in range(200)), "again and again"),
        ('Cannot load image "a.jpg"\n' * 3 + training(*[9.5] * 50), None),
    ],
    ids=["NaN", "one NaN", "no labels", "an idle head", "flood", "changing flood", "a few errors"],
)
def test_only_plain_waste_is_told(output, reason):
    told = why_wasted(report_of(output).runs[0])
    assert reason in told if reason else told is None


@pytest.mark.parametrize("log", sorted(SAMPLE.parent.glob("healthy-*")), ids=lambda log: log.stem)
def test_a_healthy_run_is_not_called_wasted(log):
    assert not any(map(why_wasted, report_of(log.read_text()).runs))


def test_a_long_run_keeps_its_start_and_end_in_bounded_memory():
    output, block = KeptOutput(), training(*[9.5] * 1000).encode()
    for data in (b"first\n", *[block] * 300, b"last"):
        output.add(1, data)
    whole = output.whole()
    assert (whole[:6], whole[-6:]) == (b"first\n", b"\nlast\n")
    assert len(whole) < kept_output.HEAD + 3 * kept_output.TAIL < output.size


@given(st.lists(st.tuples(st.sampled_from([1, 2]), st.lists(st.booleans(), max_size=6))))
def test_two_streams_never_share_a_line(writes):
    output = KeptOutput()
    for stream, breaks in writes:
        output.add(stream, b"".join(b"\n" if each else b"%d" % stream for each in breaks))
    assert all(len(set(line)) <= 1 for line in output.whole().splitlines())


@pytest.mark.parametrize("code", [0xC0000005, 0xC000001D, 0xC0000135, 0xC0000409, 0xE0434352])
def test_a_windows_crash_code_is_read_as_a_failure(code):
    ending = ending_of(code, interrupted=False)
    assert (ending.failed, ending.status % 2**32) == (True, code)
    assert (
        assessed(f"C:\\darknet>darknet.exe detector test\n{ending.line}\n").verdict != "no-failure"
    )


def test_control_c_on_windows_is_no_failure():
    assert not ending_of(0xC000013A, interrupted=False).failed
