import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triage.darknet.gpu.catalogue import find_gpu, generation, look_up
from triage.engine.rules.shipped import read_table


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("nothing is found with rtx3070", "GeForce RTX 3070"),
        ("- cards : 2080ti * 3", "GeForce RTX 2080 Ti"),
        ("4x2080Ti", "GeForce RTX 2080 Ti"),
        ("two 1080 Tis", "GeForce GTX 1080 Ti"),
        ("an old laptop with nvidia GEFORCE 920 beside CUDA 7.0", "GeForce 920"),
        ("I bought a 3090.", "GeForce RTX 3090"),
        ("3090, tiny.cfg, batch 32", "GeForce RTX 3090"),
        ("gpu: rtx 2080 super", "GeForce RTX 2080 SUPER"),
        ("NVIDIA® GeForce® GTX 1660/PCIe/SSE2", "GeForce GTX 1660"),
        ("GeForce GTX 1030 2GB", "GeForce GT 1030"),
        ("GTX 1060,6GB", "GeForce GTX 1060"),
        ("a GeForce 650M", "GeForce GT 650M"),
        ("CARD: GT 635M ,capability =2.1", "GeForce GT 635M"),
        ("这台旧笔记本装的是GTX 950M，显存不多", "GeForce GTX 950M"),
        ("my laptop's 940MX", "GeForce 940MX"),
        ("MX 150", "GeForce MX150"),
        ("a robot with jetson nano", "Jetson Nano"),
        ("Nvidia Agx Xavier.", "Jetson AGX Xavier"),
        ("the drone carries a Xavier:", "Xavier"),
        ("a Jetson XavierNX", "Jetson Xavier NX"),
        ("GTX GEFORCE 1070", "GeForce GTX 1070"),
        ("Jetson Orin Nano", "Jetson Orin Nano"),
        ("runs on my TX2", "Jetson TX2"),
        ("a GK210GL [Tesla K80]", "Tesla K80"),
        ("Colab gave me a K80", "Tesla K80"),
        ("the server has a p100, so compute_60", "Tesla P100"),
        ("Tesla V100-PCIE-16GB", "Tesla V100"),
        ("rented Nvidia-V100: fails", "Tesla V100"),
        ("an L4 GPU", "L4"),
        ("titan xp", "TITAN Xp"),
        ("GTX TitanX", "GeForce GTX TITAN X"),
        ("GeForce RTX 208...", "GeForce RTX 2080"),
        ("the new rtx6090 ti", "RTX 6090 Ti"),
        ("1080p video on a GTX 970", "GeForce GTX 970"),
    ],
)
def test_a_gpu_is_found_however_it_is_spelt(text, name):
    assert find_gpu(text) == name


@pytest.mark.parametrize(
    "text",
    [
        "a 1080p video",
        "a 1080x720 image",
        "with 1920 x 1080 frames",
        "the GPU takes a 1080 x 720 image",
        "it stops at iteration 3090",
        "training is stuck on 2080.",
        "after 2060 iterations on the GPU",
        "with 1080 images",
        "3090: 0.48, 0.59 avg loss",
        "I installed nvidia-510 and nvidia 470.57",
        "yolov4-p6.cfg and the P5 model",
        "a MacBook with an M4",
        "L4T 32.4 on a Jetson",
        "with Xavier initialisation, thanks Orin",
        "RTX 3000 series cards",
        "CUDA 10.1, see #3080",
        "the gt boxes in a 13 grid",
        "width=1080",
    ],
)
def test_other_numbers_and_names_are_no_gpu(text):
    assert find_gpu(text) is None


@pytest.mark.parametrize(
    ("name", "capabilities"),
    [
        ("GT 730", "2.1 3.0 3.5"),
        ("GeForce 920", "3.5 5.0"),
        ("Titan X", "5.2 6.1"),
        ("RTX 4000", "7.5 8.9"),
        ("Quadro RTX 4000", "7.5"),
        ("Quadro 4000", "2.0"),
        ("RTX 2000", "8.9"),
        ("NVIDIA RTX PRO 6000 Blackwell Workstation Edition", "12.0"),
        ("NVIDIA GeForce RTX 3050 Ti Laptop GPU", "8.6"),
        ("NVIDIA A100-SXM4-40GB", "8.0"),
        ("NVIDIA Tegra X1", "5.3"),
        ("Orin", "8.7"),
        ("RTX 6090", ""),
        ("RTX PRO 3000", ""),
    ],
)
def test_a_name_has_every_capability_that_it_was_sold_with(name, capabilities):
    assert " ".join(map(str, look_up(name).capabilities)) == capabilities


def test_every_listed_model_is_found_by_its_own_name():
    names = [name for rows in read_table("reference/gpus.toml").values() for name in rows]

    assert [name for name in names if look_up(name).name != name] == []


def test_generations():
    capabilities = ["2.1", "7.2", "7.5", "8.9", "12.0", "1.3", "14.0", "?"]

    assert list(map(generation, capabilities)) == [
        *("Fermi", "Volta", "Turing", "Ada Lovelace", "Blackwell"),
        *(None, None, None),
    ]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["rtx", "K", "80", "3090", "ti", " ", "-", "titan", "ı", "٣", "."]))
)
def test_a_name_that_is_found_stays_the_same_when_read_again(pieces):
    name = find_gpu("".join(pieces))

    assert name is None or look_up(name).name == name
