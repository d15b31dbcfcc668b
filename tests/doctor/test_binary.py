import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.doctor import bench
from tests.doctor.bench import H200, causes, doctor, install_nvcc, only, places, steps, write
from tests.doctor.programs import AARCH64, ALEXEYAB, HANK, PJREDDIE, elf, fatbin, pe
from triage.doctor.binary.build_files import find_build_file
from triage.doctor.binary.fatbin import architectures
from triage.doctor.binary.program import read_program
from triage.errors import InputError

GCC, TOOLS = shutil.which("gcc"), dict(os.environ)  # Before the made-up machine hides them.
MAKEFILE = """\
GPU=1
CUDNN_HALF=0
ARCH= -gencode arch=compute_50,code=[sm_50,compute_50] \\
      -gencode arch=compute_61,code=sm_61
# ARCH= -gencode arch=compute_90,code=sm_90
ifeq ($(CUDNN_HALF), 1)
ARCH+= -gencode arch=compute_70,code=[sm_70,compute_70]
endif
"""


@pytest.mark.parametrize("write_program", [elf, pe])
@pytest.mark.parametrize(("build", "happened"), H200["runs"].items())
def test_prediction_matches_the_real_run(h200, write_program, build, happened):
    program = write_program("program", fatbin(build))
    expected = ["gpu-arch-not-compiled"] if "no kernel image" in happened else []
    assert causes(doctor(darknet=program)) == expected


@pytest.mark.parametrize(
    ("build", "held", "cuda"),
    [
        ("older-ptx", "compute_75", "13.0"),
        ("older-and-newer", "sm_75 sm_100 compute_100", "13.0"),
        ("right-specific", "sm_90a compute_90a", "13.0"),
        ("newer-family", "sm_100f compute_100f", "13.0"),
        ("right-compressed", "sm_90", None),
    ],
)
def test_code_is_what_nvcc_was_asked_for(build, held, cuda):
    program = read_program(elf("darknet", fatbin(build)))
    assert (architectures(program.codes), program.cuda) == (held, cuda)


def test_ptx_needs_a_driver_as_new_as_its_toolkit(monkeypatch):
    bench.install_gpus(monkeypatch, {"cuda": 12040})
    elf("darknet", fatbin("older-ptx"))
    assert causes(doctor()) == ["driver-too-old"]


def test_objects_left_from_another_build_are_noted(h200):
    elf("darknet", fatbin("right") + fatbin("older-cubin"))
    assert [note.cause for note in doctor().notes] == ["stale-build-objects"]


@pytest.mark.parametrize(
    ("text", "name"),
    [(ALEXEYAB, "darknet-alexeyab"), (PJREDDIE, "darknet-pjreddie"), (HANK, "darknet-hank")],
)
def test_a_cpu_build_beside_a_gpu(h200, text, name):
    elf("darknet", text)
    assessment = doctor()
    assert causes(assessment) == ["built-without-gpu"]
    assert assessment.environment["program"] == name


def test_a_thin_program_is_judged_by_its_library(h200):
    elf("build/src-lib/libdarknet.so", HANK + fatbin("older-cubin"))
    elf("build/src-cli/darknet", needed=["libdarknet.so"], runpath="$ORIGIN/../src-lib")
    diagnosis = only(doctor(darknet="."), "gpu-arch-not-compiled")
    assert "-DDARKNET_CUDA_ARCHITECTURES=90" in steps(diagnosis)


def test_a_library_beside_the_program_is_read_though_the_loader_misses_it(h200):
    elf("libdarknet.so", ALEXEYAB + fatbin("older-cubin"))
    assessment = doctor(darknet=elf("uselib", needed=["libdarknet.so"]))
    assert sorted(causes(assessment)) == ["gpu-arch-not-compiled", "shared-library-missing"]


@pytest.mark.linux
def test_a_library_outside_the_search_path(machine, monkeypatch):
    folder = elf(machine / "usr/local/cuda/lib64/libcublas.so.12").parent
    elf("darknet", needed=["libcublas.so.12"])
    bench.install_gpus(monkeypatch)
    assert f"LD_LIBRARY_PATH={folder}" in steps(only(doctor(), "shared-library-missing"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(folder))
    assert causes(doctor()) == []


def test_a_library_in_another_version(machine):
    elf(machine / "usr/lib/x86_64-linux-gnu/libopencv_core.so.406")
    elf("darknet", needed=["libopencv_core.so.3.2"])
    assert "libopencv_core.so.406" in steps(only(doctor(), "shared-library-missing"))


@pytest.mark.linux
def test_the_loaders_cache_and_indirect_needs(machine):
    library = elf(machine / "opt/libone.so", needed=["libtwo.so"])
    write(machine / "etc/ld.so.cache", f"glibc-ld.so.cache1.1\0\xff\0libone.so\0{library}\0")
    elf(machine / "usr/lib/libtwo.so", processor=AARCH64)
    elf("darknet", needed=["libone.so"])
    assert places(only(doctor(), "shared-library-missing")) == [(library.as_posix(), None)]


@pytest.mark.parametrize(
    ("tag", "expected"), [("rpath", []), ("runpath", ["shared-library-missing"])]
)
def test_only_rpath_serves_indirect_needs(tag, expected):
    elf("own/libone.so", needed=["libtwo.so"])
    elf("own/libtwo.so")
    elf("darknet", needed=["libone.so"], **{tag: "${ORIGIN}/own"})
    assert causes(doctor()) == expected


def test_windows_libraries(machine, windows, h200):
    pe(machine / "Windows/System32/KERNEL32.dll", needed=["not-followed.dll"])
    pe("cudart64_12.dll")
    pe("opencv_world4100.dll")
    needed = ["KERNEL32.dll", "api-ms-win-crt-l1-1-0.dll", "cudart64_12.dll", "cudnn64_9.dll"]
    pe("darknet.exe", ALEXEYAB + fatbin("right"), [*needed, "opencv_world4100.dll"])
    assessment = doctor()
    assert "the library `cudnn64_9.dll` that" in only(assessment, "shared-library-missing").summary
    versions = [assessment.environment[key] for key in ("os", "cuda_runtime", "cudnn", "opencv")]
    assert versions == ["windows", "12", "9", "4.10.0"]


@pytest.mark.parametrize(
    ("library", "cuda"),
    [
        ("libcudart.so.10.2", "10.2"),
        ("libcudart.so.11.0", "11"),
        ("libcudart.so.11.4.108", "11.4"),
        ("libcudart.so.12", "12"),
        ("cudart64_80.dll", "8.0"),
        ("cudart64_100.dll", "10.0"),
        ("cudart64_110.dll", "11"),
    ],
)
def test_cuda_version_from_the_runtimes_name(library, cuda):
    assert read_program(elf("darknet", needed=[library])).cuda == cuda


def test_opencvs_two_digit_patch_number(windows):
    pe("darknet.exe", ALEXEYAB, ["opencv_world3416.dll"])
    assert doctor().environment["opencv"] == "3.4.16"


def test_the_newest_build_is_read(h200):
    os.utime(elf("build/src-cli/darknet", fatbin("older-cubin")), (0, 0))
    elf("build_gpu/src-cli/darknet", fatbin("right"))
    assert causes(doctor()) == []


def test_a_program_for_another_processor():
    elf("darknet", ALEXEYAB, ["libc.so.6"], processor=AARCH64)
    assert "aarch64" in only(doctor(), "binary-not-runnable").summary


@pytest.mark.linux
def test_a_program_that_may_not_be_executed():
    elf("darknet", ALEXEYAB).chmod(0o644)
    assert "chmod +x darknet" in steps(only(doctor(), "binary-not-runnable"))


def test_a_script_is_refused_when_named_and_ignored_when_not():
    write("darknet", "#!/bin/sh\n")
    assert causes(doctor()) == []
    with pytest.raises(InputError, match="not a compiled program"):
        doctor(darknet="darknet")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.sampled_from([elf, pe]),
    st.dictionaries(st.integers(0, 700), st.integers(0, 255)),
    st.integers(0, 900),
)
def test_damage_gives_an_input_error_or_no_invented_code(write_program, changes, cut):
    data = bytearray(write_program("damaged", fatbin("older-ptx"), ["libone.so"]).read_bytes())
    for at, value in changes.items():
        data[at % len(data)] = value
    with contextlib.suppress(InputError):
        assert len(read_program(write("damaged", bytes(data[: len(data) - cut // 3]))).codes) <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MAKEFILE, "sm_50 compute_50 sm_61"),
        (MAKEFILE.replace("\n", "\r\n"), "sm_50 compute_50 sm_61"),
        (MAKEFILE.replace("HALF=0", "HALF=1"), "sm_50 compute_50 sm_61 sm_70 compute_70"),
        (MAKEFILE.replace("# ARCH", "ARCH"), "sm_90"),
        ("GPU=1\nARCH=-arch=sm_86\n", "sm_86 compute_86"),
    ],
)
def test_makefile(text, expected):
    write("Makefile", text)
    assert find_build_file(Path()).architectures == expected


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("CMAKE_CUDA_ARCHITECTURES:STRING=75-real;86-virtual", "sm_75 compute_86"),
        ("CUDA_ARCHITECTURES:STRING=7.5", "sm_75 compute_75"),
        ("CMAKE_CUDA_ARCHITECTURES:STRING=all-major", ""),
        ("CMAKE_CUDA_ARCHITECTURES:STRING=52\nDARKNET_TRY_CUDA:BOOL=ON", ""),
    ],
)
def test_cmake_cache(entries, expected):
    write("build/CMakeCache.txt", entries)
    write("build/src-cli/Makefile", "# Generated by CMake\n")
    assert find_build_file(Path("build/src-cli")).architectures == expected


def test_a_makefile_predicts_the_build(machine, h200):
    write("Makefile", MAKEFILE)
    install_nvcc(machine, "13.0")
    diagnosis = only(doctor(darknet="."), "nvcc-arch-unsupported")
    assert places(diagnosis)[0] == ("Makefile", 3)
    assert "arch=compute_90" in steps(diagnosis)
    write("Makefile", "GPU=1\nARCH= -gencode arch=compute_75,code=sm_75\n")
    assert causes(doctor()) == ["gpu-arch-not-compiled"]


def test_the_program_outranks_its_makefile(machine, h200):
    write("Makefile", MAKEFILE)
    install_nvcc(machine, "13.0")
    elf("darknet", ALEXEYAB + fatbin("right"))
    assessment = doctor()
    assert causes(assessment) == []
    assert [note.cause for note in assessment.notes] == ["nvcc-arch-unsupported"]


@pytest.mark.linux
@pytest.mark.skipif(not GCC, reason="needs gcc")
def test_a_library_older_than_the_one_linked_against():
    def gcc(*arguments):
        subprocess.run([GCC, "-shared", "-nostdlib", "-fPIC", *arguments], env=TOOLS, check=True)

    def library(version):
        write("versions", f"{version} {{ global: one; }};")
        gcc(write("one.c", "void one() {}"), "-Wl,--version-script=versions", "-o", "libone.so")

    library("ONE_2")
    source = write("main.c", "void one(); void run() { one(); }")
    gcc(source, "-L.", "-lone", "-Wl,-rpath,$ORIGIN", "-o", "darknet")
    assert causes(doctor()) == []
    library("ONE_1")
    assert "ONE_2" in only(doctor(), "shared-library-missing").summary
