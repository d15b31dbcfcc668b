"""The expected shapes and file sizes are those that darknet itself printed and saved."""

import pytest

from tests.darknet.network.samples import cfg_of, conv, detector, section
from triage.darknet.network.cfgs import weight_counts
from triage.darknet.network.stride import cfg_stride
from triage.parsing.cfg import read_cfg

NET = section("net", batch=2, subdivisions=1, width=32, height=32, channels=4)
HEADER_BYTES = 20


def plain(**options):
    return section("convolutional", filters=8, size=3, pad=1, activation="leaky", **options)


SHARED = (
    plain(batch_normalize=1)
    + plain(groups=2)
    + section("batchnorm")
    + section("maxpool", size=2, stride=2)
    + section("local", filters=2, size=3, stride=2, pad=1)
)
FLAT = (
    section("connected", output=9, batch_normalize=1)
    + section("rnn", output=5, hidden=7)
    + section("lstm", output=6, batch_normalize=1)
    + section("gru", output=3)
)
ALEXEYAB = (
    plain(stride=2, antialiasing=1)
    + plain()
    + plain(share_index=-1)
    + section("shortcut", **{"from": -2}, weights_type="per_channel", weights_normalization="relu")
    + section("crnn", output=6, hidden=4, pad=1)
    + section("conv_lstm", output=4, pad=1, peephole=1)
    + section("conv_lstm", output=4, pad=1, bottleneck=1)
    + section("implicit", filters=5, atoms=2)
)
PJREDDIE = section("crnn", output_filters=6, hidden_filters=4)


@pytest.mark.parametrize(
    ("fork", "layers", "saved_bytes"),
    [("alexeyab", ALEXEYAB, 60272), ("pjreddie", PJREDDIE, 58368)],
)
def test_weight_counts_add_up_to_the_saved_file(fork, layers, saved_bytes):
    sections = read_cfg("a.cfg", NET + SHARED + layers + FLAT).sections
    assert HEADER_BYTES + 4 * sum(weight_counts(sections, fork)) == saved_bytes


def test_weight_counts_are_unknown_after_an_unknown_layer():
    assert weight_counts(read_cfg("a.cfg", NET + "[warp]\n" + plain()).sections) is None


@pytest.mark.parametrize(
    ("layers", "output"),
    [
        (conv(8, stride=2), (7, 7, 8)),
        (conv(8, pad=0), (11, 11, 8)),
        (conv(8, stride_x=2), (7, 13, 8)),
        (conv(8, dilation=2), (13, 13, 8)),
        (conv(8, stride=2, antialiasing=1), (13, 13, 8)),
        (conv(8, stride=2, antialiasing=1) + conv(8), (7, 7, 8)),
        (section("maxpool", size=2, stride=1), (13, 13, 4)),
        (section("maxpool", size=2, stride=2), (7, 7, 4)),
        (section("maxpool", maxpool_depth=1, out_channels=2), (13, 13, 2)),
        (section("upsample"), (26, 26, 4)),
        (section("upsample", stride=-2), (6, 6, 4)),
        (section("reorg", stride=2), (6, 6, 16)),
        (section("reorg3d", stride=2, reverse=1), (26, 26, 1)),
        (section("deconvolutional", filters=3, size=2, stride=2), (26, 26, 3)),
        (section("crop", crop_width=9, crop_height=5), (9, 5, 4)),
        (conv(8) + section("avgpool") + section("scale_channels", **{"from": 0}), (13, 13, 8)),
        (conv(8) + conv(6) + section("route", layers="-1,0", groups=2), (13, 13, 7)),
        (conv(8) + conv(8, stride=2) + section("route", layers="-1,0"), (0, 0, 0)),
        (conv(8, stride=0), None),
    ],
)
def test_output_shape(layers, output):
    net = section("net", width=13, height=13, channels=4)
    assert cfg_of(net + layers).layers[-1].output == output


@pytest.mark.parametrize(("halvings", "stride"), [(4, 16), (5, 32), (7, 128)])
def test_stride_is_the_networks_own(halvings, stride):
    assert cfg_stride(cfg_of(detector(halvings))) == stride


def test_global_pooling_does_not_count_towards_the_stride():
    text = detector() + section("avgpool") + section("upsample")
    assert cfg_stride(cfg_of(text)) == 32
