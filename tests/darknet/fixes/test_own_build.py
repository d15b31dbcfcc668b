"""One whole build command, with what the reporter had, past every obstacle that shows."""

import pytest

from tests.reports import assessed

NO_KERNEL = """ 0 : compute_capability = 900, cudnn_half = 0, GPU: NVIDIA H100
 CUDA Error: no kernel image is available for execution on the device"""
HANK = 'Darknet V5 "Moonlit" v5.1-104-gf684e1d7'
SM_90 = "ARCH='-gencode arch=compute_90,code=[sm_90,compute_90]'"
REFUSED = "nvcc fatal   : Unsupported gpu architecture 'compute_{}'"
NO_HEADER = "src/a.cpp:1:10: fatal error: opencv2/core.hpp: No such file or directory"


def steps(log):
    return assessed(log).diagnoses[0].fix


def commands(log):
    return "\n".join(step.command for step in steps(log) if step.shell)


def test_cleaning_removes_the_cuda_objects_too():
    log = f"$ make -j$(nproc) GPU=1 AVX=1 DEBUG=1\n$ ./darknet detect b.cfg c.weights\n{NO_KERNEL}"
    assert commands(log) == f"make clean GPU=1 && make -j$(nproc) GPU=1 AVX=1 DEBUG=1 {SM_90}"


def test_an_architecture_that_was_given_is_kept():
    log = "$ make GPU=1 ARCH=-arch=sm_86\n/usr/bin/ld: cannot find -lcuda"
    assert steps(log)[0].command.endswith("stubs make GPU=1 ARCH=-arch=sm_86")


def test_so_is_one_that_only_nvccs_lines_show():
    log = "nvcc -gencode arch=compute_90,code=sm_90 -Iinclude/ -c a.cu\nld: cannot find -lcuda"
    assert steps(log)[0].command.endswith(SM_90)


def test_pjreddie_gets_past_cuda_13_in_one_go():
    log = """$ make GPU=1 CUDNN=1
gcc -Iinclude/ -Isrc/ -DGPU -DCUDNN -c ./src/gemm.c -o obj/gemm.o
./src/gemm.c:232:9: warning: implicit declaration of function 'cudaThreadSynchronize'
./src/conv.c:153:13: error: 'CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT' undeclared"""
    assert steps(log)[0].command == (
        "sed -i.bak s/cudaThreadSynchronize/cudaDeviceSynchronize/ src/gemm.c\n"
        "make clean && make GPU=1 CUDNN=0 ARCH=-arch=native"
    )


@pytest.mark.parametrize(
    ("refused", "arch"), [(50, "-arch=native"), (35, "-arch=native"), (30, "")]
)
def test_a_refused_architecture_needs_no_editing(refused, arch):
    assert commands(f"$ make GPU=1\n{REFUSED.format(refused)}").endswith(f"GPU=1 ARCH={arch}")


@pytest.mark.parametrize(
    ("typed", "again"),
    [
        ("cmake -S . -B b -DA=1 -G Ninja", "cmake -S . -B b -G Ninja -DA=1\ncmake --build b "),
        ("cmake -D A=1 ..", "cmake -DA=1 ..\ncmake --build . "),
        ('cmake -Bout "-DA=x y"', 'cmake -S . -B out "-DA=x y"\ncmake --build out '),
    ],
)
def test_cmake_keeps_their_folder_and_options(typed, again):
    log = f"$ {typed}\n-- Darknet v5.1-104-gf684e1d7\nsrc-lib/{NO_HEADER}"
    assert again in commands(log)


def test_an_installed_hank_is_installed_again():
    log = f"$ darknet detector train a.data b.cfg\n{HANK}\n{NO_KERNEL}"
    assert "-DDARKNET_CUDA_ARCHITECTURES=90" in commands(log)
    assert "sudo dpkg -i" in commands(log)
    assert "dpkg" not in commands(log.replace("$ darknet", "$ build/src-cli/darknet"))


@pytest.mark.parametrize("more", ["", " On Windows 11 I opened darknet.sln."])
def test_the_address_on_codeberg_is_hank_ais(more):
    post = f"I cloned https://codeberg.org/CCodeRun/darknet and my GPU is not used.{more}"
    assert assessed(post).environment["program"] == "darknet-hank"
    assert "cmake -S . -B build" in commands(post)


def test_a_dockerfile_gets_its_own_line_and_no_native_architecture():
    log = f"#8 [4/5] RUN make GPU=1\n{REFUSED.format(50)}\nERROR: failed to solve: exit code: 2"
    assert commands(log) == "RUN make clean GPU=1 && make GPU=1 ARCH=-arch=all-major"


def test_cmakes_own_test_run_is_no_dockerfile():
    log = f"$ cmake ..\n    Run Build Command(s): /usr/bin/make cmTC_1\n{REFUSED.format(50)}"
    assert "RUN" not in commands(log)


@pytest.mark.parametrize(
    ("project", "place"),
    [
        ("$ catkin_make", "darknet_ros/CMakeLists.txt"),
        ("Building wheel for yolo34py", "build files"),
    ],
)
def test_another_project_is_told_what_to_change_and_given_no_command(project, place):
    [step] = steps(f"I have an RTX 3060 and CUDA 11.4.\n```\n{project}\n{REFUSED.format(30)}\n```")
    assert place in step.text
    assert (step.command, step.shell) == ("-gencode arch=compute_86,code=sm_86", None)


@pytest.mark.parametrize(
    ("log", "said", "unsaid"),
    [
        (f"{HANK}\n'darknet' is not recognized as an internal", r"src-cli\Release", "x64"),
        ("cudart64_13.dll was not found", r"`bin\x64`", "`bin`"),
        ("cudart64_12.dll was not found", "`bin`", "x64"),
        (
            "On my Jetson Nano:\n"
            "src-lib/a.cu:1: error: #error Unsupported CUDA version, please upgrade",
            "JetPack 5",
            "JetPack 4.4",
        ),
        ("On an Orin Nano Super: CUDA Error: the launch timed out", "jetson_clocks", "-m 0"),
    ],
)
def test_details_fit_the_set_up(log, said, unsaid):
    text = "\n".join(f"{step.text} {step.command}" for step in steps(log))
    assert said in text
    assert unsaid not in text
