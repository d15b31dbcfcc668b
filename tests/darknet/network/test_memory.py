import pytest

from tests.darknet.network.samples import assess_post, cfg_of, detector, fenced, wording
from triage.darknet.network.memory import Job, cfg_job, fitted, table_footprint
from triage.darknet.network.stock import STOCK
from triage.intake.source import Source
from triage.pipeline import parse_sources

FOOTPRINTS = {stock.name: stock.footprint for stock in STOCK}
# Peak MiB of AlexeyAB's darknet on an H200, with CUDA 13.0 and cuDNN 9.19.
SET_UPS = [
    (416, 1, 0),
    (416, 4, 0),
    (608, 2, 0),
    (416, 2, 1),
    (416, 16, 0),
    (608, 8, 0),
    (608, 4, 1),
]
PEAKS = {
    "yolov4-tiny": [817, 1231, 1257, 1267, 2759, 2875, 3109],
    "yolov3": [1839, 3821, 3913, 3955, 11125, 11729, 12711],
    "yolov4": [2311, 5719, 5863, 5905, 17923, 18939, 20675],
}
YOLOV4_OPENING = """\
 0 : compute_capability = {capability}, cudnn_half = 0, GPU: {gpu}
mini_batch = {mini_batch}, batch = 64, time_steps = 1, train = 1
   layer   filters  size/strd(dil)      input                output
   0 conv     32       3 x 3/ 1    608 x 608 x   3 ->  608 x 608 x  32 0.639 BF
   1 conv     64       3 x 3/ 2    608 x 608 x  32 ->  304 x 304 x  64 3.407 BF
   2 conv     64       1 x 1/ 1    304 x 304 x  64 ->  304 x 304 x  64 0.757 BF
   3 route  1                                      ->  304 x 304 x  64
CUDA Error: out of memory
"""


@pytest.mark.parametrize("name", PEAKS)
def test_the_estimate_is_near_what_was_measured(name):
    for (side, mini_batch, random), peak in zip(SET_UPS, PEAKS[name], strict=True):
        job = Job(FOOTPRINTS[name], (side, side), mini_batch, random)
        assert job.mebibytes == pytest.approx(peak, rel=0.15)


def test_a_printed_table_gives_what_its_cfg_gives():
    cfg = cfg_of(detector())
    rows = ["layer filters size input output"]
    for layer in cfg.layers:
        shapes = "{} x {} x {} -> {} x {} x {}".format(*layer.input, *layer.output)
        size = layer.section.options.get("size")
        rows.append(f"{layer.index} " + {
            "convolutional": f"conv {layer.output[2]} {size and size.value} x 1 / 1 {shapes}",
            "upsample": f"upsample 2x {shapes}",
            "route": "route " + " ".join(map(str, layer.sources)),
            "yolo": "yolo",
        }[layer.kind])  # fmt: skip
    table = parse_sources([Source.from_text("log", "\n".join(rows))]).runs[0].networks[0].layers
    from_table, from_cfg = table_footprint(table), cfg_job(cfg).footprint
    assert from_table.per_pixel == pytest.approx(from_cfg.per_pixel)
    assert from_table.weights == pytest.approx(from_cfg.weights, rel=0.01)
    assert table_footprint(table[:-2]) is None


@pytest.mark.parametrize(
    ("budget", "mini_batch", "random", "side"),
    [(12000, 2, 1, 608), (6500, 1, 1, 608), (4000, 1, 0, 608), (2400, 1, 0, 416)],
)
def test_the_mildest_change_is_chosen(budget, mini_batch, random, side):
    lighter = fitted(Job(FOOTPRINTS["yolov4"], (608, 608), 8, random=1), 64, budget)
    assert (lighter.mini_batch, lighter.random, lighter.size) == (mini_batch, random, (side, side))


def test_nothing_fits_a_card_smaller_than_the_weights():
    assert fitted(Job(FOOTPRINTS["yolov4"], (608, 608), 8), 64, 900) is None


@pytest.mark.parametrize(
    ("gpu", "mini_batch", "says"),
    [
        ("Tesla T4", 8, "`batch=64 subdivisions=32`"),
        ("GeForce GTX 1050 Ti", 8, "`random=0` in its last"),
        ("GeForce GTX 1050", 1, "subdivisions=64 width="),
        ("Tesla T4", 1, "More `subdivisions` cannot help"),
    ],
)
def test_a_cut_table_is_enough_for_an_out_of_memory_fix(gpu, mini_batch, says):
    log = YOLOV4_OPENING.format(
        gpu=gpu, capability=750 if "T4" in gpu else 610, mini_batch=mini_batch
    )
    assert says in wording(assess_post(fenced(log)))


def test_subdivisions_that_were_tried_are_not_advised_again():
    post = "Subdivisions is already 64 and training stops.\n" + fenced("CUDA Error: out of memory")
    assert "More `subdivisions` cannot help" in wording(assess_post(post))
