"""Tells the fork, and roughly its age, from the formats that it prints.

Dates are those of the commits that introduced or removed each format in AlexeyAB's history.
"""

from dataclasses import dataclass

from triage.model.report import Fact, FactName
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement

ALEXEYAB, PJREDDIE, HANK = "darknet-alexeyab", "darknet-pjreddie", "darknet-hank"
CAFFE = "caffe-yolov3"
# hank-ai's fork grew from AlexeyAB's and kept many of its formats, and that one from pjreddie's.
_DESCENT = [PJREDDIE, ALEXEYAB, HANK, CAFFE]
_DATED_FACTS: tuple[FactName, ...] = ("program", "checkout_after", "checkout_before")


@dataclass(frozen=True, slots=True)
class Mark:
    program: str
    shows: str = ""  # Text that the statement must hold.
    after: str | None = None
    before: str | None = None


_HANK_ONLY = (
    "hank_banner hank_cuda hank_gpu hank_cpu_only hank_header hank_iteration hank_location "
    "darknet_fatal"
)
_CAFFE_ONLY = "input_blob output_blob blob_count layer_created caffe_check caffe_fatal glog_note"
_MARKS = {
    "row": [Mark(PJREDDIE, "BFLOPs"), Mark(ALEXEYAB, " BF", after="2018-05-14")],
    "shortcut_row": [Mark(PJREDDIE, "res "), Mark(ALEXEYAB, "wt = ")],
    "total_bflops": [Mark(ALEXEYAB, after="2018-05-14")],
    "iteration": [
        Mark(ALEXEYAB, "hours left", after="2020-03-31"),
        Mark(ALEXEYAB, " avg loss", after="2018-05-27"),
    ],
    "region": [
        *(Mark(HANK, text) for text in ("class_loss: ", "avg IOU=", "avg IoU")),
        Mark(ALEXEYAB, "obj: ", after="2020-11-23"),
        Mark(ALEXEYAB, "Normalizer", after="2019-06-01"),
    ],
    "table_header": [Mark(ALEXEYAB, "strd", after="2019-06-15")],
    "capability": [Mark(ALEXEYAB, "GPU:", after="2020-05-07"), Mark(ALEXEYAB, after="2019-02-06")],
    "cuda_banner": [Mark(ALEXEYAB, after="2019-12-29")],
    "cpu_only": [Mark(ALEXEYAB, after="2019-12-29")],
    "opencv_banner": [Mark(ALEXEYAB, "version:", after="2019-12-29")],
    "batch": [Mark(ALEXEYAB, after="2020-03-11")],
    "weights_loaded": [Mark(HANK, "in weights for"), Mark(ALEXEYAB)],
    "weights_seen": [Mark(ALEXEYAB, "K-images")],
    "cuda_stream": [Mark(ALEXEYAB, after="2021-02-28")],
    "cuda_location": [
        Mark(ALEXEYAB, "build time", after="2019-02-08", before="2023-05-06"),
        Mark(ALEXEYAB, "func:", after="2023-05-06"),
        Mark(ALEXEYAB, after="2019-02-08"),
    ],
    "darknet_location": [
        Mark(ALEXEYAB, "()", after="2023-05-06"),
        Mark(ALEXEYAB, after="2021-07-18"),
    ],
    "assertion_failed": [Mark(ALEXEYAB, "dark_cuda.c", after="2019-03-18", before="2021-07-18")],
    "darknet_complaint": [Mark(ALEXEYAB, "You set incorrect")],
    "hint": [
        Mark(ALEXEYAB, "-dont_show"),
        Mark(ALEXEYAB, "Try to set"),
        Mark(HANK, "fatal error handler"),
    ],
    **{name: [Mark(HANK)] for name in _HANK_ONLY.split()},
    **{name: [Mark(CAFFE)] for name in _CAFFE_ONLY.split()},
}


def note_format(reading: Reading, statement: Statement) -> None:
    marks = _MARKS.get(statement.name, ())
    mark = next((mark for mark in marks if mark.shows in statement.text), None)
    if mark is None:
        return
    facts = reading.run.facts

    def infer(name: FactName, value: str) -> None:
        facts[name] = Fact(value, statement.evidence("inferred"))

    known, after, before = map(facts.get, _DATED_FACTS)
    if known is None or _DESCENT.index(known.value) < _DESCENT.index(mark.program):
        infer("program", mark.program)
    if mark.after and (after is None or mark.after > after.value):
        infer("checkout_after", mark.after)
    if mark.before and (before is None or mark.before < before.value):
        infer("checkout_before", mark.before)
