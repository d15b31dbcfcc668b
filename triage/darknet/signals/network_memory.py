"""The batch, and how much GPU memory training takes."""

import re
from dataclasses import replace
from typing import Literal

from triage.darknet.findings.in_cfg import MemoryShort
from triage.darknet.network import stated
from triage.darknet.network.memory import Job, cfg_job, fitted, table_footprint
from triage.darknet.network.options import integer, real
from triage.darknet.network.stock import recognise
from triage.darknet.network.stride import as_options
from triage.darknet.network.table import last_table
from triage.darknet.signals.command import command_action
from triage.darknet.signals.gpu_card import gpu_memory
from triage.darknet.signals.setup import program_fork, program_newer_than, system_platform
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import prose_text, run_text
from triage.prose import circumstances

USUAL_BATCH = 64
_HEADROOM = 0.9  # For the estimate's error and the desktop.
_MOSTLY_FREE = 0.75
_JETSON_HEADROOM = 0.6  # Its GPU shares the system's memory.
_MINI_BATCH_RAISED = "2019-11-05"
_TRAINING_LINE = re.compile(r"train = 1|^Learning Rate:|^Resizing", re.MULTILINE)


@signal("network.training", bool, asks="command")
def network_training(case: Case) -> bool | None:
    """The network is being trained, not used to detect."""
    training = case.run.training
    if training.iterations or training.regions or _TRAINING_LINE.search(run_text(case)):
        return True
    if action := command_action(case):
        return action == "train"
    if "train = 0" in run_text(case) and "Prepare additional" not in run_text(case):
        return False
    checked_for_training = case.finding is not None and case.finding.check == MemoryShort.check()
    return True if checked_for_training or circumstances.TRAINING.search(prose_text(case)) else None


@signal("network.batch", int, asks="cfg")
def network_batch(case: Case) -> int | None:
    """Images per iteration: as the log shows, else as the cfg or the reporter says."""
    return network_logged_batch(case) or stated.setting(case, "batch")


@signal("network.logged_batch", int, asks="log")
def network_logged_batch(case: Case) -> int | None:
    """Images per iteration, by the log alone."""
    last = case.run.training.last
    if last and last.images and last.number > 0 and last.images % last.number == 0:
        case.cite(last.evidence)
        return last.images // last.number
    return _printed(case, "batch") if "train = 1" in run_text(case) else None


@signal("network.subdivisions", int, asks="cfg")
def network_subdivisions(case: Case) -> int | None:
    """The parts that a batch is divided into."""
    if "subdivisions: Using default" in run_text(case):
        return 1
    return stated.setting(case, "subdivisions")


@signal("network.tolerates_empty_batch", bool)
def network_tolerates_empty_batch(case: Case) -> bool:
    """This darknet is known to raise a mini-batch of 0 to 1, instead of dividing by it."""
    fork, date = program_fork(case), program_newer_than(case) or ""
    return fork == "hank" or (fork == "alexeyab" and date >= _MINI_BATCH_RAISED)


@signal("network.mini_batch", int, asks="cfg")
def network_mini_batch(case: Case) -> int | None:
    """Images on the GPU at once: batch / subdivisions."""
    if printed := _printed(case, "mini_batch"):
        return printed
    batch, subdivisions = network_batch(case), network_subdivisions(case) or _most_tried(case)
    if subdivisions and not batch:
        return 1 if subdivisions >= USUAL_BATCH else None
    return max(batch // subdivisions, 1) if batch and subdivisions else None


@signal("network.memory", int, asks="cfg")
def network_memory(case: Case) -> int | None:
    """An estimate of the MiB of GPU memory that training takes as it is set up."""
    job = _job(case)
    return _rounded(job) if job and network_mini_batch(case) else None


@signal("network.should_fit", bool, asks="gpu")
def network_should_fit(case: Case) -> bool | None:
    """The estimate is well within the card's memory, so something else must be holding it."""
    needed, budget = network_memory(case), _budget(case)
    return needed <= budget if needed and budget else None


@signal("network.lighter", str, asks="cfg")
def network_lighter(case: Case) -> str | None:
    """The settings that should fit the card, as `batch=64 subdivisions=32`. For an unknown card,
    those that put one image on it at a time."""
    job, lighter = _job(case), _lighter(case)
    if job is None or lighter is None:
        return None
    batch = _batch_to_keep(case)
    settings = [f"batch={batch}", f"subdivisions={batch // lighter.mini_batch}"]
    settings += [as_options(lighter.size)] if lighter.size != job.size else []
    return " ".join(settings)


@signal("network.lighter_needs_fixed_size", bool)
def network_lighter_needs_fixed_size(case: Case) -> bool:
    """Those settings fit only with `random=0`."""
    job, lighter = _job(case), _lighter(case)
    return job is not None and lighter is not None and job.random != lighter.random


@signal("network.lighter_memory", int, asks="cfg")
def network_lighter_memory(case: Case) -> int | None:
    """The estimate, in MiB, with those settings."""
    lighter = _lighter(case)
    return _rounded(lighter) if lighter else None


@signal("gpu.memory_free", int, internal=True)
def gpu_memory_free(case: Case) -> int | None:
    """The MiB that doctor found free. A pasted nvidia-smi may show darknet's own use."""
    free = case.find("gpu_memory_free")
    probed = free and free.evidence.origin == "probe" and free.value.isdecimal()
    return int(free.value) if free and probed else None


@signal("gpu.holder", str, internal=True)
def gpu_holder(case: Case) -> str | None:
    """The process that doctor saw holding much of the GPU, as `python (pid 12, 70,000 MiB)`."""
    free, total, fact = gpu_memory_free(case), gpu_memory(case), case.find("gpu_memory_free")
    if fact is None or free is None or not total or free > total * _MOSTLY_FREE:
        return None
    if system_platform(case) == "jetson":  # Its figures are those of the whole machine.
        return None
    named = re.search(r"in use by (.+? \(pid [^)]+\))", fact.evidence.text)
    return named[1] if named else "Another process"


def _rounded(job: Job) -> int:
    return round(job.mebibytes, -2)


def _printed(case: Case, name: Literal["batch", "mini_batch"]) -> int | None:
    fact = case.run.facts.get(name)
    case.cite(fact.evidence if fact else None)
    return int(fact.value) if fact and fact.value.isdecimal() and len(fact.value) < 7 else None


def _most_tried(case: Case) -> int:
    """Of several values of `subdivisions` that a reporter mentions, the largest failed too."""
    said = map(int, circumstances.SUBDIVISIONS_TRIED.findall(prose_text(case)))
    pasted = (integer(section, "subdivisions") for section in case.report.sections)
    return max([0, *said, *pasted])


def _batch_to_keep(case: Case) -> int:
    batch = network_batch(case) or 0
    return batch if batch > 1 else USUAL_BATCH


def _budget(case: Case) -> float | None:
    if (free := gpu_memory_free(case)) is not None:
        return free * _HEADROOM
    total = gpu_memory(case)
    return total and total * (_JETSON_HEADROOM if system_platform(case) == "jetson" else _HEADROOM)


def _lighter(case: Case) -> Job | None:
    job, budget = _job(case), _budget(case)
    if job is None or network_should_fit(case):
        return None
    if budget is None:
        return replace(job, mini_batch=1) if job.mini_batch > 1 else None
    lighter = fitted(job, _batch_to_keep(case), budget)
    # The failed mini-batch is not known, so a large one that "fits" may be the very same.
    return lighter if lighter and (network_mini_batch(case) or lighter.mini_batch <= 2) else None


def _job(case: Case) -> Job | None:
    job = case.once(_network) if network_training(case) else None
    return job and replace(job, mini_batch=network_mini_batch(case) or _batch_to_keep(case))


def _network(case: Case) -> Job | None:
    """From the cfg, else a whole table, else the stock network that the log looks like."""
    size, cfg = stated.input_size(case), stated.only_cfg(case)
    if size is None or not 0 < min(size) <= max(size) < 100_000:
        return None
    if job := cfg and cfg_job(cfg):
        return replace(job, size=size)
    table = last_table(case.run)
    stock = recognise(table, stated.cfg_name(case))
    footprint = table_footprint(table) or (stock.footprint if stock else None)
    random = _random(case, stock.random if stock else 0)
    return Job(footprint, size, 1, random, program_fork(case)) if footprint else None


def _random(case: Case, usual: float) -> float:
    if "Resizing" in run_text(case):
        return 1
    holders = [section for section in case.report.sections if "random" in section.options]
    if holders:
        return real(holders[-1], "random")
    first = case.run.training.first
    return 0 if first and first.number == 1 else usual
