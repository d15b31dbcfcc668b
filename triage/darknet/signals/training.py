"""How a training run went."""

from triage.engine.case import Case, signal
from triage.engine.rules.shells import Verbatim
from triage.model.numbers import to_number

# The loss of a real network starts below 100,000 even at large sizes, and only falls.
EXPLODED = 1e8
USUAL_RATE = 0.001
# Fewer per-layer lines than this may all be empty by chance.
ENOUGH_REGIONS = 6
USUAL_THOUSANDS = 20  # Of iterations. The guides ask for 2,000 for each class.


@signal("training.started", bool)
def training_started(case: Case) -> bool:
    """The log shows training progress."""
    return bool(case.run.training.iterations or case.run.training.regions)


@signal("training.iteration", int, asks="loss")
def training_iteration(case: Case) -> int | None:
    """The last iteration shown."""
    last = case.run.training.last
    case.cite(last.evidence if last else None)
    return last.number if last else None


@signal("training.first_iteration", int, asks="loss")
def training_first_iteration(case: Case) -> int | None:
    """The first iteration shown."""
    first = case.run.training.first
    case.cite(first.evidence if first else None)
    return first.number if first else None


@signal("training.diverged", bool)
def training_diverged(case: Case) -> bool:
    """The average loss is NaN or has exploded, or the network's own output is NaN."""
    training = case.run.training
    last = training.last
    exploded = last if last and (last.average or 0) > EXPLODED else None
    iteration = training.diverged or exploded
    # One layer may print NaN for a bad box while the average stays finite.
    evidence = iteration.evidence if iteration else None if last else training.real_region_nan
    case.cite(evidence)
    return evidence is not None


@signal("training.harmless_nan", bool)
def training_harmless_nan(case: Case) -> bool:
    """NaN appears only in per-layer lines with `count: 0`."""
    training = case.run.training
    case.cite(training.empty_region_nan)
    return bool(training.empty_region_nan and not (training.real_region_nan or training.diverged))


@signal("training.sees_no_objects", bool)
def training_sees_no_objects(case: Case) -> bool:
    """Many per-layer lines are shown, and none has an object."""
    training = case.run.training
    case.cite(training.last_region)
    # A loss of exactly 0 is no chance, so then one line for each head will do.
    enough = ENOUGH_REGIONS // 2 if training.last and training.last.average == 0 else ENOUGH_REGIONS
    return training.regions >= enough and not training.regions_with_objects


@signal("training.loss", float, asks="loss")
def training_loss(case: Case) -> float | None:
    """The last average loss, if it is finite."""
    return case.run.training.last.average if case.run.training.last else None


@signal("training.full_rate", float, asks="cfg")
def training_full_rate(case: Case) -> float | None:
    """The learning rate after burn-in: the start-up line's, else the last one if that is high."""
    for fields, line in case.printed("learning_rate"):
        if (rate := to_number(fields.get("rate"))) is not None:
            case.cite(line)
            return rate
    last = case.run.training.last
    return last.rate if last and last.rate and last.rate >= USUAL_RATE else None


@signal("training.safer_rate", str)
def training_safer_rate(case: Case) -> str:
    """A rate to try after divergence: a quarter of the run's, and at most the usual 0.001."""
    rate = min((training_full_rate(case) or USUAL_RATE) / 4, USUAL_RATE)
    return f"{rate:.12f}".rstrip("0")


@signal("training.ended_at", int, internal=True)
def training_ended_at(case: Case) -> int | None:
    """The iteration after which a training that began at 1 saved its final weights."""
    first, last = case.run.training.first, case.run.training.last
    final = any("_final" in fields["path"] for fields, _ in case.printed("weights_saving"))
    return training_iteration(case) if final and first and last and first.number <= 1 else None


@signal("training.meant_schedule", str, internal=True)
def training_meant_schedule(case: Case) -> Verbatim | None:
    """The settings for as many thousands of iterations, if people often choose that number."""
    last = training_ended_at(case)
    if not last or last > USUAL_THOUSANDS or (last % 2 and last % 5):
        return None
    return Verbatim(f"max_batches={last * 1000} steps={last * 800},{last * 900}")


@signal("training.last_map", float, internal=True)
def training_last_map(case: Case) -> float | None:
    """The last mAP that the run printed, in percent."""
    last = case.run.training.last_map
    case.cite(last.evidence if last else None)
    return to_number(last.value) if last else None
