import platform

import pynvml
import pytest

from tests.doctor import bench
from tests.doctor.bench import H200, causes, doctor, install_nvcc, install_tool, only, steps, write
from tests.doctor.programs import ALEXEYAB, elf, fatbin
from triage.doctor import examine

PASCAL = {"name": "NVIDIA GeForce GTX 1080", "capability": (6, 1)}


def test_facts_equal_what_nvidia_smi_printed(h200):
    examination = examine()
    assert {name: examination.fact(name) for name in H200["nvidia_smi"]} == H200["nvidia_smi"]
    pid, memory = H200["nvidia_smi_processes"].split(", ")
    assert (
        f"in use by python3 (pid {pid}, {int(memory):,} MiB)" in dict(examination.checked)["GPU 0"]
    )


@pytest.mark.parametrize(("setting", "happened"), H200["visible_devices"].items())
def test_visible_devices_as_on_the_real_gpu(h200, monkeypatch, setting, happened):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", setting)
    elf("darknet", fatbin("right"))
    assert causes(doctor()) == ([] if happened == "no error" else ["no-cuda-device"])


@pytest.mark.parametrize(
    ("variables", "capability"),
    [
        ({}, "9.0"),
        ({"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}, "6.1"),
        ({"CUDA_VISIBLE_DEVICES": "1"}, "6.1"),
        ({"CUDA_VISIBLE_DEVICES": "GPU-0a"}, "6.1"),
    ],
)
def test_facts_describe_cudas_first_gpu(monkeypatch, variables, capability):
    bench.install_gpus(monkeypatch, PASCAL, {})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert examine().fact("compute_capability") == capability


def test_a_second_gpu_without_code_is_a_note(monkeypatch):
    bench.install_gpus(monkeypatch, {}, PASCAL)
    elf("darknet", fatbin("right"))
    assessment = doctor()
    assert causes(assessment) == []
    assert "GTX 1080" in assessment.notes[0].summary


def test_no_driver_is_a_problem_only_for_a_gpu_build():
    assert causes(doctor()) == []
    elf("darknet", ALEXEYAB)
    assert causes(doctor()) == []
    elf("darknet", fatbin("right"), needed=["libcuda.so.1"])
    assert causes(doctor()) == ["no-cuda-device"]


def test_a_driver_without_nvml_is_not_called_absent(machine):
    elf(machine / "usr/lib/libcuda.so.1")
    elf("darknet", fatbin("right"), needed=["libcuda.so.1"])
    assert causes(doctor()) == []


def test_an_updated_driver_needs_a_reboot(monkeypatch):
    bench.break_nvml(monkeypatch, pynvml.NVML_ERROR_LIB_RM_VERSION_MISMATCH)
    assert "Reboot" in steps(only(doctor(), "no-cuda-device"))


def test_wsl_answers_only_some_queries(monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: "5.15.0-microsoft-standard-WSL2")
    bench.install_gpus(monkeypatch, {"processes": None, "total": None})
    facts = examine().fact
    assert (facts("platform"), facts("gpu"), facts("gpu_memory")) == ("wsl", "NVIDIA H200", None)


def test_a_jetson_is_known_without_nvml(machine):
    write(machine / "proc/device-tree/model", "NVIDIA Jetson Nano Developer Kit\0")
    write(machine / "proc/device-tree/compatible", "nvidia,jetson-nano\0nvidia,tegra210\0")
    write(machine / "proc/meminfo", "MemTotal: 4059136 kB\nMemAvailable: 2048000 kB\n")
    elf("darknet", fatbin("older-cubin"))
    assessment = doctor()
    facts = {name: fact.value for name, fact in assessment.report.facts.items()}
    assert facts.items() >= {"platform": "jetson", "gpu_memory_free": "2000"}.items()
    assert "compute_53" in steps(only(assessment, "gpu-arch-not-compiled"))


def test_every_nvcc_is_listed_and_the_one_on_path_counts(machine):
    install_nvcc(machine, "11.8")
    install_nvcc(machine / "usr/local/cuda-12.4", "12.4")
    examination = examine()
    listed = [text for topic, text in examination.checked if topic == "nvcc"]
    assert [(text[:4], "not on PATH" in text) for text in listed] == [
        ("11.8", False),
        ("12.4", True),
    ]
    assert examination.fact("cuda_toolkit") == "11.8"


def test_tools_and_headers(machine):
    install_tool(machine / "bin/gcc", "gcc version 13.3.0 (Ubuntu)")
    write(machine / "bin/cmake", "not a program").chmod(0o755)
    cudnn = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9\n#define CUDNN_PATCHLEVEL 7\n"
    write(machine / "usr/include/x86_64-linux-gnu/cudnn_version_v8.h", cudnn)
    parts = {"MAJOR": 4, "MINOR": 10, "REVISION": 0}
    opencv = "".join(f"#define CV_VERSION_{part}  {number}\n" for part, number in parts.items())
    write(machine / "usr/local/include/opencv4/opencv2/core/version.hpp", opencv)
    found = [examine().fact(name) for name in ("compiler", "cmake", "cudnn", "opencv")]
    assert found == ["gcc 13.3", None, "8.9.7", "4.10.0"]


@pytest.mark.parametrize(
    ("gpu", "nvcc", "expected"),
    [
        (PASCAL, "13.0", ["gpu-too-old"]),
        (PASCAL, "12.4", []),
        ({}, "10.2", ["gpu-too-new"]),
        ({"cuda": 11040}, "12.4", ["driver-too-old"]),
    ],
)
def test_the_toolkit_is_judged_before_any_build(machine, monkeypatch, gpu, nvcc, expected):
    bench.install_gpus(monkeypatch, gpu)
    install_nvcc(machine, nvcc)
    assert causes(doctor()) == expected


def test_training_is_weighed_against_the_memory_that_is_free(project, monkeypatch):
    bench.install_gpus(monkeypatch)
    assert causes(doctor(*bench.SET_UP)) == []
    bench.install_gpus(monkeypatch, {"free": 20 * 1024**2})
    assert causes(doctor(*bench.SET_UP)) == ["gpu-out-of-memory"]
    assert causes(doctor(*bench.SET_UP, detect=True)) == []


def test_a_process_that_holds_the_gpu_is_named_first(project, monkeypatch):
    bench.install_gpus(monkeypatch, {"free": 20 * 1024**2, "processes": [(4242, 80 * 1024**3)]})
    first = doctor(*bench.SET_UP).diagnoses[0].fix[0].text
    assert "4242" in first
    assert "only 20 of" in first
