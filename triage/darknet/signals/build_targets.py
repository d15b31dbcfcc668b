"""Chooses the GPUs that a rebuild compiles for, so that its command needs no editing."""

from triage.darknet.build.plan import Targets
from triage.darknet.gpu import architectures, releases
from triage.darknet.signals.build_errors import build_failed
from triage.darknet.signals.gpu_architectures import (
    arch_needs_other_toolkit,
    arch_rejected,
    chosen_targets,
)
from triage.darknet.signals.gpu_software import cuda_nvcc, cuda_version
from triage.darknet.signals.project import build_tool, project_in_dockerfile
from triage.darknet.signals.setup import program_fork, system_platform, system_windows
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import report_text
from triage.model.version import Version

_FIRST_WITH_NATIVE = Version((11, 6))
_STILL_SUPPORTED = Version((7, 0))  # Below this, a refusal means that the toolkit is too new.
_WITHOUT_THREAD_CALLS = Version((13, 0))
_STOCK_CAPABILITIES = {Version(parts) for parts in ((2, 0), (2, 1), (3, 0), (3, 5), (5, 0), (5, 2))}
_LOWEST_IN_MAKEFILE = {"pjreddie": Version((3, 0))}
_LOWEST_OF_ALEXEYAB = Version((5, 0))


def toolkit_version(case: Case) -> Version | None:
    return cuda_nvcc(case) or cuda_version(case)


def oldest_toolkit(case: Case) -> Version | None:
    """The toolkit's version, else the oldest that could have printed this build's errors."""
    if version := toolkit_version(case):
        return version
    if "cudaThreadSynchronize" in report_text(case) and build_failed(case):
        return _WITHOUT_THREAD_CALLS
    rejected = arch_rejected(case)
    dropping = [row for row in releases.toolkits() if rejected and row.dropped(rejected)]
    return dropping[0].version if dropping and rejected and rejected < _STILL_SUPPORTED else None


def targets_for_gpu(case: Case) -> Targets:
    if chosen := chosen_targets(case):
        return Targets("listed", tuple(chosen))
    tool, oldest = build_tool(case), oldest_toolkit(case)
    if tool not in ("make", "cmake", "vcpkg") or program_fork(case) == "caffe":
        return Targets("listed")
    recent = oldest is not None and oldest >= _FIRST_WITH_NATIVE
    if project_in_dockerfile(case):  # No GPU is visible there.
        return Targets("all" if recent or tool != "make" else "default")
    if program_fork(case) == "hank" or (recent and (tool == "make" or system_windows(case))):
        return Targets("native")
    if tool == "make" and oldest and not toolkit_version(case):
        return Targets("default")
    no_driver_tool = system_platform(case) == "jetson" or system_windows(case)
    return Targets("listed" if no_driver_tool else "asked")


@signal("arch.dropped", str, internal=True)
def arch_dropped(case: Case) -> str | None:
    """The entry, such as `compute_30`, that nvcc refused as too old, if the GPU is not known."""
    rejected = arch_rejected(case)
    if rejected is None or rejected >= _STILL_SUPPORTED or chosen_targets(case):
        return None
    return f"compute_{architectures.sm_number(rejected)}"


@signal("arch.left_open", bool, internal=True)
def arch_left_open(case: Case) -> bool:
    """A rebuild for the GPU has XY in place of its compute capability."""
    return targets_for_gpu(case) == Targets("listed")


def targets_past_obstacles(
    case: Case, fork: str | None, untried: bool, typed: bool
) -> Targets | None:
    """For a Makefile whose list is not what failed. None if the list can stay as it is.

    `untried` means that nvcc has not yet accepted it, and `typed` that it is in the command.
    """
    shown = architectures.listed_capabilities(case.fact("architectures") or "")
    stock = not shown or len(_STOCK_CAPABILITIES.intersection(shown)) > 1
    if stock and (not shown or fork != program_fork(case)):
        shown = [_LOWEST_IN_MAKEFILE.get(fork or "", _LOWEST_OF_ALEXEYAB)]
    toolkit = releases.toolkit(oldest_toolkit(case))
    rejected = toolkit is not None and any(toolkit.dropped(gpu) for gpu in shown)
    doubtful = stock and untried and not toolkit_version(case)
    if not (rejected or doubtful):
        return None if stock or typed else Targets("listed", tuple(shown))
    targets = targets_for_gpu(case)
    exact = targets.capabilities and not arch_needs_other_toolkit(case)
    # A toolkit that we do not know may be from before the card.
    sure = toolkit is not None or system_platform(case) in ("colab", "jetson")
    return targets if (exact and sure) or targets.kind in ("native", "all") else Targets("default")
