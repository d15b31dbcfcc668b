"""What darknet says of itself and the GPU as it starts."""

from triage.parsing.reader_registry import reads
from triage.parsing.report_state import Reading
from triage.parsing.statement import Statement


def _opens_run(reading: Reading, statement: Statement) -> None:
    """These lines come first, so they cannot belong to a run that is already under way."""
    under_way = reading.open.printed or statement.name in reading.open.seen
    if under_way and statement.origin != "prose":
        reading.begin_run()


def _cuda_version(number: int | None) -> str | None:
    """10020 is 10.2. No release gives 10200, which is how people mistype it."""
    if not number or number < 1000:
        return None
    minor = number % 1000 // 10
    return f"{number // 1000}.{minor // 10 if minor % 10 == 0 else minor}"


@reads("cuda_banner", "hank_cuda")
def cuda_banner(reading: Reading, statement: Statement) -> None:
    _opens_run(reading, statement)
    reading.learn("built_with_gpu", "1", statement)
    reading.learn("cuda_runtime", _cuda_version(statement.integer("runtime")), statement)
    reading.learn("cuda_driver", _cuda_version(statement.integer("supported")), statement)


@reads("hank_banner")
def hank_banner(reading: Reading, statement: Statement) -> None:
    if not statement.line[: statement.match.start].strip():  # CMake names the version too.
        _opens_run(reading, statement)


@reads("cpu_only", "hank_cpu_only")
def cpu_only(reading: Reading, statement: Statement) -> None:
    _opens_run(reading, statement)
    reading.learn("built_with_gpu", "0", statement)


@reads("cudnn_banner", "hank_cudnn")
def cudnn_banner(reading: Reading, statement: Statement) -> None:
    reading.learn("cudnn", statement.get("version"), statement)


@reads("half_banner")
def gpu_count(reading: Reading, statement: Statement) -> None:
    reading.learn("gpu_count", statement.get("count"), statement)


@reads("capability")
def capability(reading: Reading, statement: Statement) -> None:
    if number := statement.integer("capability"):
        reading.learn("compute_capability", f"{number // 100}.{number % 100 // 10}", statement)
    reading.learn("built_with_gpu", "1", statement)
    reading.learn("cudnn_half", statement.get("half"), statement)
    reading.learn("gpu", statement.get("name"), statement)


@reads("hank_gpu")
def hank_gpu(reading: Reading, statement: Statement) -> None:
    reading.learn("gpu", statement.get("name_before_bracket"), statement)
    reading.learn("compute_capability", statement.get("dotted_capability"), statement)
    if gibibytes := statement.decimal("gibibytes"):
        reading.learn("gpu_memory", str(round(gibibytes * 1024)), statement)


@reads("opencv_banner")
def opencv_banner(reading: Reading, statement: Statement) -> None:
    reading.learn("built_with_opencv", "1", statement)
    reading.learn("opencv", statement.get("version"), statement)


@reads("without_opencv")
def without_opencv(reading: Reading, statement: Statement) -> None:
    reading.learn("built_with_opencv", "0", statement)


@reads("batch")
def batch(reading: Reading, statement: Statement) -> None:
    # With -map, a network with a mini-batch of 1 is built first, and the trained one after it.
    for name in ("mini_batch", "batch"):
        reading.run.facts.pop(name, None)
        reading.learn(name, statement.get(name), statement)
