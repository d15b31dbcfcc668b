import math
import struct

import pytest

from tests.doctor.bench import FIRST_LAYER, HEAD, SET_UP, causes, doctor, only, weights, write

pytestmark = pytest.mark.usefixtures("project")
WHOLE = FIRST_LAYER + HEAD


@pytest.mark.parametrize(
    "content",
    [
        weights(),
        weights(seen=64 * 6000 - 1),
        weights(FIRST_LAYER),
        struct.pack("<iiiI", 0, 1, 0, 0) + bytes(4 * WHOLE),
    ],
    ids=["whole", "nearly done", "backbone", "old header"],
)
def test_fit_for_training(content):
    assert causes(doctor(*SET_UP, write("a.weights", content))) == []


@pytest.mark.parametrize(
    ("content", "cause", "words"),
    [
        (b"\n<!DOCTYPE html><html>", "download-link-broken", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "download-link-broken", "LFS"),
        (b"", "weights-mismatch", "empty"),
        (b"PK\3\4" + bytes(99), "weights-mismatch", "PyTorch"),
        (weights()[:-10], "weights-mismatch", "incomplete"),
        (weights(WHOLE + 7), "weights-mismatch", "another cfg"),
        (weights(FIRST_LAYER + 255 * 5), "weights-mismatch", "classes=80"),
        (weights(seen=64 * 6000), "weights-already-trained", "iteration 6000"),
        (weights(value=math.nan), "training-diverged", "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unfit_for_training(content, cause, words):
    assert words in only(doctor(*SET_UP, write("a.weights", content)), cause).summary


@pytest.mark.parametrize(
    ("content", "cause", "for_detection"),
    [
        (weights(seen=64 * 6000), "weights-already-trained", []),
        (weights(FIRST_LAYER), "weights-mismatch", ["weights-mismatch"]),
    ],
    ids=["finished", "backbone"],
)
def test_what_depends_on_the_use_is_a_note_until_that_is_known(content, cause, for_detection):
    files = "obj.cfg", write("a.weights", content)
    assessment = doctor(*files)
    assert causes(assessment) == []
    assert cause in [note.cause for note in assessment.notes]
    assert causes(doctor(*files, detect=True)) == for_detection
