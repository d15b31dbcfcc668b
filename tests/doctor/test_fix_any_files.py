"""Whatever is in the files, `triage fix` finishes its work at once and can undo it."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.doctor.bench import SET_UP, tree, write, write_project
from triage.cli import main

VALUES = st.sampled_from(
    [
        *[
            "0",
            "1",
            "-1",
            "2",
            "7",
            "80",
            "255",
            "1e9",
            "0.5",
            "1,5",
            "6,000",
            "nan",
            "inf",
            "abc",
            ",",
            "0,1,2,3",
            "-1,-9",
            "²",
            "３",
            "[",
            "=",
            "#",
            "..",
        ],
        *["", "9" * 30, "3 # three", "'3'", "a b", "\0", "obj", "obj.cfg", "train.txt"],
    ]
)
LINES = st.sampled_from(
    [
        *[
            "[net]",
            "[yolo]",
            "[region]",
            "[route]",
            "[convolutional]",
            "[]",
            "[yolo",
            "layers=-1",
            "mosaic=1",
        ],
        *["steps=4800,5400", "scales=.1", "policy=steps", "classes 3", "batch:1", "", "=", "\r"],
        *["1 20 30 40 50", "dog .5 .5 .1 .1", "0,0.5,0.5,0.1,0.1", "0 0 0 1 0 1 1", "obj/0.txt"],
    ]
)
SLIPS = st.tuples(
    st.sampled_from(["obj.cfg"] * 5 + ["obj.data", "obj.names", "train.txt", "obj/1.txt"]),
    st.sampled_from(["value", "value", "add", "drop", "repeat"]),
    st.integers(0, 40),
    VALUES,
    LINES,
)
SAVED_AS = st.sampled_from([("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])


def make(path, kind, place, value, line):
    lines = Path(path).read_bytes().decode().split("\n")
    at = place % len(lines)
    key, equals, _ = lines[at].rpartition("=" if "=" in lines[at] else " ")
    new = {"value": [key + equals + value], "add": [line, lines[at]], "repeat": [lines[at]] * 2}
    lines[at : at + 1] = new.get(kind, [])
    write(path, "\n".join(lines))


@pytest.mark.usefixtures("filled_database")
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(SLIPS, min_size=1, max_size=4), SAVED_AS)
def test_a_second_fix_changes_nothing_and_undo_restores_all(tmp_path_factory, slips, saved_as):
    with contextlib.chdir(tmp_path_factory.mktemp("project")):
        write_project()
        for slip in slips:
            make(*slip)
        encoding, ending = saved_as
        cfg = Path("obj.cfg").read_bytes().decode()
        write("obj.cfg", f"# my note\n{cfg}".replace("\n", ending).encode(encoding))
        before = tree()
        main(["fix", "--yes", "--likely", *SET_UP])
        fixed = tree()
        assert fixed["obj.cfg"] == before["obj.cfg"] or b"# my note" in fixed["obj.cfg"]
        main(["fix", "--yes", "--likely", *SET_UP])
        assert tree() == fixed
        main(["fix", "--undo", "--yes"])
        assert tree() == before
