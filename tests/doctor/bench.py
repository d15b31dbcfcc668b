"""A made-up machine and training set-up for doctor to examine."""

import json
import os
import struct
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pynvml
import pytest

from tests.doctor.programs import RECORDED
from triage.doctor import examine
from triage.pipeline import assess_report
from triage.store.database import open_database
from triage.store.rules import load_rules

H200 = json.loads((RECORDED / "gpu.json").read_text())
JPEG = b"\xff\xd8\xff\xda\0\2" + bytes(40) + b"\xff\xd9"
DATA = "classes = 3\ntrain = train.txt\nvalid = valid.txt\nnames = obj.names\nbackup = backup\n"
CFG = """\
[net]
batch=64
subdivisions=16
width=96
height=96
channels=3
max_batches=6000

[convolutional]
batch_normalize=1
filters=4
size=3
stride=2
pad=1
activation=leaky

[convolutional]
filters=24
size=1
stride=1
activation=linear

[yolo]
mask=0,1,2
anchors=10,14, 23,27, 37,58
classes=3
num=3
"""
FIRST_LAYER, HEAD = 4 * 4 + 4 * 3 * 3 * 3, 24 + 24 * 4  # Floats.
SET_UP = ("obj.data", "obj.cfg")


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_project():
    for number in range(4):
        write(f"obj/{number}.jpg", JPEG)
        write(f"obj/{number}.txt", f"{number % 3} 0.5 0.5 0.25 0.25\n")
    write("train.txt", "obj/0.jpg\nobj/1.jpg\nobj/2.jpg\n")
    write("valid.txt", "obj/3.jpg\n")
    write("obj.names", "cat\ndog\nfox\n")
    write("obj.data", DATA)
    write("obj.cfg", CFG)
    Path("backup").mkdir()


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    write(path, text.replace(old, new))


def tree():
    """Every file's bytes, and every folder, but for what `triage fix` keeps for itself."""
    paths = (path for path in Path().rglob("*") if ".triage-undo" not in path.parts)
    return {path.as_posix(): path.read_bytes() if path.is_file() else None for path in paths}


def weights(floats=FIRST_LAYER + HEAD, seen=0, value=0.5):
    return struct.pack("<iiiQ", 0, 2, 5, seen) + struct.pack("<f", value) * floats


def install_gpus(monkeypatch, *changes):
    """NVML answers as the recorded H200 did, with each GPU's changes. None is unsupported."""
    gpus = [H200["nvml"] | {"uuid": f"GPU-{n}abc"} | c for n, c in enumerate(changes or [{}])]

    def answer(gpu, key):
        if gpu[key] is None:
            raise pynvml.NVMLError(pynvml.NVML_ERROR_NOT_SUPPORTED)
        return gpu[key]

    answers = {
        "Init": lambda: None,
        "Shutdown": lambda: None,
        "SystemGetDriverVersion": lambda: gpus[0]["driver"],
        "SystemGetCudaDriverVersion": lambda: gpus[0]["cuda"],
        "SystemGetProcessName": lambda pid: "/home/someone/bin/python3",
        "DeviceGetCount": lambda: len(gpus),
        "DeviceGetHandleByIndex": gpus.__getitem__,
        "DeviceGetName": lambda gpu: answer(gpu, "name"),
        "DeviceGetUUID": lambda gpu: answer(gpu, "uuid"),
        "DeviceGetCudaComputeCapability": lambda gpu: answer(gpu, "capability"),
        "DeviceGetMemoryInfo": lambda gpu: SimpleNamespace(
            total=answer(gpu, "total"), free=gpu["free"]
        ),
        "DeviceGetGraphicsRunningProcesses": lambda gpu: [],
        "DeviceGetComputeRunningProcesses": lambda gpu: [
            SimpleNamespace(pid=pid, usedGpuMemory=used) for pid, used in answer(gpu, "processes")
        ],
    }
    for name, function in answers.items():
        monkeypatch.setattr(pynvml, f"nvml{name}", function)


def break_nvml(monkeypatch, code):
    def fail():
        raise pynvml.NVMLError(code)

    monkeypatch.setattr(pynvml, "nvmlInit", fail)


def install_tool(path, output):
    if os.name == "nt":
        pytest.skip("the made-up tool is a shell script")
    write(path, f"#!/bin/sh\necho '{output}'\n").chmod(0o755)


def install_nvcc(machine, release):
    install_tool(machine / "bin/nvcc", f"Cuda compilation tools, release {release}, V{release}.1")


@cache
def rules():
    return load_rules(open_database())


def doctor(*files, darknet=None, detect=False):
    examination = examine(map(Path, files), darknet and Path(darknet), detect)
    return assess_report(examination.report, rules())


def causes(assessment):
    assert not assessment.possibilities
    assert not assessment.missing
    return [diagnosis.cause for diagnosis in assessment.diagnoses]


def only(assessment, cause):
    assert causes(assessment) == [cause]
    return assessment.diagnoses[0]


def places(diagnosis):
    return [(Path(e.source).as_posix(), e.line) for e in diagnosis.evidence]


def steps(diagnosis):
    return "\n".join(f"{step.text} {step.command}" for step in diagnosis.fix)
