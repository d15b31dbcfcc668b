"""Weights, training progress, mAP and detections."""

from triage.model.report import Weights
from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement


@reads("weights_loading")
def weights_loading(reading: Reading, statement: Statement) -> None:
    reading.open.printed = True
    reading.run.weights = Weights(statement.every("path")[0].strip('"'), statement.evidence())


def _weights(reading: Reading, statement: Statement) -> Weights:
    """A cut log may show what was loaded without the line that names the file."""
    reading.open.printed = True
    reading.run.weights = reading.run.weights or Weights("", statement.evidence())
    return reading.run.weights


@reads("weights_seen")
def weights_seen(reading: Reading, statement: Statement) -> None:
    if statement.has("thousands"):
        _weights(reading, statement).seen_thousands = statement.integer("thousands")


@reads("weights_loaded")
def weights_loaded(reading: Reading, statement: Statement) -> None:
    weights = _weights(reading, statement)
    weights.layers_loaded = statement.integer("layers")
    weights.loaded_evidence = statement.evidence()


@reads("iteration", "hank_iteration")
def iteration(reading: Reading, statement: Statement) -> None:
    reading.open.printed = True
    reading.open.progress.iteration(statement)
    if statement.has("best"):
        best_precision(reading, statement)


@reads("last_precision")
def best_precision(reading: Reading, statement: Statement) -> None:
    if (best := statement.decimal("best")) is not None:
        reading.open.progress.best_precision(best)


@reads("region")
def region(reading: Reading, statement: Statement) -> None:
    reading.open.printed = True
    reading.open.progress.region(statement)


@reads("mean_precision")
def mean_precision(reading: Reading, statement: Statement) -> None:
    if (value := statement.decimal("fraction")) is not None:
        percent = value if value > 1 or statement.has("percent_sign") else value * 100
        reading.open.progress.precision(percent, statement.evidence())


@reads("detection")
def detection(reading: Reading, statement: Statement) -> None:
    reading.run.detections += 1


@reads("prediction", "weights_saving", "learning_rate")
def under_way(reading: Reading, statement: Statement) -> None:
    reading.open.printed = True
