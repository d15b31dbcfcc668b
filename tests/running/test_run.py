"""`triage run` around small scripts that stand in for darknet."""

import json
import os
import pty
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.doctor import bench
from tests.reports import SAMPLE
from triage.cli import main
from triage.running.checkup import Checkup

TRIAGE = [sys.executable, "-m", "triage", "run"]
TRAIN = ["./darknet", "detector", "train", "obj.data", "obj.cfg"]
NAN_FOR_EVER = """
for n in range(1, 100000):
    print(f" {n}: -nan, -nan avg loss, 0.001000 rate, 1.5 seconds, {n * 64} images", flush=True)
    time.sleep(0.01)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, filled_database):
    monkeypatch.chdir(tmp_path)
    bench.write_project()


def darknet(body):
    script = f"#!{sys.executable}\nimport os, signal, sys, time\n{body}\n"
    bench.write("darknet", script).chmod(0o755)


def run(*arguments, **options):
    return subprocess.run([*TRIAGE, *arguments], capture_output=True, timeout=60, **options)


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    listens = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job does not.
    command = [*TRIAGE, *arguments]
    return subprocess.Popen(command, start_new_session=True, preexec_fn=listens, **pipes)


def answer_to(*command):
    ended = run("--format", "json", "--report", "answer.json", *command)
    return ended.returncode, json.loads(Path("answer.json").read_text())


def test_a_healthy_run_passes_every_byte_and_ends_in_one_line():
    darknet(r"os.write(1, bytes(range(256)) + b'\r\n\n'); os.write(2, b'\x1b[1mloading\n')")
    ended = run(*TRAIN)
    assert (ended.returncode, ended.stdout) == (0, bytes(range(256)) + b"\r\n\n")
    assert ended.stderr == b"\x1b[1mloading\ntriage: finished, and no failure found.\n"


def test_arguments_and_variables_never_meet_a_shell():
    darknet("print(os.environ['A'], sys.argv[1:])")
    words = ["$(touch made)", "a b", "*", "; ls", "--format", ""]
    assert run("A=$B", "./darknet", *words).stdout.decode() == f"$B {words}\n"
    assert not Path("made").exists()


def test_a_prompt_appears_before_its_answer_is_typed():
    darknet("os.write(1, b'Enter Image Path: '); print(input().upper())")
    with start("./darknet") as process:
        assert process.stdout.read(18) == b"Enter Image Path: "
        assert process.communicate(b"a.jpg\n", timeout=60)[0] == b"A.JPG\n"


def test_what_a_program_printed_just_before_it_crashed_is_not_lost():
    darknet("print('last words'); os.kill(os.getpid(), signal.SIGSEGV)")
    ended = run("./darknet")
    assert (ended.returncode, ended.stdout) == (139, b"last words\n")
    assert ended.stderr.startswith(b"Segmentation fault\n")


@pytest.mark.parametrize(
    ("body", "status"), [("sys.exit(3)", 3), ("os.kill(os.getpid(), signal.SIGSEGV)", 139)]
)
def test_a_silent_failure_is_not_called_healthy(body, status):
    darknet(body)
    ended, answer = answer_to(*TRAIN)
    assert (ended, answer["verdict"]) == (status, "needs-info")
    assert "command" not in answer["missing"]


def test_the_answer_repeats_the_real_command():
    darknet(f"print(open({str(SAMPLE)!r}).read().partition(chr(10))[2]); sys.exit(1)")
    _, answer = answer_to(*TRAIN, "-map")
    assert answer["diagnoses"][0]["cause"] == "gpu-arch-not-compiled"
    assert answer["runs"][0]["command"] == " ".join([*TRAIN, "-map"])


def test_files_are_checked_first_and_explain_a_silent_crash():
    bench.edit("obj.cfg", "filters=24", "filters=255")
    darknet("os.write(2, b'started\\n'); os.abort()")
    before, _, after = run(*TRAIN).stderr.decode().partition("started\n")
    assert before.startswith("triage: warning: ")
    assert "[filters-classes-mismatch]" in after
    assert after.endswith("  triage fix obj.data obj.cfg\n")


@pytest.mark.parametrize(("mode", "status"), [(None, 127), (0o644, 126)])
def test_a_program_that_cannot_start(mode, status):
    if mode:
        bench.write("darknet", "").chmod(mode)
    ended, answer = answer_to(*TRAIN)
    assert (ended, answer["verdict"]) == (status, "diagnosed")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_notebooks_stop_button_reaches_the_program(stop):
    darknet(
        "signal.signal(signal.SIGINT, signal.SIG_DFL); time.sleep(0.5)\n"
        "print('up', flush=True); time.sleep(99)"
    )
    with start("./darknet") as process:
        process.stdout.readline()
        process.send_signal(stop)
        assert process.communicate(timeout=60)[1] == b"triage: stopped, and no failure found.\n"
    assert process.returncode == 128 + stop


def test_control_c_at_a_terminal_arrives_once():
    darknet(
        "signal.signal(signal.SIGINT, lambda *_: os.write(1, b'got it'))\n"
        "print('up', flush=True); signal.pause(); time.sleep(0.5)"
    )
    ours, theirs = pty.openpty()
    as_a_shell_does = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", as_a_shell_does, *TRIAGE, "./darknet"]
    with subprocess.Popen(command, stdin=theirs), open(ours, "rb", buffering=0) as screen:  # noqa: PTH123
        os.close(theirs)
        screen.readline()
        os.write(ours, b"\x03")
        assert screen.readline().count(b"got it") == 1


def test_wasted_training_is_told_once_and_not_stopped():
    darknet(NAN_FOR_EVER)
    with start(*TRAIN) as process:
        told = process.stderr.readline() + process.stderr.readline()
        assert b"this training cannot succeed: the loss is NaN" in told
        assert any(line.startswith(b" 300:") for line in process.stdout)
        process.terminate()
        rest = process.communicate(timeout=60)[1]
    assert b"wasted" not in rest
    assert b"[training-diverged]" in rest


def test_wasted_training_is_stopped_when_asked():
    darknet(NAN_FOR_EVER)
    status, answer = answer_to("--stop-if-wasted", *TRAIN)
    assert (status, answer["diagnoses"][0]["cause"]) == (143, "training-diverged")


@pytest.mark.parametrize("part", ["_examine_files", "answer"])
def test_a_fault_of_ours_never_stops_the_program(monkeypatch, capfd, part):
    darknet("print('ran'); sys.exit(7)")
    monkeypatch.setattr(Checkup, part, lambda *_: 1 / 0)
    assert main(["run", *TRAIN]) == 7
    assert capfd.readouterr().out == "ran\n"


def test_a_broken_database_never_stops_the_program():
    darknet("print('ran')")
    Path(os.environ["TRIAGE_DB"]).write_text("not a database" * 99)
    ended = run(*TRAIN)
    assert (ended.returncode, ended.stdout) == (0, b"ran\n")


def test_a_report_that_cannot_be_written_is_shown():
    darknet("sys.exit(1)")
    ended = run("--format", "json", "--report", "gone/answer.json", "./darknet")
    assert (ended.returncode, b'"verdict"' in ended.stderr) == (1, True)
