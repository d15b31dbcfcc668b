"""The circumstances of a CUDA or cuDNN error: whose it is, and what darknet was doing."""

import re

from triage.darknet.signals.command import command_action, command_map
from triage.darknet.signals.setup import program_fork
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import (
    error_where,
    message_before,
    message_in_log,
    message_text,
    prose_text,
    report_text,
    run_text,
)
from triage.model.numbers import to_number
from triage.patterns.keywords import Guarded
from triage.prose import circumstances

_OUR_WORDING = re.compile(
    r"CUDA Error|cuDNN Error|CUDA status|Check failed: (error|status) ==|status=\d+|algo for conv"
)
_THEIR_WORDING = Guarded(
    r"runtimeerror|outofmemoryerror|cuda runtime error|cuda_error_[a-z]|\[(tensorrt|trt)\]"
    r"|tensorflow[/.]|torch[/.]|cupy[/._]|pycuda[/.]|mxneterror|onnxruntime|gpu api call"
    r"|tried to allocate \d|not create cudnn handle"
)
_MAP_PASS = re.compile(r"calculation mAP|^\W*4\s*($|\*|cu(da|dnn)\b)", re.IGNORECASE | re.MULTILINE)
# Generous bounds, so that a small GPU with a large model stays below them.
_CPU_PREDICTION_SECONDS = 6
_CPU_ITERATION_SECONDS = 300
_USUAL_BURN_IN = 1000  # The first mAP pass waits for it.


@signal("cuda.error_is_ours", bool)
def cuda_error_is_ours(case: Case) -> bool:
    """The line is darknet's or Caffe's, not the same CUDA message from another framework."""
    line, text = message_text(case), report_text(case).lower()
    if _THEIR_WORDING.search(line.lower()):
        return False
    if _OUR_WORDING.search(line) and (message_in_log(case) or not _THEIR_WORDING.search(text)):
        return True
    if program_fork(case):
        return bool(_OUR_WORDING.search(line)) or not _THEIR_WORDING.search(text)
    return not (_THEIR_WORDING.search(text) or circumstances.OTHER_FRAMEWORK.search(text))


@signal("cuda.in_host_program", bool, asks="command")
def cuda_in_host_program(case: Case) -> bool | None:
    """Darknet runs as a library in a script or another program; unknown if nothing says so."""
    if circumstances.HOST_PROGRAM.search(report_text(case)) or cuda_in_threads(case):
        return True
    return False if command_action(case) else None


@signal("cuda.in_threads", bool)
def cuda_in_threads(case: Case) -> bool:
    """The reporter says that they call darknet from several threads."""
    return (
        command_action(case) != "train"
        and circumstances.THREADS.search(prose_text(case)) is not None
    )


@signal("cuda.allocating_layers", bool)
def cuda_allocating_layers(case: Case) -> bool:
    """The run stopped inside its layer table, after at least one layer was set up on the GPU."""
    run = case.run
    last = run.networks[-1].layers[-1:] if run.networks else []
    unfinished = any(layer.kind not in ("yolo", "detection", "softmax", "cost") for layer in last)
    return unfinished and not (run.weights or run.training.iterations or run.training.regions)


@signal("cuda.memory_is_aside", bool)
def cuda_memory_is_aside(case: Case) -> bool:
    """A post on another subject only says that asking more of the GPU would fill its memory."""
    title = case.report.title
    if not title or message_in_log(case) or circumstances.FAILING.search(title):
        return False
    return circumstances.ASKING_MORE.search(message_text(case)) is not None


@signal("cuda.at_map_pass", bool)
def cuda_at_map_pass(case: Case) -> bool:
    """The log or the reporter places the failure in a mAP calculation during training."""
    if command_action(case) not in (None, "train"):
        return False
    around = f"{message_before(case)}\n{message_text(case)}"
    if _MAP_PASS.search(around) or "validate_detector_map" in error_where(case):
        return True
    if circumstances.AT_MAP_PASS.search(prose_text(case)):
        return True
    if circumstances.MAP_IN_TITLE.match(case.report.title):
        return True
    last = case.run.training.last
    at_burn_in = (
        last.number == _USUAL_BURN_IN if last else circumstances.AT_BURN_IN.search(prose_text(case))
    )
    return bool(at_burn_in) and (command_map(case) is not False or "mAP" in run_text(case))


@signal("gpu.at_cpu_pace", bool)
def gpu_at_cpu_pace(case: Case) -> bool:
    """A prediction or a training iteration takes longer than any GPU needs."""
    last = case.run.training.last
    if last and (last.seconds or 0) > _CPU_ITERATION_SECONDS:
        case.cite(last.evidence)
        return True
    for fields, line in case.printed("prediction"):
        seconds = (to_number(fields.get("duration")) or 0) / (
            1000 if "milliseconds" in fields else 1
        )
        if seconds >= _CPU_PREDICTION_SECONDS:
            case.cite(line)
            return True
    return False


@signal("gpu.in_use", bool, asks="log")
def gpu_in_use(case: Case) -> bool | None:
    """A log's banner shows a GPU build, or a CPU-only one."""
    for run in (case.run, *case.report.runs):
        built = run.facts.get("built_with_gpu")
        if built and built.evidence.origin in ("log", "image"):
            case.cite(built.evidence)
            return built.value == "1"
    return None
