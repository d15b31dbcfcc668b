import errno
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import triage
from tests.reports import SAMPLE
from triage import caching
from triage.cli import main
from triage.cli.commands import COMMANDS
from triage.store import location

pytestmark = pytest.mark.usefixtures("filled_database")


def run(*arguments, stdin=b"", **environment):
    command = [sys.executable, "-m", "triage", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, env=os.environ | environment)


def test_json_keeps_the_contract(capsys):
    assert main(["parse", "--format", "json", str(SAMPLE)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["schema"], result["verdict"]) == (1, "diagnosed")
    assert result["environment"] == {
        "program": "darknet-alexeyab",
        "os": "linux",
        "gpu": "NVIDIA H200",
        "compute_capability": "9.0",
        "cuda_runtime": "13.0",
        "cudnn": "9.19.0",
        "opencv": None,
        "driver": None,
    }
    (only_run,), (diagnosis,) = result["runs"], result["diagnoses"]
    assert only_run["networks"][0]["layers"][0]["output"] == [208, 208, 32]
    assert only_run["errors"][0]["locations"][0] == {
        "file": "./src/blas_kernels.cu",
        "line": 859,
        "function": "fill_ongpu",
    }
    assert diagnosis["cause"] == "gpu-arch-not-compiled"
    assert diagnosis.keys() >= {"rule", "summary", "fix", "evidence", "sources"}
    assert diagnosis["evidence"][0].keys() == {"source", "line", "text", "origin"}
    assert result.keys() >= {"possibilities", "notes", "missing"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\x7fELF" + bytes(range(256)) * 9, "binary"), (None, "")],
)
def test_an_unreadable_file_gets_one_line(tmp_path, capsys, content, cause):
    path = tmp_path / "input.txt"
    if content is not None:
        path.write_bytes(content)
    assert main(["parse", str(path)]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert re.fullmatch(rf"triage: .*input\.txt.*{cause}.*\n", output.err)


def test_each_answers_the_others_before_it_fails(tmp_path, capsys):
    assert main(["parse", "--each", "--format", "json", str(tmp_path / "gone"), str(SAMPLE)]) == 2
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (list(first), second["verdict"]) == (["error"], "diagnosed")


def test_tee_echoes_standard_input_and_keeps_the_answer_apart():
    done = run("parse", "--tee", "--format", "json", stdin=SAMPLE.read_bytes())
    assert done.stderr == SAMPLE.read_bytes()
    assert json.loads(done.stdout)["verdict"] == "diagnosed"


def test_a_console_without_unicode_is_no_failure():
    log = "CUDA Error: 자원\n 1: 9.5, 9.5 avg loss\n".encode()
    done = run("parse", stdin=log, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_python_api_gives_what_the_command_prints(capsys):
    assessment = triage.diagnose_files(SAMPLE)
    main(["parse", "--format", "markdown", str(SAMPLE)])
    assert capsys.readouterr().out == triage.to_markdown(assessment)
    assert triage.to_json(triage.diagnose(SAMPLE.read_text()))["verdict"] == "diagnosed"
    with pytest.raises(triage.TriageError):
        triage.diagnose("")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_documented(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert COMMANDS[command][0].split()[0] in capsys.readouterr().out
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    assert any(f"triage {command}" in page.read_text(encoding="utf-8") for page in pages)


def test_without_a_usable_home_the_shipped_rules_answer(monkeypatch, capsys, caplog):
    monkeypatch.setattr(location, "data_folder", lambda: SAMPLE / "below-a-file")
    monkeypatch.setenv("TRIAGE_DB", str(SAMPLE / "named.db"))
    assert main(["parse", str(SAMPLE)]) == 2
    monkeypatch.delenv("TRIAGE_DB")
    assert main(["parse", str(SAMPLE)]) == 0
    assert "gpu-arch-not-compiled" in capsys.readouterr().out
    assert "only the shipped rules" in caplog.text


def test_without_a_home_nothing_is_cached(monkeypatch):
    monkeypatch.setattr(caching, "user_cache_path", Mock(side_effect=RuntimeError))
    assert caching.cached("answer", "", lambda: 42) == 42


def test_closed_streams_are_empty_ones(monkeypatch, capsys):
    for name in ("stdin", "stdout"):
        monkeypatch.setattr(sys, name, None)
    assert main(["parse"]) == 2
    sys.stdin.close()
    sys.stdout.close()
    assert capsys.readouterr().err.endswith("triage: stdin is empty\n")


@pytest.mark.parametrize("gone", ["stdout", "stderr"])
def test_a_reader_that_has_gone_is_no_failure(gone):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, gone: writer}
    done = subprocess.run([sys.executable, "-m", "triage", "parse", "--tee", SAMPLE], **streams)
    os.close(writer)
    assert done.returncode == 0
    assert done.stderr == SAMPLE.read_bytes() or b"gpu-arch-not-compiled" in done.stdout


def test_a_full_disk_gets_one_line(monkeypatch, capsys):
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr("triage.cli.parse.print_assessment", Mock(side_effect=full))
    assert main(["parse", str(SAMPLE)]) == 2
    assert capsys.readouterr().err == "triage: No space left on device\n"


def test_a_log_is_diagnosed_without_importing_sqlalchemy(filled_database):
    script = "import sys; from triage.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, "parse", SAMPLE])
    assert b"compute_90" in printed
    assert b"sqlalchemy" not in printed
