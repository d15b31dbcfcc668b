import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.darknet.network.samples import (
    JOIN_ERROR,
    assess_files,
    assess_post,
    causes,
    detector,
    fenced,
    rules,
    wording,
)
from triage.darknet.network.forks import ANY_LAYER
from triage.model.report import Evidence, Fact, Report
from triage.parsing.cfg import read_cfg
from triage.pipeline import assess_report

GOOD = detector()
LINES = GOOD.splitlines()
STEPS = "channels=3\nmax_batches=6000\npolicy=steps\nsteps=4800,5400\n"
SEEN_IN_A_PASTE = [
    ("classes=3", "classes=2", "filters-classes-mismatch", "filters=21"),
    ("[yolo]", "[Gaussian_yolo]", "filters-classes-mismatch", "filters=36"),
    ("[yolo]", "[region]", "filters-classes-mismatch", "filters=48"),
    ("width=416", "width=400", "input-size-invalid", "width=384 height=416"),
    ("mask=3,4,5", "mask=6,7,8", "anchors-invalid", "0 to 5"),
    ("300,300", "300,300, 400,400", "anchors-invalid", "num=7"),
    ("subdivisions=16", "subdivisions=128", "batch-subdivisions-invalid", "multiple"),
    ("channels=3\n", f"{STEPS}scales=.1\n", "cfg-malformed", "scales=.1,.1"),
]
SEEN_IN_A_FILE = [
    ("layers=-1,3", "layers=-1,2", "layer-shape-mismatch", "such as layer 3"),
    ("layers=-1,3", "layers=-1,61", "layer-shape-mismatch", "refers to layer 61"),
    ("[upsample]", "[upsampel]", "cfg-malformed", "[upsample]"),
    ("[upsample]", "[implicit_add]", "cfg-unsupported-by-fork", "[implicit_add]"),
    ("subdivisions=", "subdivision=", "cfg-malformed", "`subdivisions`"),
    ("activation=leaky", "activation=leaky # new", "cfg-malformed", "`leaky`"),
    ("height=416\n", "", "cfg-malformed", "height=416"),
    ("stride=1", "stride=one", "cfg-malformed", "as 0"),
    (", 300,300", "", "anchors-invalid", "10 numbers"),
]


def doctor(*texts, **facts):
    probed = Evidence("machine", None, "", "probe")
    report = Report(facts={name: Fact(value, probed) for name, value in facts.items()})
    for number, text in enumerate(texts):
        read = read_cfg(f"file{number}", text)
        report.sections += read.sections
        report.findings += read.findings
    return assess_report(report, rules())


@pytest.mark.parametrize(("old", "new", "cause", "says"), SEEN_IN_A_PASTE + SEEN_IN_A_FILE)
def test_a_file_gets_the_same_answer_from_parse_and_doctor(old, new, cause, says):
    text = GOOD.replace(old, new)
    parsed = assess_files(text)
    assert causes(parsed) == [cause]
    assert says in wording(parsed)
    assert parsed.diagnoses == doctor(text).diagnoses


@pytest.mark.parametrize("paste", [fenced, str, lambda text: " ".join(text.split())])
@pytest.mark.parametrize(("old", "new", "cause", "says"), SEEN_IN_A_PASTE)
def test_a_paste_is_checked(paste, old, new, cause, says):
    assessment = assess_post(paste(GOOD.replace(old, new)))
    assert causes(assessment) == [cause]
    assert says in wording(assessment)


def test_findings_name_the_lines_to_edit():
    first, second = (number for number, line in enumerate(LINES, 1) if line == "filters=24")
    assessment = assess_files(GOOD.replace("classes=3", "classes=1"))
    assert f"lines {first} and {second}" in wording(assessment)
    assert assessment.diagnoses[0].evidence[0].line == first


def test_one_unedited_head_is_told_to_change_its_classes():
    assessment = assess_files(GOOD.replace("classes=3", "classes=80", 1))
    assert "Another `[yolo]` has `classes=3`" in wording(assessment)


def test_a_deeper_network_needs_a_larger_multiple():
    assert "width=384 height=384` or `width=448" in wording(assess_files(detector(halvings=6)))
    assert causes(assess_files(detector(halvings=4, size=400))) == []


def test_a_pasted_route_is_blamed_only_when_darknet_refused_it():
    paste = fenced(GOOD.replace("layers=-1,3", "layers=-1,2"))
    assert causes(assess_post(paste)) == []
    assert "such as layer 3" in wording(assess_post(paste + JOIN_ERROR))


def test_a_pasted_fault_does_not_explain_an_unrelated_error():
    paste = fenced(GOOD.replace("width=416", "width=400"))
    assessment = assess_post(paste + "cuDNN Error: CUDNN_STATUS_MAPPING_ERROR")
    assert "input-size-invalid" not in [diagnosis.cause for diagnosis in assessment.diagnoses]


@given(st.integers(0, len(LINES)), st.integers(0, len(LINES)), st.sampled_from(["...", "(snip)"]))
def test_an_elided_cfg_raises_no_alarm(start, length, mark):
    text = "\n".join([*LINES[:start], mark, *LINES[start + length :]])
    assert causes(assess_post(fenced(text))) == []
    assert causes(assess_files(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        GOOD + GOOD.replace("classes=3", "classes=1").replace("filters=24", "filters=18"),
        "[net]\nbatch=64\nsubdivisions=16\n[convolutional]\nfilters=18\n[yolo]\nclasses=1\n",
        "[convolutional]\nfilters=18\n[yolo]\nclasses=1\nnum=9\n",
    ],
)
def test_several_cfgs_and_digests_of_edits_raise_no_alarm(text):
    assert causes(assess_post(fenced(text))) == causes(assess_files(text)) == []


def test_a_batch_of_one_is_only_a_note():
    assessment = doctor(GOOD.replace("batch=64", "batch=1").replace("sions=16", "sions=1"))
    assert causes(assessment) == []
    assert [note.cause for note in assessment.notes] == ["batch-subdivisions-invalid"]


@pytest.mark.parametrize(
    ("old", "new", "refuses", "accepts"),
    [
        ("leaky", "mish", "pjreddie", "alexeyab"),
        ("num=6\n", "num=6\nscale_x_y=1.05\n", "pjreddie", "hank"),
        ("[upsample]", "[upsample] # doubles", "alexeyab", "hank"),
        ("batch=64", "batch=64\nbatch=1", "hank", "alexeyab"),
        ("subdivisions=16", "subdivisions=128", "pjreddie", "hank"),
    ],
)
def test_what_is_a_fault_depends_on_the_fork(old, new, refuses, accepts):
    text = GOOD.replace(old, new)
    assert len(causes(doctor(text, program=f"darknet-{refuses}"))) == 1
    assert causes(doctor(text, program=f"darknet-{accepts}")) == []


def test_the_data_file_must_agree_with_the_cfg():
    assert causes(doctor(GOOD, "classes = 3\ntrain = a.txt\n")) == []
    assert causes(doctor(GOOD, "classes = 2\ntrain = a.txt\n")) == ["names-classes-mismatch"]


def test_training_must_fit_the_free_memory():
    files = detector(size=2048), "classes=3\ntrain=a.txt\n"
    assert causes(doctor(*files, gpu_memory_free="8000")) == []
    assert "subdivisions=64" in wording(doctor(*files, gpu_memory_free="1200"))


KEYS = "filters size stride pad layers from groups mask num classes antialiasing reverse random"
options = st.dictionaries(
    st.sampled_from(KEYS.split()),
    st.sampled_from(["0", "1", "2", "-1", "-1,0", "99", "999999999", "x", ",", "-.5", "9" * 5000]),
    max_size=4,
)


@given(st.lists(st.tuples(st.sampled_from(sorted(ANY_LAYER)), options), max_size=12))
def test_any_cfg_is_judged_by_its_own_lines(layers):
    text = "\n".join(LINES[:6]) + "".join(
        f"\n[{name}]" + "".join(f"\n{key}={value}" for key, value in values.items())
        for name, values in layers
    )
    assessment = doctor(text, "train=a.txt", gpu_memory_free="100000000000000000000000000000000")
    for diagnosis in assessment.diagnoses:
        first = diagnosis.evidence[0]
        assert text.splitlines()[first.line - 1].startswith(first.text)
