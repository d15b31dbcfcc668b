"""`triage fix` on a small project: what it changes, what it leaves, and taking it back."""

import io
import os
import re
from pathlib import Path

import pytest

from tests.doctor.bench import CFG, DATA, JPEG, SET_UP, edit, tree, weights, write
from tests.doctor.programs import ALEXEYAB, elf
from triage.cli import main

pytestmark = pytest.mark.usefixtures("project", "filled_database")
PNG_100_BY_50 = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x64\0\0\0\x32" + bytes(9) + b"IEND\xaeB`\x82"


def fix(*options):
    return main(["fix", *options, *SET_UP])


def each_label(change):
    for path in Path("obj").glob("*.txt"):
        write(path, change(path.read_text()))


def ids_from_one():
    each_label(lambda text: str(int(text[0]) + 1) + text[1:])


def resaved(path, encoding):
    write(path, Path(path).read_text().encode(encoding))


CERTAIN = {
    "filters": lambda: edit("obj.cfg", "filters=24", "filters=255"),
    "cfg left at 80 classes": lambda: write(
        "obj.cfg", CFG.replace("classes=3", "classes=80").replace("filters=24", "filters=255")
    ),
    "batch": lambda: edit("obj.cfg", "batch=64\nsubdivisions=16", "batch=1\nsubdivisions=1"),
    "comma in a number": lambda: edit("obj.cfg", "6000", "6,000"),
    "misspelt layer": lambda: edit("obj.cfg", "[yolo]", "[yollo]"),
    "misspelt activation": lambda: edit("obj.cfg", "leaky", "leakey"),
    "classes of the .data file": lambda: edit("obj.data", "classes = 3", "classes = 80"),
    "colons": lambda: edit("obj.data", " = ", ": "),
    "quotes": lambda: edit("obj.data", "train.txt", '"train.txt"'),
    "backup folder": lambda: Path("backup").rmdir(),
    "byte-order mark": lambda: resaved("train.txt", "utf-8-sig"),
    "UTF-16": lambda: resaved("obj.cfg", "utf-16"),
    "backslashes": lambda: edit("train.txt", "/", "\\"),
    "blank lines": lambda: edit("train.txt", "\n", "\n\n"),
    "names on one line": lambda: write("obj.names", "cat, dog, fox\n"),
    "decimal commas": lambda: each_label(lambda text: text.replace(".", ",")),
    "names for ids": lambda: each_label(lambda text: re.sub("^1", "dog", text)),
}


@pytest.mark.parametrize("mistake", CERTAIN)
def test_yes_restores_the_sound_project_and_undo_the_mistake(mistake):
    if mistake == "backslashes" and os.name == "nt":
        pytest.skip("no mistake on Windows")
    sound = tree()
    CERTAIN[mistake]()
    broken = tree()
    assert broken != sound
    assert fix("--yes") == 0
    assert tree() == sound
    assert main(["fix", "--undo", "--yes"]) == 0
    assert tree() == broken
    assert not Path(".triage-undo").exists()


@pytest.mark.linux
def test_mistakes_that_hide_each_other_are_mended_at_once():
    sound = tree()
    for mistake in ("cfg left at 80 classes", "decimal commas", "backslashes", "colons", "UTF-16"):
        CERTAIN[mistake]()
    assert fix("--yes") == 0
    assert tree() == sound


SOUND = {
    "as it is": lambda: None,
    "a class with no example": lambda: each_label(lambda text: "0" + text[1:]),
    "the first class with no example": lambda: each_label(lambda text: "2" + text[1:]),
    "an image with no object": lambda: write("obj/1.txt", ""),
    "no last line break": lambda: write("obj.names", "cat\ndog\nfox"),
    "a name with a comma": lambda: write("obj.names", "cat, wild\ndog\nfox\n"),
    "CRLF for AlexeyAB": lambda: (
        elf("darknet", ALEXEYAB).chmod(0o700),
        [edit(path, "\n", "\r\n") for path in (*SET_UP, "train.txt", "obj.names", "obj/1.txt")],
    ),
}


@pytest.mark.parametrize("variant", SOUND)
def test_a_sound_project_is_never_changed(variant):
    SOUND[variant]()
    before = tree()
    assert fix("--yes", "--likely") == 0
    assert tree() == before
    assert not Path(".triage-undo").exists()


AMBIGUOUS = {
    "ids from 1": ids_from_one,
    "one name too few": lambda: write("obj.names", "cat\ndog\n"),
    "one id too high": lambda: write("obj/1.txt", "7 0.5 0.5 0.25 0.25\n"),
    "a missing label": lambda: Path("obj/1.txt").unlink(),
    "every file differs": lambda: (
        write("obj.names", "a\nb\nc\nd\n"),
        edit("obj.data", "classes = 3", "classes = 5"),
    ),
}


@pytest.mark.parametrize("variant", AMBIGUOUS)
def test_yes_leaves_what_the_files_do_not_decide(variant):
    AMBIGUOUS[variant]()
    before = tree()
    assert fix("--yes") == 1
    assert tree() == before


def test_a_guess_is_marked_and_needs_likely(capsys):
    sound = tree()
    ids_from_one()
    fix("--yes")
    assert "Guess: Count the class ids from 0" in capsys.readouterr().out
    assert fix("--yes", "--likely") == 0
    assert tree() == sound


def test_pixels_become_fractions_of_their_own_image():
    write("obj/wide.png", PNG_100_BY_50)
    write("obj/wide.txt", "1 60 10 100 40\n")
    write("valid.txt", "obj/wide.png\n")
    fix("--yes")
    assert Path("obj/wide.txt").read_text() == "1 60 10 100 40\n"
    fix("--yes", "--likely")
    assert Path("obj/wide.txt").read_text() == "1 0.800000 0.500000 0.400000 0.600000\n"


def test_labels_in_another_folder_are_copied_and_not_moved():
    write("set/images/a.jpg", JPEG)
    label = write("set/labels/a.txt", "0 0.5 0.5 0.5 0.5\n")
    write("valid.txt", "set/images/a.jpg\n")
    assert fix("--yes") == 0
    assert Path("set/images/a.txt").read_bytes() == label.read_bytes()


def test_weights_keep_their_cfg_when_detecting():
    write("a.weights", weights())
    write("obj.names", "cat\ndog\n")
    edit("obj.data", "classes = 3", "classes = 2")
    main(["fix", "--yes", "--detect", *SET_UP, "a.weights"])
    assert Path("obj.cfg").read_text() == CFG


def test_every_other_byte_stays():
    elf("darknet", ALEXEYAB).chmod(0o700)
    odd = CFG.replace("filters=24", "filters = 24  # head").replace("\n", "\r\n").encode()
    odd = b"# caf\xe9\r\n" + odd.rstrip()
    write("obj.cfg", odd.replace(b"= 24", b"= 255")).chmod(0o640)
    assert fix("--yes") == 0
    assert Path("obj.cfg").read_bytes() == odd
    assert os.name == "nt" or Path("obj.cfg").stat().st_mode & 0o777 == 0o640


def test_with_no_terminal_it_shows_the_diff_and_changes_nothing(capsys):
    CERTAIN["filters"]()
    before = tree()
    assert fix() == 1
    assert "18 - filters=255\n     18 + filters=24\n" in capsys.readouterr().out
    assert tree() == before


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("n\n", (False, False)),
        ("", (False, False)),
        ("y\nn\n", (True, False)),
        ("y\ny\n", (True, True)),
    ],
)
def test_a_guess_needs_its_own_yes(monkeypatch, typed, mended):
    CERTAIN["quotes"]()
    ids_from_one()
    monkeypatch.setattr("sys.stdin", Keyboard(typed))
    fix()
    first_id = Path("obj/0.txt").read_text()[0]
    assert (Path("obj.data").read_text() == DATA, first_id == "0") == mended


def test_it_says_what_remains(capsys):
    CERTAIN["filters"]()
    Path("obj/1.txt").unlink()
    assert fix("--yes") == 1
    remaining = capsys.readouterr().out.partition("--undo")[2]
    assert "label-file-missing" in remaining
    assert "filters" not in remaining


def test_successive_fixes_are_taken_back_one_by_one():
    CERTAIN["filters"]()
    ids_from_one()
    states = [tree()]
    for options in (["--yes"], ["--yes", "--likely"]):
        fix(*options)
        states.append(tree())
    assert states[0] != states[1] != states[2]
    for expected in (states[1], states[0]):
        assert main(["fix", "--undo", "--yes"]) == 0
        assert tree() == expected
    assert main(["fix", "--undo", "--yes"]) == 2


def test_undo_leaves_a_later_edit_alone_and_keeps_its_original(capsys):
    CERTAIN["filters"]()
    CERTAIN["quotes"]()
    broken = tree()
    fix("--yes")
    edit("obj.cfg", "6000", "8000")
    assert main(["fix", "--undo", "--yes"]) == 1
    assert "8000" in Path("obj.cfg").read_text()
    assert tree()["obj.data"] == broken["obj.data"]
    copy = re.search(r"Its original is in (\S+)\.\n", capsys.readouterr().out)[1]
    assert Path(copy).read_bytes() == broken["obj.cfg"]


@pytest.mark.linux
def test_a_link_stays_a_link():
    CERTAIN["filters"]()
    Path("obj.cfg").rename("../linked.cfg")
    Path("obj.cfg").symlink_to("../linked.cfg")
    assert fix("--yes") == 0
    assert Path("obj.cfg").is_symlink()
    assert Path("../linked.cfg").read_text() == CFG


def test_a_read_only_file_is_named_and_the_rest_is_mended(capsys):
    CERTAIN["filters"]()
    CERTAIN["quotes"]()
    Path("obj.cfg").chmod(0o444)
    assert fix("--yes") == 1
    assert "obj.cfg is read-only" in capsys.readouterr().out
    assert "filters=255" in Path("obj.cfg").read_text()
    assert Path("obj.data").read_text() == DATA


@pytest.mark.linux
def test_a_file_name_cannot_control_the_terminal(capsys):
    Path("obj/0.jpg").rename("obj/\x1b[2J.jpg")
    Path("obj/0.txt").rename("obj/\x1b[2J.txt")
    write("train.txt", "obj\\\x1b[2J.jpg\n")
    fix("--yes")
    assert "\x1b" not in capsys.readouterr().out
