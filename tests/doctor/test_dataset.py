import codecs
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.doctor.bench import JPEG, SET_UP, causes, doctor, edit, only, places, steps, write
from tests.doctor.programs import ALEXEYAB, HANK, PJREDDIE, elf
from triage.doctor.project import dataset
from triage.doctor.project.labels import label_path, read_boxes

pytestmark = pytest.mark.usefixtures("project")
TEXT_FILES = ["obj.data", "obj.cfg", "obj.names", "train.txt"]
THUMBNAIL = b"\xff\xd8\xff\xe1\0\6\xff\xd8\xff\xd9"


def test_a_sound_set_up_raises_nothing_and_is_not_changed():
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = contents()
    assessment = doctor(*SET_UP)
    assert (causes(assessment), assessment.verdict) == ([], "no-failure")
    assert contents() == before


@pytest.mark.parametrize("file", TEXT_FILES)
@pytest.mark.parametrize(("fork", "accepted"), [(b"", 0), (PJREDDIE, 0), (ALEXEYAB, 1), (HANK, 1)])
def test_crlf_is_a_problem_unless_the_fork_accepts_it(file, fork, accepted):
    elf("darknet", fork)
    edit(file, "\n", "\r\n")
    assert causes(doctor(*SET_UP)) == ([] if accepted else ["line-endings"])


@pytest.mark.parametrize("file", TEXT_FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_an_encoding_is_the_only_fault_that_it_causes(file, encoding):
    elf("darknet", ALEXEYAB)
    write(file, Path(file).read_text().encode(encoding))
    assert places(only(doctor(*SET_UP), "line-endings")) == [(file, 1)]


def test_one_command_mends_every_file():
    edit("train.txt", "\n", "\r\n")
    edit("obj.names", "\n", "\r")
    assert "obj.names train.txt" in steps(only(doctor(*SET_UP), "line-endings"))


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (b"", "an empty file"),
        (b"<html>", "not an image"),
        (JPEG[:-2], "cut short"),
        (THUMBNAIL + JPEG[2:-2], "cut short"),
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "cut short"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "OpenCV only"),
    ],
)
def test_an_unreadable_image(content, remark):
    write("obj/1.jpg", content)
    diagnosis = only(doctor(*SET_UP), "image-not-loadable")
    assert places(diagnosis) == [("train.txt", 2)]
    assert remark in diagnosis.evidence[0].text


def test_readable_images():
    elf("darknet", HANK)
    write("obj/0.jpg", THUMBNAIL + JPEG[2:] + b"a camera's trailer" * 9)
    write("obj/1.jpg", b"RIFF\0\0\0\0WEBPVP8 ")
    assert causes(doctor(*SET_UP)) == []


@pytest.mark.linux
def test_faulty_list_lines_are_grouped_with_one_of_each_kind_shown():
    missing = "".join(f"gone/{number}.jpg\n" for number in range(1200))
    write("train.txt", missing + "obj/0.jpg \nobj\n\n")
    diagnosis = only(doctor(*SET_UP), "image-not-loadable")
    assert [line for _, line in places(diagnosis)] == [1, 1201, 1202, 1203]
    assert "Missing images: 1,200." in diagnosis.summary


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("2 0.5 0.5 1 1.00000001", None),
        ("0\t.5 5e-1 0.1 0.1\r", None),
        ("0 .5 .5 .1 .1 1 .5 .5 .1 .1", None),
        ("3 0.5 0.5 0.1 0.1", "class_id"),
        ("-1 0.5 0.5 0.1 0.1", "class_id"),
        ("1 8 5 8 8", "pixels"),
        ("1 0.5 1.01 0.1 0.1", "coordinates"),
        ("1 0.5 0.5 0 0.1", "coordinates"),
        ("1 0.5 0.5 -0.1 0.1", "coordinates"),
        ("1.0 0.5 0.5 0.1 0.1", "malformed"),
        ("cat 0.5 0.5 0.1 0.1", "named"),
        ("1 0,5 0,5 0,1 0,1", "commas"),
        ("0 .5 .5 .1 .1 1 .5 .5 .1 .1 0 .5 .5 .1 .1", None),
        ("0 .1 .1 .9 .1 .5 .9", "outline"),
        ("1 nan 0.5 0.1 0.1", "malformed"),
        ("1 0.5 0.5 0.1 0.1 0.98", "malformed"),
    ],
)
def test_label_lines(line, fault):
    assert {kind for _, _, kind in read_boxes(f"\n{line}\n", 3)} == {fault}


@given(st.lists(st.text("0123456789.e-+ x", max_size=30), max_size=5))
def test_every_label_line_with_text_is_judged(lines):
    judged = {number for number, _, _ in read_boxes("\n".join(lines), 3)}
    assert judged == {number for number, line in enumerate(lines, 1) if line.strip()}


def test_each_label_fault_names_its_file_and_line():
    write("obj/0.txt", "0 .5 .5 .1 .1\n3 .5 .5 .1 .1\n")
    write("obj/1.txt", "1 8 5 8 8\n")
    write("obj/2.txt", codecs.BOM_UTF8 + b"0 .5 .5 .1 .1\n")
    Path("obj/3.txt").unlink()
    missing, invalid = doctor(*SET_UP).diagnoses
    assert (missing.cause, places(missing)) == ("label-file-missing", [("valid.txt", 1)])
    assert places(invalid) == [("obj/0.txt", 2), ("obj/1.txt", 1), ("obj/2.txt", 1)]


def test_empty_label_files_are_a_fault_only_if_all_are():
    for number in range(4):
        assert causes(doctor(*SET_UP)) == []
        write(f"obj/{number}.txt", "")
    assert causes(doctor(*SET_UP)) == ["label-invalid"]


@pytest.mark.parametrize(
    ("image", "alexeyab", "pjreddie", "hank"),
    [
        ("a/images/b.jpg", "a/images/b.txt", "a/labels/b.txt", "a/images/b.txt"),
        ("a/images/val2017/b.png", *["a/labels/val2017/b.txt"] * 2, "a/images/val2017/b.txt"),
        ("a/JPEGImages/b.jpg", "a/labels/b.txt", "a/labels/b.txt", "a/JPEGImages/b.txt"),
        ("a/straw.jpg", "a/straw.txt", "a/stlabels.txt", "a/straw.txt"),
        ("a/b.jpeg", "a/b.txt", None, "a/b.txt"),
        ("a/b.Jpg", None, None, "a/b.txt"),
    ],
)
def test_where_each_fork_looks_for_labels(image, alexeyab, pjreddie, hank):
    found = [label_path(image, fork) for fork in ("alexeyab", "pjreddie", "hank")]
    assert found == [alexeyab, pjreddie, hank]


def test_a_labels_folder_suits_only_pjreddie():
    write("set/images/a.jpg", JPEG)
    write("set/labels/a.txt", "0 .5 .5 .1 .1\n")
    write("train.txt", "set/images/a.jpg\n")
    assert "in the same folder" in steps(only(doctor(*SET_UP), "label-file-missing"))
    elf("darknet", PJREDDIE)
    assert causes(doctor(*SET_UP)) == []


def test_a_classifier_needs_no_label_files():
    write("obj.data", "classes=2\ntrain=train.txt\nlabels=obj.names\nbackup=backup\n")
    Path("obj/0.txt").unlink()
    assert causes(doctor("obj.data")) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "cause", "place"),
    [
        ("obj.names", "fox\n", "", "names-classes-mismatch", ("obj.names", None)),
        ("obj.names", "fox\n", "fox\n\n", "names-classes-mismatch", ("obj.names", 4)),
        ("obj.data", "train.txt", "gone.txt", "file-not-found", ("obj.data", 2)),
        ("obj.data", "obj.names", "gone.names", "file-not-found", ("obj.data", 4)),
        ("obj.data", "= backup", "= gone", "backup-dir-missing", ("obj.data", 5)),
        ("valid.txt", "obj/3.jpg", "", "train-list-empty", ("obj.data", 3)),
        ("obj.cfg", "filters=24", "filters=255", "filters-classes-mismatch", ("obj.cfg", 18)),
        ("obj.cfg", "64\nsubdivisions=16", "1", "batch-subdivisions-invalid", ("obj.cfg", 2)),
    ],
)
def test_a_planted_fault(file, old, new, cause, place):
    edit(file, old, new)
    assert place in places(only(doctor(*SET_UP), cause))


def test_darknet_drops_the_space_in_my_drive():
    write("My Drive/train.txt", "obj/0.jpg\n")
    edit("obj.data", "train.txt", "My Drive/train.txt")
    assert "MyDrive" in steps(only(doctor(*SET_UP), "file-not-found"))


def test_detection_needs_no_lists_and_no_backup_folder():
    shutil.rmtree("backup")
    Path("train.txt").unlink()
    assert sorted(causes(doctor(*SET_UP))) == ["backup-dir-missing", "file-not-found"]
    assert causes(doctor(*SET_UP, detect=True)) == []


def test_from_another_folder(monkeypatch):
    monkeypatch.chdir("..")
    assessment = doctor("work/obj.data", "work/obj.cfg")
    assert causes(assessment) == []
    assert any("Run darknet in that folder" in note.summary for note in assessment.notes)


def test_a_slow_drive_gives_the_same_answer(monkeypatch):
    write("train.txt", "".join(f"gone/{number}.jpg\n" for number in range(300)))
    one_by_one = doctor(*SET_UP).report.findings
    monkeypatch.setattr(dataset, "SLOW_SECONDS_PER_IMAGE", -1)
    assert doctor(*SET_UP).report.findings == one_by_one
