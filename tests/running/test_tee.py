import io
import json
import signal

import pytest

from tests.reports import SAMPLE
from triage.cli import main

HEALTHY = (SAMPLE.parent / "healthy-alexeyab-detect.log").read_bytes()


@pytest.mark.parametrize(
    ("output", "verdict"),
    [(HEALTHY, "no-failure"), (HEALTHY.partition(b"Total BFLOPS")[0], "needs-info")],
    ids=["whole", "broken off"],
)
def test_output_that_breaks_off_is_not_called_healthy(
    filled_database, monkeypatch, capsys, output, verdict
):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(output))))
    main(["parse", "--tee", "--format", "json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["verdict"] == verdict
    assert ("triage run" in json.dumps(answer)) == (verdict == "needs-info")
