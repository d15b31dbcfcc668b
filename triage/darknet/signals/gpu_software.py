"""The CUDA toolkit, cuDNN and driver, and whether they suit the GPU and each other."""

from triage.darknet.gpu import releases
from triage.darknet.gpu.releases import Cudnn, Toolkit
from triage.darknet.signals.gpu_card import agreed, capabilities, is_shown
from triage.darknet.signals.setup import program_fork, system_platform, system_windows
from triage.engine.case import Case, signal
from triage.model.version import Version

_LAST_CUDNN_OF_OLD_API = Version((7, 6))  # pjreddie's darknet and BVLC Caffe compile with no later.


def toolkits_in_use(case: Case) -> list[Toolkit]:
    """Those that may have built the binary; none if nothing says."""
    version = None if is_shown(case, "cuda_runtime") else Version.parse(case.fact("cuda_toolkit"))
    version = version or cuda_version(case)
    return releases.toolkits_called(version) if version else []


@signal("cuda.version", Version, asks="cuda_version")
def cuda_version(case: Case) -> Version | None:
    """The CUDA runtime's version, else the toolkit's; never the one that nvidia-smi shows."""
    return Version.parse(case.fact("cuda_runtime") or case.fact("cuda_toolkit"))


@signal("cuda.nvcc", Version, asks="cuda_version")
def cuda_nvcc(case: Case) -> Version | None:
    """The version that `nvcc --version` printed."""
    return Version.parse(case.fact("cuda_toolkit"))


@signal("cuda.mixed", bool, asks="cuda_version")
def cuda_mixed(case: Case) -> bool | None:
    """`nvcc` belongs to another toolkit than the one that the binary or the reporter names."""
    nvcc, version = cuda_nvcc(case), cuda_version(case)
    return Version(nvcc.parts[:2]).compare(version) != 0 if nvcc and version else None


@signal("cuda.dropped_gpu", bool, asks="cuda_version")
def cuda_dropped_gpu(case: Case) -> bool | None:
    """The toolkit no longer compiles for the GPU."""
    return agreed(row.dropped(gpu) for row in toolkits_in_use(case) for gpu in capabilities(case))


@signal("cuda.predates_gpu", bool, asks="cuda_version")
def cuda_predates_gpu(case: Case) -> bool | None:
    """The toolkit, with its libraries, is from before the GPU's generation."""
    return agreed(row.predates(gpu) for row in toolkits_in_use(case) for gpu in capabilities(case))


@signal("cuda.first_for_gpu", Version, asks="gpu")
def cuda_first_for_gpu(case: Case) -> Version | None:
    """The first toolkit that names the GPU's architecture."""
    rows = [releases.toolkits_for(gpu) for gpu in capabilities(case)]
    return max((found[0].version for found in rows if found), default=None)


@signal("cuda.last_for_gpu", Version, asks="gpu")
def cuda_last_for_gpu(case: Case) -> Version | None:
    """The last toolkit that compiles for the GPU; unknown while the newest still does."""
    possible = capabilities(case)
    # A name that may be Fermi gets a warning of its own, and does not hold the others to CUDA 8.
    gpu = next((value for value in possible if value.major >= 3), possible[0] if possible else None)
    rows = releases.toolkits_for(gpu) if gpu else []
    return rows[-1].version if rows and rows[-1] is not releases.toolkits()[-1] else None


@signal("cuda.max_gcc", Version, asks="cuda_version")
def cuda_max_gcc(case: Case) -> Version | None:
    """The newest GCC that the toolkit's nvcc accepts."""
    row = releases.toolkit(cuda_nvcc(case) or cuda_version(case))
    return row.gcc if row else None


@signal("cudnn.version", Version, asks="cudnn_version")
def cudnn_version(case: Case) -> Version | None:
    """cuDNN's version. A banner's is that of the headers, not of the library that was loaded."""
    return Version.parse(case.fact("cudnn"))


@signal("cudnn.enabled", bool, asks="build")
def cudnn_enabled(case: Case) -> bool | None:
    """The log shows that the binary was built with cuDNN, or without."""
    if is_shown(case, "cudnn") or any(error.source == "cudnn" for error in case.run.errors):
        return True
    return False if is_shown(case, "cuda_runtime") else None


@signal("cudnn.half", bool, asks="log")
def cudnn_half(case: Case) -> bool | None:
    """The binary computes in half precision (CUDNN_HALF)."""
    half = case.fact("cudnn_half")
    return None if half is None else half == "1"


@signal("cudnn.min_capability", Version)
def cudnn_min_capability(case: Case) -> Version:
    """The lowest compute capability that this cuDNN runs on; 3.0 if the version is not known."""
    return (_cudnn_in_use(case) or releases.cudnn_lines())[0].lowest


@signal("cudnn.dropped_gpu", bool, asks="gpu")
def cudnn_dropped_gpu(case: Case) -> bool | None:
    """The GPU is below `cudnn.min_capability`."""
    return agreed(gpu < cudnn_min_capability(case) for gpu in capabilities(case))


@signal("cudnn.predates_gpu", bool, asks="cudnn_version")
def cudnn_predates_gpu(case: Case) -> bool | None:
    """This cuDNN is from before the GPU's generation."""
    return agreed(line.predates(gpu) for line in _cudnn_in_use(case) for gpu in capabilities(case))


@signal("gpu.too_new", bool)
def gpu_too_new(case: Case) -> bool:
    """The report shows a toolkit or a cuDNN from before the GPU's generation."""
    return bool(cuda_predates_gpu(case) or cudnn_predates_gpu(case))


@signal("cudnn.fits_cuda", bool, asks="cudnn_version")
def cudnn_fits_cuda(case: Case) -> bool | None:
    """NVIDIA built this cuDNN for this toolkit."""
    lines, rows = _cudnn_in_use(case), toolkits_in_use(case)
    return agreed(line.built_for(row.version) for line in lines for row in rows)


@signal("cudnn.suggested", Version, asks="cuda_version")
def cudnn_suggested(case: Case) -> Version | None:
    """A cuDNN that suits the toolkit, the GPU and the fork."""
    rows = toolkits_in_use(case)
    old_api = program_fork(case) in ("pjreddie", "caffe")
    suitable = [
        line
        for line in releases.cudnn_lines()
        if agreed(line.built_for(row.version) for row in rows)
        and not any(gpu < line.lowest or line.predates(gpu) for gpu in capabilities(case))
        and not (old_api and line.version > _LAST_CUDNN_OF_OLD_API)
    ]
    return releases.best_cudnn(suitable, rows[-1].version).version if suitable else None


@signal("cudnn.too_new_for_fork", bool)
def cudnn_too_new_for_fork(case: Case) -> bool:
    """This is pjreddie's darknet, and the machine has or needs cuDNN 8 or later."""
    if program_fork(case) != "pjreddie":
        return False
    cudnn, cuda = cudnn_version(case), cuda_version(case)
    if (cuda and cuda.major >= 11) or agreed(gpu.major >= 8 for gpu in capabilities(case)):
        return True
    return cudnn.major >= 8 if cudnn else cuda is None and system_platform(case) == "colab"


@signal("driver.version", str, asks="driver")
def driver_version(case: Case) -> str | None:
    """The NVIDIA driver's version, as it was printed."""
    return case.fact("driver")


@signal("driver.max_cuda", Version, asks="driver")
def driver_max_cuda(case: Case) -> Version | None:
    """The newest CUDA that the driver supports in full: nvidia-smi's "CUDA Version"."""
    if printed := Version.parse(case.fact("cuda_driver")):
        return printed
    driver = Version.parse(driver_version(case))
    return releases.newest_cuda_for(driver, system_windows(case)) if driver else None


@signal("driver.behind", bool, asks="driver")
def driver_behind(case: Case) -> bool | None:
    """The driver is older than the toolkit, so it cannot compile that toolkit's PTX."""
    newest, version = driver_max_cuda(case), cuda_version(case)
    return newest.compare(version) < 0 if newest and version else None


@signal("driver.too_old", bool, asks="driver")
def driver_too_old(case: Case) -> bool | None:
    """The driver cannot run this CUDA at all, even a binary with a cubin for the GPU."""
    newest, version = driver_max_cuda(case), cuda_version(case)
    if newest is None or version is None:
        return None
    return bool(driver_behind(case)) and not releases.interchangeable(newest, version)


@signal("driver.needed", str, asks="cuda_version")
def driver_needed(case: Case) -> str | None:
    """The driver that this CUDA version was released with, on the reporter's system."""
    row = releases.toolkit(cuda_version(case))
    return row.driver[system_windows(case)] if row else None


def _cudnn_in_use(case: Case) -> list[Cudnn]:
    version = cudnn_version(case)
    return releases.cudnn_lines_called(version) if version else []
