"""The GPUs that darknet would see, and why it would see none."""

import os
import re
from pathlib import PureWindowsPath

from triage.darknet.findings.on_machine import DriverOutOfStep, GpuAbsent, GpusHidden
from triage.doctor.examination import Examination, probed
from triage.doctor.machine import system
from triage.doctor.machine.library_paths import find_library
from triage.doctor.machine.nvml import Driver, Gpu, read_driver
from triage.model.version import Version

MAX_PROCESSES = 4
_TEGRA_CAPABILITIES = {
    "tegra124": "3.2",
    "tegra210": "5.3",
    "tegra186": "6.2",
    "tegra194": "7.2",
    "tegra234": "8.7",
    "tegra264": "11.0",
}


def examine_gpus(examination: Examination) -> list[Gpu]:
    """The GPUs that CUDA shows a program, in its order. The facts describe the first."""
    driver = read_driver()
    jetson = system.is_jetson()
    present = [_jetson_gpu(driver)] if jetson else driver.gpus
    setting = os.environ.get("CUDA_VISIBLE_DEVICES")
    usable = visible(_in_cuda_order(present), setting)

    if jetson:
        # Its driver belongs to JetPack, and is not numbered like a desktop one.
        release = system.system_text("etc/nv_tegra_release").partition(", GCID")[0]
        examination.saw("Driver", f"Jetson Linux {release.lstrip('# ')}", cuda_driver=driver.cuda)
    elif driver.error is None:
        described = f"{driver.version or 'unknown'}, for CUDA up to {driver.cuda or 'unknown'}"
        examination.saw("Driver", described, driver=driver.version, cuda_driver=driver.cuda)
    else:
        examination.saw("Driver", f"none that answers ({driver.reason})")
    for gpu in present:
        facts = _facts(gpu, len(usable)) if gpu is (usable or present)[0] else {}
        examination.saw(f"GPU {gpu.index}", _describe(gpu), **facts)
    if not present:
        examination.saw("GPU", "no NVIDIA GPU found")
    if setting is not None:
        examination.saw("CUDA_VISIBLE_DEVICES", setting or "set and empty")

    if present and not usable:
        shown = probed("environment", f"CUDA_VISIBLE_DEVICES={setting}")
        examination.find(GpusHidden(setting=setting), shown)
    elif not present:
        _explain_absence(examination, driver)
    return usable


def visible(gpus: list[Gpu], setting: str | None) -> list[Gpu]:
    """CUDA reads indices and starts of UUIDs, and stops at the first that names no GPU."""
    if setting is None or setting.startswith("MIG-"):
        return gpus
    chosen: list[Gpu] = []
    for item in map(str.strip, setting.split(",")):
        if number := re.match(r"\+?[0-9]{1,9}", item):
            named = gpus[int(number[0]) :][:1]
        else:
            named = [g for g in gpus if item.startswith("GPU-") and (g.uuid or "").startswith(item)]
        if len(named) != 1:
            break
        if named[0] in chosen:
            return []  # A repeat makes the whole list invalid.
        chosen += named
    return chosen


def _in_cuda_order(gpus: list[Gpu]) -> list[Gpu]:
    """CUDA puts the fastest first, by a measure of its own; the newest is the nearest guess."""
    if os.environ.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID":
        return gpus
    return sorted(gpus, key=lambda g: Version.parse(g.capability) or Version((0,)), reverse=True)


def _jetson_gpu(driver: Driver) -> Gpu:
    """A Jetson has little or no NVML, and its GPU shares the machine's memory."""
    chips = system.system_text("proc/device-tree/compatible")
    known = next((cc for chip, cc in _TEGRA_CAPABILITIES.items() if chip in chips), None)
    reported = driver.gpus[0] if driver.gpus else Gpu(0, None)
    return Gpu(
        index=0,
        name=system.board() or reported.name or "Jetson",
        capability=reported.capability or known,
        memory=system.memory("MemTotal"),
        free=system.memory("MemAvailable"),
    )


def _facts(gpu: Gpu, count: int) -> dict[str, object]:
    return {
        "gpu": gpu.name,
        "gpu_count": count,
        "compute_capability": gpu.capability,
        "gpu_memory": gpu.memory,
        "gpu_memory_free": gpu.free,
    }


def _describe(gpu: Gpu) -> str:
    parts = [gpu.name or "does not answer"]
    if gpu.capability:
        parts.append(f"compute capability {gpu.capability}")
    if gpu.memory is not None:
        parts.append(f"{gpu.free or 0:,} of {gpu.memory:,} MiB free")
    for process in gpu.processes[:MAX_PROCESSES]:
        name = PureWindowsPath(process.name or "a process").name
        size = f", {process.memory:,} MiB" if process.memory else ""
        parts.append(f"in use by {name} (pid {process.pid}{size})")
    if others := gpu.processes[MAX_PROCESSES:]:
        parts.append(f"and by {len(others)} more")
    return ", ".join(parts)


def _explain_absence(examination: Examination, driver: Driver) -> None:
    shown = probed("NVML", driver.reason or "0 GPUs")
    if driver.out_of_step:
        examination.find(DriverOutOfStep(), shown)
    elif driver.error is None or driver.not_loaded:
        examination.find(GpuAbsent(), shown)
    elif driver.absent and not (find_library("libcuda.so.1") or find_library("nvcuda.dll")):
        # With CUDA's own library in place, only NVML is missing and the GPU may well work.
        examination.find(GpuAbsent(), probed("Driver", "no NVIDIA driver library is installed"))
