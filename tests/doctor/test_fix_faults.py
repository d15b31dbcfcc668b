"""Whatever goes wrong in the middle of `triage fix`, nothing is lost."""

import errno
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.doctor.bench import JPEG, SET_UP, edit, tree, write
from triage.cli import main
from triage.edits import applying
from triage.edits.journal import open_journal

FIX = ["fix", "--yes", *SET_UP]
# Ends its own process just before its Nth file would be put in place.
KILLED = """
import itertools, os, signal, sys
from triage.cli import main
real, calls = os.replace, itertools.count(1)
def replace(old, new):
    if ".triage-unfinished" in str(old) and next(calls) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    real(old, new)
os.replace = replace
main(sys.argv[2:])
"""


@pytest.fixture(autouse=True)
def states(project, filled_database):
    sound = tree()
    edit("obj.cfg", "filters=24", "filters=255")
    Path("backup").rmdir()
    for number in range(4):
        edit(f"obj/{number}.txt", ".", ",")
    return sound, tree()


def killed_at(write_number, *arguments):
    command = [sys.executable, "-c", KILLED, str(write_number), *arguments]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL


@pytest.mark.parametrize("write_number", [1, 3, 5])
def test_after_kill_9_each_file_is_whole_and_undo_restores_all(states, write_number):
    sound, broken = states
    killed_at(write_number, *FIX)
    assert all(tree()[path] in (sound[path], broken[path]) for path in broken)
    assert main(["fix", "--undo", "--yes"]) == 0
    assert tree() == broken


def test_the_next_fix_does_not_build_on_half_of_one(states):
    sound, broken = states
    killed_at(3, *FIX)
    assert main(FIX) == 0
    assert tree() == sound
    main(["fix", "--undo", "--yes"])
    assert tree() == broken


def test_an_undo_that_is_killed_can_be_run_again(states):
    main(FIX)
    killed_at(3, "fix", "--undo", "--yes")
    assert main(["fix", "--undo", "--yes"]) == 0
    assert tree() == states[1]


def test_a_disk_that_fills_up_midway_changes_nothing(states, monkeypatch, capsys):
    real, calls = os.fsync, count(1)

    def fsync(file):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(file)

    monkeypatch.setattr(os, "fsync", fsync)
    assert main(FIX) == 2
    assert "No space left on device. Nothing was changed" in capsys.readouterr().err
    assert tree() == states[1]


def test_nothing_is_written_unless_the_originals_are_safe(states):
    limited = (
        "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (40000, 40000)); import triage.__main__"
    )
    write("obj.cfg", Path("obj.cfg").read_text() + "# a long comment\n" * 2200)
    before = tree()
    ended = subprocess.run([sys.executable, "-c", limited, *FIX], capture_output=True, text=True)
    assert (ended.returncode, "the originals cannot be kept" in ended.stderr) == (2, True)
    assert tree() == before


def test_a_file_that_is_saved_meanwhile_is_left_alone(states, monkeypatch, capsys):
    real = applying.apply

    def apply(*arguments):
        write("obj/2.txt", "0 0.1 0.1 0.1 0.1\n")
        return real(*arguments)

    monkeypatch.setattr(applying, "apply", apply)
    assert main(FIX) == 2
    assert "2.txt has changed since it was read" in capsys.readouterr().err
    assert tree() == states[1] | {"obj/2.txt": b"0 0.1 0.1 0.1 0.1\n"}


def test_two_fixes_never_write_at_once(states, capsys):
    with open_journal():
        assert main(FIX) == 2
    assert "another `triage fix` is running" in capsys.readouterr().err
    assert tree() == states[1]


def test_a_fault_among_many_files_takes_back_the_work_of_every_writer(monkeypatch):
    for number in range(450):
        write(f"many/{number}.jpg", JPEG)
        write(f"many/{number}.txt", "0 0,5 0,5 0,1 0,1\n")
    write("valid.txt", "".join(f"many/{number}.jpg\n" for number in range(450)))
    before, real = tree(), os.replace

    def replace(old, new):
        if str(new).endswith("/333.txt"):
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        real(old, new)

    monkeypatch.setattr(os, "replace", replace)
    assert main(FIX) == 2
    assert tree() == before
