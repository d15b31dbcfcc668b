"""Compares doctor with a real GPU: its facts with nvidia-smi's, its predictions with real runs.

Needs nvcc, objcopy and an NVIDIA GPU. With --record FOLDER, keeps what was seen as test fixtures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pynvml

from triage.doctor import examine
from triage.pipeline import assess_report
from triage.store.database import open_database
from triage.store.rules import load_rules

PROGRAM = """
#include <cstdio>
__global__ void one(int *value) { *value = 1; }
int main(int arguments, char **) {
    int *value;
    cudaError_t status = cudaMalloc(&value, 1 << 30);
    if (!status) { one<<<1, 1>>>(value); status = cudaGetLastError(); }
    if (!status) status = cudaDeviceSynchronize();
    puts(cudaGetErrorString(status));
    fflush(stdout);
    if (arguments > 1) getchar();
    return status != 0;
}
"""
SMI_FACTS = {
    "name": "gpu",
    "compute_cap": "compute_capability",
    "memory.total": "gpu_memory",
    "memory.free": "gpu_memory_free",
    "driver_version": "driver",
}


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options).stdout.strip()


def builds(own):
    """nvcc's flags by name, around the GPU's own architecture."""
    known = sorted(int(code[3:]) for code in output("nvcc", "--list-gpu-code").split())
    older, newer = known[0], next(number for number in known if number // 10 > own // 10)

    def code(number, *kinds):
        targets = ",".join(f"{kind}_{number}" for kind in kinds)
        return ["-gencode", f"arch=compute_{number},code=[{targets}]"]

    compress = ["-Xfatbin", "-compress-all"]
    return {
        "older-cubin": code(older, "sm"),
        "older-ptx": code(older, "compute"),
        "newer": code(newer, "sm", "compute"),
        "right": code(own, "sm"),
        "right-specific": code(f"{own}a", "sm", "compute"),
        "newer-family": code(f"{newer}f", "sm", "compute"),
        "older-and-newer": code(older, "sm") + code(newer, "sm", "compute"),
        "right-compressed": code(own, "sm") + compress,
        "older-cubin-compressed": code(older, "sm") + compress,
    }


def compare_facts(program):
    """While the program holds a gibibyte, so that there is another process to find."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, "wait"], **pipes) as other:
        other.stdout.readline()
        form = "--format=csv,noheader,nounits"
        row = output("nvidia-smi", "-i", "0", f"--query-gpu={','.join(SMI_FACTS)}", form)
        smi = dict(zip(SMI_FACTS.values(), row.split(", "), strict=True))
        smi["cuda_driver"] = output("nvidia-smi").split("CUDA Version:")[1].split()[0]
        apps = output("nvidia-smi", "--query-compute-apps=pid,used_memory", form)
        examination, nvml = examine(), nvml_answers()
    described = dict(examination.checked)["GPU 0"]
    pairs = {name: (value, examination.fact(name)) for name, value in smi.items()}
    for pid, memory in (line.split(", ") for line in apps.splitlines()):
        shown = f"(pid {pid}, {int(memory):,} MiB)"
        pairs[f"process {pid}"] = (shown, shown if shown in described else described)
    for name, (theirs, ours) in pairs.items():
        print(f"{name:<20} nvidia-smi: {theirs:<28} doctor: {ours}")
    differences = sum(theirs != ours for theirs, ours in pairs.values())
    return {"nvml": nvml, "nvidia_smi": smi, "nvidia_smi_processes": apps}, differences


def nvml_answers():
    pynvml.nvmlInit()
    gpu = pynvml.nvmlDeviceGetHandleByIndex(0)
    memory = pynvml.nvmlDeviceGetMemoryInfo(gpu)
    processes = pynvml.nvmlDeviceGetComputeRunningProcesses(gpu)
    return {
        "driver": pynvml.nvmlSystemGetDriverVersion(),
        "cuda": pynvml.nvmlSystemGetCudaDriverVersion(),
        "name": pynvml.nvmlDeviceGetName(gpu),
        "capability": pynvml.nvmlDeviceGetCudaComputeCapability(gpu),
        "total": memory.total,
        "free": memory.free,
        "processes": [[process.pid, process.usedGpuMemory] for process in processes],
    }


def compare_run(label, program, rules):
    happened = output(program)
    causes = [
        each.cause for each in assess_report(examine(darknet=program).report, rules).diagnoses
    ]
    right = (happened == "no error") == (not causes)
    print(f"{label:<28} {'ok   ' if right else 'WRONG'} doctor: {causes}; the run: {happened}")
    return happened, not right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", type=Path, metavar="FOLDER")
    folder, rules = parser.parse_args().record, load_rules(open_database())
    own = int(examine().fact("compute_capability").replace(".", ""))
    runs, settings, wrong = {}, {}, 0
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "one.cu").write_text(PROGRAM)
        for build, flags in builds(own).items():
            subprocess.run(["nvcc", "one.cu", "-o", build, *flags], cwd=work, check=True)
            runs[build], missed = compare_run(build, work / build, rules)
            wrong += missed
            if folder:
                section = ["-O", "binary", "--only-section=.nv_fatbin"]
                output("objcopy", *section, work / build, folder / f"{build}.fatbin")
        record, differences = compare_facts(work / "right")
        for setting in ("", "-1", "0", "1", "0,1", "1,0", "0,0", " 0", "0x", "all", "GPU-x"):
            os.environ["CUDA_VISIBLE_DEVICES"] = setting
            settings[setting], missed = compare_run(f"visible: {setting!r}", work / "right", rules)
            wrong += missed
    if folder:
        record |= {"runs": runs, "visible_devices": settings}
        (folder / "gpu.json").write_text(json.dumps(record, indent=2) + "\n")
    print(f"{differences} facts differ; {wrong} of {len(runs) + len(settings)} predictions wrong")
    return int(bool(differences or wrong))


if __name__ == "__main__":
    sys.exit(main())
