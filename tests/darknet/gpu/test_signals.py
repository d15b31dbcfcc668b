import pytest

from triage.darknet.gpu import releases
from triage.darknet.gpu.architectures import TEGRA, covers, listed_capabilities
from triage.engine.case import Case
from triage.engine.rules.shipped import read_table, shipped_rules
from triage.intake.source import Source
from triage.model.report import Evidence, Fact, Report, Run
from triage.model.version import Version
from triage.pipeline import assess_report, parse_sources

NO_KERNEL = "CUDA Error: no kernel image is available for execution on the device"


def value(signal, origin="log", **facts):
    known = {name: Fact(text, Evidence("log", 1, text, origin)) for name, text in facts.items()}
    found = Case(Report(facts=known), Run()).value(signal)
    return str(found) if isinstance(found, Version) else found


def assessed(text):
    return assess_report(parse_sources([Source.from_text("issue.md", text)]), shipped_rules())


def test_a_suggested_flag_always_compiles_and_runs():
    gpus = {Version.parse(c) for row in read_table("reference/gpus.toml") for c in row.split()}
    for gpu in gpus - TEGRA:
        for toolkit in releases.toolkits():
            facts = {"compute_capability": str(gpu), "cuda_runtime": str(toolkit.version)}
            flags = value("arch.gencode", **facts)
            if value("arch.needs_other_toolkit", **facts):
                advised = "last" if value("cuda.dropped_gpu", **facts) else "first"
                toolkit = releases.toolkit(Version.parse(value(f"cuda.{advised}_for_gpu", **facts)))

            assert set(listed_capabilities(flags)) <= set(toolkit.targets), facts
            assert covers(flags, gpu, with_ptx=False), facts


@pytest.mark.parametrize("cuda", ["10.1", "11.2", "12.5", "13.0"])
def test_on_colab_the_flags_cover_every_gpu_that_the_toolkit_can(cuda):
    toolkit = releases.toolkit(Version.parse(cuda))
    flags = value("arch.gencode", platform="colab", cuda_runtime=cuda, compute_capability="7.5")
    handed_out = map(Version.parse, ["3.7", "6.0", "6.1", "7.0", "7.5", "8.0", "8.9"])

    assert set(listed_capabilities(flags)) <= set(toolkit.targets)
    assert all(covers(flags, gpu) for gpu in handed_out if not toolkit.dropped(gpu))


@pytest.mark.parametrize(
    ("signal", "facts", "expected"),
    [
        ("gpu.capability", {"gpu": "GT 730"}, None),
        ("gpu.fermi", {"gpu": "GT 730"}, None),
        ("gpu.fermi", {"gpu": "GT 730", "compute_capability": "3.5"}, False),
        ("gpu.name", {"gpu": "GeForce GTX 106..."}, "GeForce GTX 1060"),
        ("gpu.memory", {"gpu": "Tesla T4"}, 16384),
        ("gpu.memory", {"gpu": "Tesla T4", "gpu_memory": "15109"}, 15109),
        ("cuda.version", {"cuda_driver": "12.4"}, None),
        ("cuda.predates_gpu", {"gpu": "RTX 4090", "cuda_runtime": "11.7"}, False),
        ("cuda.predates_gpu", {"gpu": "RTX 3090", "cuda_runtime": "10"}, True),
        ("cuda.predates_gpu", {"gpu": "Jetson Orin NX", "cuda_runtime": "10.2"}, False),
        ("cuda.dropped_gpu", {"gpu": "GTX 1080", "cuda_runtime": "99.0"}, None),
        ("cudnn.fits_cuda", {"cudnn": "7.6.5", "cuda_runtime": "11.0"}, False),
        ("cudnn.fits_cuda", {"cudnn": "8.9.7", "cuda_runtime": "12.6"}, True),
        ("cudnn.suggested", {"cuda_runtime": "10.2", "program": "darknet-pjreddie"}, "7.6"),
        ("cudnn.suggested", {"cuda_runtime": "11.8", "gpu": "K80"}, "8.7"),
        ("cudnn.suggested", {"cuda_runtime": "12.8", "gpu": "RTX 5090"}, "9.10"),
        ("driver.version", {"driver": "470.57.02"}, "470.57.02"),
        ("driver.max_cuda", {"driver": "411.70", "os": "windows"}, "10.0"),
        ("driver.too_old", {"driver": "430.64", "cuda_runtime": "10.2"}, True),
        ("driver.too_old", {"driver": "460.32.03", "cuda_runtime": "11.8"}, False),
        ("driver.behind", {"driver": "460.32.03", "cuda_runtime": "11.8"}, True),
    ],
)
def test_signal(signal, facts, expected):
    assert value(signal, **facts) == expected


@pytest.mark.parametrize(
    ("signal", "facts", "undecided"),
    [
        ("cudnn.fits_cuda", {"cudnn": "8.6.0", "cuda_runtime": "10.2"}, None),
        ("cudnn.fits_cuda", {"cudnn": "7.3.1", "cuda_runtime": "9.2"}, None),
        ("cudnn.dropped_gpu", {"cudnn": "9.11.0", "gpu": "GTX 1080"}, False),
        ("driver.behind", {"driver": "616.10", "cuda_runtime": "13.5"}, None),
    ],
)
def test_an_unverified_value_accuses_nothing(signal, facts, undecided):
    assert value(signal, **facts) is undecided


def test_a_capability_that_the_reporter_looked_up_yields_to_the_catalogue():
    assert value("gpu.capability", "prose", gpu="GTX 960M", compute_capability="5.2") == "5.0"


def test_the_log_wins_over_the_card_that_is_named_and_the_diagnosis_says_so():
    assessment = assessed(f"I have a Tesla K80.\n compute_capability = 750\n{NO_KERNEL}")

    assert assessment.environment["gpu"] is None
    assert assessment.environment["compute_capability"] == "7.5"
    assert "Tesla K80 (3.7), but the log shows" in assessment.diagnoses[0].summary


def test_with_two_cards_named_the_fix_covers_both():
    assessment = assessed(f"I built it on my RTX 3090 and copied it to a 2080ti.\n{NO_KERNEL}")

    assert covers(assessment.diagnoses[0].fix[-1].command, Version((7, 5)), with_ptx=False)
    assert covers(assessment.diagnoses[0].fix[-1].command, Version((8, 6)), with_ptx=False)


def test_a_card_on_which_it_works_is_not_the_one_that_fails():
    assessment = assessed(f"I get this on my RTX 3090, but my GTX 1080 works fine.\n{NO_KERNEL}")

    assert assessment.environment["compute_capability"] == "8.6"


@pytest.mark.parametrize(
    ("title", "causes"), [("Why is the load so low?", []), ("Memory error", ["gpu-out-of-memory"])]
)
def test_a_limit_mentioned_in_passing_is_not_the_failure(title, causes):
    assessment = assessed(f"# {title}\n\nRaising the batch ends in a CUDA out of memory error.")

    assert [diagnosis.cause for diagnosis in assessment.diagnoses] == causes
