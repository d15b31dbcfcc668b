"""The GPU code that the binary holds, and the code that a rebuild should give it."""

import re

from triage.darknet.gpu import architectures, releases
from triage.darknet.signals.gpu_card import agreed, capabilities, in_words
from triage.darknet.signals.gpu_software import driver_behind, toolkits_in_use
from triage.darknet.signals.setup import system_platform
from triage.engine.case import Case, signal
from triage.engine.symptom_signals import report_text
from triage.model.version import Version

_REJECTED = re.compile(
    r"(?:unsupported|(?:not|n't) support|nvcc fatal)\W+(?:\w+\W+){0,2}?"
    r"(?:compute|sm)_?(\d{2,3})(?!\d)",
    re.IGNORECASE,
)
# Visual Studio's error list leaves out nvcc's own error, but quotes its command.
_FAILED_COMMAND = re.compile(r"MSB3721.{0,200}?CUDA\W+v(\d\d?\.\d)\W+bin\W+nvcc(.*)")
_ASKED_FOR = re.compile(r"arch=compute_(\d{2,3})\b")
# Colab has handed out K80s, P100s and T4s; the T4's PTX serves its newer GPUs.
_COLAB_GPUS = (Version((3, 7)), Version((6, 0)), Version((7, 5)))
_COLAB_GPUS_BY_PTX = (Version((7, 0)), Version((8, 0)))  # Need cubins if the driver is behind.


@signal("arch.built_for", str, asks="arch")
def arch_built_for(case: Case) -> str | None:
    """The compute capabilities that the build names, in words: `5.0, 5.2 and 6.1`."""
    return in_words(architectures.listed_capabilities(case.fact("architectures") or ""), "and")


@signal("arch.covers_gpu", bool, asks="arch")
def arch_covers_gpu(case: Case) -> bool | None:
    """The build holds a cubin or PTX that runs on the GPU."""
    return _covers(case, with_ptx=True)


@signal("arch.has_cubin", bool, asks="arch")
def arch_has_cubin(case: Case) -> bool | None:
    """The build holds machine code for the GPU, so the driver need not compile PTX at start-up."""
    return _covers(case, with_ptx=False)


@signal("arch.rejected", Version, asks="log")
def arch_rejected(case: Case) -> Version | None:
    """The compute capability that nvcc refused to compile for."""
    if found := _REJECTED.search(report_text(case)):
        return architectures.capability_of(int(found[1]))
    command = _FAILED_COMMAND.search(report_text(case))
    if command and (toolkit := releases.toolkit(Version.parse(command[1]))):
        asked = (architectures.capability_of(int(n)) for n in _ASKED_FOR.findall(command[2]))
        return next((target for target in asked if target not in toolkit.targets), None)
    return None


@signal("arch.rejected_needs", str, asks="log")
def arch_rejected_needs(case: Case) -> str | None:
    """The toolkits that accept it, in words: `CUDA 11.1 or later`."""
    rejected = arch_rejected(case)
    return releases.span_in_words(releases.toolkits_for(rejected)) if rejected else None


@signal("arch.rejected_by_other_nvcc", bool, asks="cuda_version")
def arch_rejected_by_other_nvcc(case: Case) -> bool | None:
    """The toolkit that the reporter names accepts it, so the build ran another toolkit's nvcc."""
    rejected, named = arch_rejected(case), Version.parse(case.fact("cuda_runtime"))
    rows = releases.toolkits_called(named) if named and rejected else []
    return agreed(rejected in row.targets for row in rows)


@signal("arch.needs_other_toolkit", bool)
def arch_needs_other_toolkit(case: Case) -> bool:
    """The report shows that the toolkit cannot compile for the GPU."""
    possible = capabilities(case)
    if arch_rejected_by_other_nvcc(case):
        return False
    if rows := toolkits_in_use(case):
        return bool(possible) and not any(row.target_for(g) for row in rows for g in possible)
    return possible == (arch_rejected(case),)


@signal("arch.chosen", bool, asks="gpu")
def arch_chosen(case: Case) -> bool:
    """The flags below are exact. If not, they have XY in place of the compute capability."""
    return bool(chosen_targets(case))


@signal("arch.gencode", str)
def arch_gencode(case: Case) -> str:
    """The Makefile's ARCH for this GPU, or on Colab for any that it hands out."""
    return architectures.gencode(chosen_targets(case))


@signal("arch.cubin_flags", str)
def arch_cubin_flags(case: Case) -> str:
    """The same as plain `-gencode` flags, for caffe-yolov3's CMakeLists.txt and for Caffe."""
    return architectures.cubin_flags(chosen_targets(case))


@signal("arch.cmake", str)
def arch_cmake(case: Case) -> str:
    """The same for CMAKE_CUDA_ARCHITECTURES."""
    return architectures.cmake_list(chosen_targets(case))


@signal("arch.code_generation", str)
def arch_code_generation(case: Case) -> str:
    """The same for Visual Studio's Code Generation."""
    return architectures.code_generation(chosen_targets(case))


def _covers(case: Case, with_ptx: bool) -> bool | None:
    built = case.fact("architectures")
    if not built:
        return None
    return agreed(architectures.covers(built, gpu, with_ptx) for gpu in capabilities(case))


def chosen_targets(case: Case) -> list[Version]:
    """What this toolkit can compile for the GPU; if nothing, what a suitable toolkit would."""
    possible, rejected = list(capabilities(case)), arch_rejected(case)
    rows = [] if arch_rejected_by_other_nvcc(case) else toolkits_in_use(case)
    if len(rows) == 1:
        targets = [target for gpu in possible if (target := rows[0].target_for(gpu))]
    else:
        targets = [gpu for gpu in possible if gpu.major >= 3 and gpu != rejected]
    if possible and not targets:
        return possible
    if system_platform(case) == "colab":
        # With no word of the toolkit, only what it is sure to accept: nothing below the card named.
        lowest = min([*targets, _COLAB_GPUS[-1]])
        accepted = rows[0].targets if rows else [gpu for gpu in _COLAB_GPUS if gpu >= lowest]
        pool = _COLAB_GPUS + (_COLAB_GPUS_BY_PTX if driver_behind(case) else ())
        targets += [gpu for gpu in pool if gpu in accepted and gpu != rejected]
    return sorted(set(targets))
