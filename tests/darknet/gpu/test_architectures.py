import pytest

from triage.darknet.gpu import architectures
from triage.model.version import Version


@pytest.mark.parametrize(
    ("built", "gpu", "runs"),
    [
        ("sm_80", "8.6", True),
        ("sm_80", "8.9", True),
        ("sm_86", "8.0", False),
        ("sm_75", "8.6", False),
        ("sm_100", "12.0", False),
        ("sm_52 compute_52", "5.0", False),
        ("sm_52 compute_52", "12.0", True),
        ("sm_50", "5.3", False),  # Tegra needs its own cubin,
        ("compute_50", "5.3", True),  # or PTX.
        ("sm_87", "8.9", False),
        ("sm_90a", "9.0", True),
        ("compute_90a", "10.0", False),
        ("sm_100f", "10.3", True),
        ("compute_100f", "12.0", False),
        ("", "7.5", False),
    ],
)
def test_whether_a_list_covers_a_gpu(built, gpu, runs):
    assert architectures.covers(built, Version.parse(gpu)) is runs


def test_ptx_is_no_cubin():
    assert not architectures.covers("sm_61 compute_61", Version((7, 5)), with_ptx=False)


def test_flags_for_each_build_system():
    targets = [Version((2, 1)), Version((12, 0))]

    assert architectures.gencode(targets) == (
        "-gencode arch=compute_20,code=[sm_21,compute_20] "
        "-gencode arch=compute_120,code=[sm_120,compute_120]"
    )
    assert architectures.code_generation(targets) == "compute_20,sm_21;compute_120,sm_120"
    assert architectures.cmake_list(targets) == "20;120"
    assert architectures.cubin_flags([]) == "-gencode arch=compute_XY,code=sm_XY"
