import pytest

from tests.reports import assessed, report_of
from triage.engine.case import Case


def value_on_last_line(text, name):
    report = report_of(text)
    run = report.runs[-1]
    return Case(report, run, run.messages[-1]).value(name)


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("a.h:3:10: fatal error: cudnn.h: No existe el archivo o el directorio", "cudnn.h"),
        ("/usr/bin/ld: cannot find -lcuda: No such file or directory", "-lcuda"),
        ('error C1083: 无法打开包括文件: "pthread.h": No such file', "pthread.h"),
        ("it tells me that opencv_world340.dll is missing", "opencv_world340.dll"),
        ("it says it can't find the file libcudart.so.10.1", "libcudart.so.10.1"),
        ("I couldn't find a page that explains libdarknet.so", ""),
        ("g++ -std=c++11 obj/gemm.o -o darknet -lcudnn", ""),
        ("a.c:3:1: warning: cudnn.h not found, going without", ""),
    ],
)
def test_what_is_missing(line, missing):
    assert value_on_last_line(line, "error.missing") == missing


@pytest.mark.parametrize(("header", "only_warns"), [("Warning", True), ("Error", False)])
def test_cmakes_text_takes_its_weight_from_the_nearest_header(header, only_warns):
    text = (
        "CMake Warning at CMakeLists.txt:1 (message):\n"
        f"CMake {header} at CMakeLists.txt:9 (message):\n  CUDA not found."
    )
    assert value_on_last_line(text, "error.only_warns") is only_warns


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("gcc -Iinclude/ -Wall -c src/a.c", "make"),
        ("gcc -Iinclude/ -DOPENCV -DGPU -c src/a.c", "make GPU=1 OPENCV=1"),
        (
            "GPU=1\nCUDNN=1\nCUDNN_HALF=1\nOPENCV=0\nLIBSO=1",
            "make GPU=1 CUDNN=1 CUDNN_HALF=1 LIBSO=1 ARCH=",
        ),
        ("Cuda compilation tools, release 12.9\nGPU=1", "make GPU=1"),
        ("Cuda compilation tools, release 13.0\nGPU=1", "make GPU=1 ARCH=-arch=native"),
    ],
)
def test_make_keeps_the_reporters_switches(text, command):
    assert value_on_last_line(f"{text}\nmake: *** [all] Error 2", "build.make") == command


PJREDDIE_FAILS = (
    "gcc -Iinclude/ -Isrc/ -DGPU -DCUDNN -c ./src/gemm.c -o gemm.o\nmake: *** [all] Error 2"
)


@pytest.mark.parametrize(
    ("machine", "rest"),
    [
        ("CUDA 10.2 and cuDNN 7.6.5", "CUDNN=1"),
        ("CUDA 10.2 and cuDNN 8.0.5", "CUDNN=0"),
        ("CUDA 11.2", "CUDNN=0 ARCH="),
        ("CUDA 12.2", "CUDNN=0 ARCH=-arch=native"),
        ("CUDA 12.2 and a T4", "CUDNN=0 ARCH='-gencode arch=compute_75,code=[sm_75,compute_75]'"),
    ],
)
def test_make_avoids_what_pjreddies_source_would_fail_on_next(machine, rest):
    text = f"I have {machine}.\n{PJREDDIE_FAILS}"
    assert value_on_last_line(text, "build.make") == f"make GPU=1 {rest}"


def test_a_fresh_clone_keeps_cudnn_and_its_own_architectures():
    text = f"I have CUDA 12.2.\n{PJREDDIE_FAILS}"
    assert value_on_last_line(text, "build.make_alexeyab") == "make GPU=1 CUDNN=1"


@pytest.mark.parametrize(
    ("toolkit", "complaint", "gcc"),
    [
        ("10.2", "gcc versions later than 8 are not supported!", "8"),
        ("8.0", "gcc versions later than 5.3 are not supported!", "4.9"),
        ("7.0", "gcc 4.9 and up are not supported!", "4.8"),
        ("11.5", "gcc versions later than 11 are not supported!", "10"),
        ("11.8", "gcc versions later than 11 are not supported!", "11"),
        ("12.2", "", "12"),
    ],
)
def test_the_gcc_that_nvcc_will_take(toolkit, complaint, gcc):
    text = (
        f"Cuda compilation tools, release {toolkit}\n"
        f"host_config.h:1:2: error: #error -- unsupported GNU version! {complaint}"
    )
    assert value_on_last_line(text, "build.gcc_for_cuda") == gcc


def test_a_missing_binary_after_a_failed_build_is_a_consequence():
    text = (
        "/bin/sh: 1: nvcc: not found\nmake: *** [obj/convolutional_kernels.o] Error 127\n"
        "$ ./darknet detect cfg/yolov3.cfg yolov3.weights dog.jpg\n"
        "bash: ./darknet: No such file or directory"
    )
    assert [diagnosis.rule for diagnosis in assessed(text).diagnoses] == ["nvcc-not-found"]
