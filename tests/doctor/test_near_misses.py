"""A rule that only words a finding has no example to reject: the check behind it decides.

So each is tried here on real files, first just short of its fault and then with it.
"""

import math
import os
import platform
from pathlib import Path

import pytest

from tests.doctor import bench
from tests.doctor.bench import DATA, FIRST_LAYER, HEAD, JPEG, SET_UP, weights, write
from tests.doctor.programs import AARCH64, ALEXEYAB, X86_64, elf, fatbin, pe
from triage.engine.rules.shipped import shipped_rules

NEAR_MISSES = {}


def tries(rule_id):
    """A set-up gets `faulty` and `monkeypatch`, and returns doctor's files if not the usual."""

    def register(set_up):
        NEAR_MISSES[rule_id] = set_up
        return set_up

    return register


def file_holds(rule_id, path, near_miss, fault, *further):
    @tries(rule_id)
    def set_up(faulty, _):
        write(path, fault if faulty else near_miss)
        return (*SET_UP, *further)


def with_data(old, new):
    assert old in DATA
    return DATA.replace(old, new)


def weights_are(rule_id, near_miss, fault):
    file_holds(rule_id, "a.weights", near_miss, fault, "a.weights")


file_holds("names-count-in-file", "obj.names", "cat\ndog\nred fox", "cat\ndog fox\n")
file_holds("doctor-list-empty", "valid.txt", "obj/3.jpg", "\n")
file_holds("doctor-images", "obj/1.jpg", JPEG + b"\0", JPEG[:-2])
file_holds("doctor-labels", "obj/1.txt", "2 0.5 0.5 1 1\n", "3 0.5 0.5 1 1\n")
file_holds(
    "doctor-named-file-missing", "obj.data", *(with_data("obj.", p) for p in ("./obj.", "/obj."))
)
file_holds(
    "doctor-valid-list-missing",
    "obj.data",
    *(with_data("valid.txt", p) for p in ("train.txt", "test.txt")),
)
file_holds(
    "doctor-backup-folder",
    "obj.data",
    *(with_data("= backup", p) for p in ("= backup/", "= backups")),
)
file_holds(
    "doctor-training-batch-one",
    "obj.cfg",
    *(bench.CFG.replace("64\nsubdivisions=16", f"{n}\nsubdivisions=1") for n in (2, 1)),
)
file_holds("cfg-is-web-page", "obj.cfg", "# <html> was here\n" + bench.CFG, "<html>\n" + bench.CFG)
file_holds("doctor-data-has-colons", "obj.data", "# to do: more\n" + DATA, with_data(" = ", ": "))
file_holds("doctor-data-of-ultralytics", "obj.data", with_data("s = o", "s: o"), "names: [a, b]\n")
file_holds("doctor-data-key-missing", "obj.data", with_data("valid", "#"), with_data("names", "#"))
file_holds(
    "doctor-data-value-misread",
    "obj.data",
    *(with_data("train.txt", value) for value in ("train.txt  ", "train.txt # mine")),
)
file_holds(
    "doctor-list-is-no-list", "obj.data", *(with_data("train.txt", p) for p in ("valid.txt", "obj"))
)
file_holds(
    "cfg-classes-outvoted",
    "obj.cfg",
    *(bench.CFG.replace("classes=3", f"classes={n}") for n in ("03", "80")),
)
file_holds(
    "every-filters-same-in-cfg",
    "obj.cfg",
    *(
        bench.CFG.replace(
            "[conv", f"[convolutional]\nfilters={n}\nsize=1\n\n" * 6 + "[conv", 1
        ).replace("filters=4\n", "filters=24\n")
        for n in (32, 24)
    ),
)
weights_are(
    "doctor-weights-are-text", weights(value=2.8e20), b"version https://git-lfs" + bytes(99)
)
weights_are("doctor-weights-not-darknet", weights(), b"PK\3\4" + weights())
weights_are("doctor-weights-hold-nan", weights(value=3e38), weights(value=math.inf))
weights_are("doctor-weights-wrong-size", weights(FIRST_LAYER), weights(FIRST_LAYER + HEAD - 1))


@tries("doctor-label-files")
def an_empty_label_file_is_no_missing_one(faulty, _):
    write("obj/1.txt", "")
    if faulty:
        Path("obj/1.txt").unlink()


@tries("doctor-paths-start-elsewhere")
def the_folder_that_doctor_runs_in(faulty, _):
    Path("obj.data").rename("obj/obj.data")
    if faulty:
        os.chdir("backup")
    return ("../obj/obj.data" if faulty else "obj/obj.data",)


@tries("doctor-given-file-missing")
def a_file_on_the_command_line(faulty, _):
    return "obj.data", "Obj2.cfg" if faulty else "obj.cfg"


@tries("doctor-mosaic-without-opencv")
def mosaic_in_the_cfg(faulty, _):
    elf("darknet", ALEXEYAB)
    bench.edit("obj.cfg", "[net]", f"[net]\nmosaic={int(faulty)}")


@tries("memory-short-for-cfg")
def free_memory(faulty, monkeypatch):
    bench.install_gpus(monkeypatch, {"free": (600 if faulty else 700) * 2**20})


@tries("doctor-not-built")
def a_program_in_the_build_folder(faulty, _):
    elf("checkout/build/darknet.o" if faulty else "checkout/build/darknet", ALEXEYAB)
    return {"darknet": "checkout"}


@tries("doctor-not-executable")
def permission_to_execute(faulty, _):
    elf("darknet", ALEXEYAB).chmod(0o600 if faulty else 0o700)


@tries("doctor-other-processor")
def the_processor(faulty, _):
    elf("darknet", ALEXEYAB, processor=AARCH64 if faulty else X86_64)


@tries("doctor-other-system")
def a_windows_program(faulty, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Linux" if faulty else "Windows")
    return {"darknet": pe("darknet.exe", ALEXEYAB)}


@tries("doctor-library-missing")
def a_library_beside_the_program(faulty, _):
    elf("libone.so")
    elf("darknet", needed=["libone.so"], runpath=None if faulty else "$ORIGIN")


@tries("doctor-cpu-build")
def gpu_code_in_the_program(faulty, monkeypatch):
    bench.install_gpus(monkeypatch)
    elf("darknet", ALEXEYAB + (b"" if faulty else fatbin("right")))


@tries("doctor-mixed-code")
def a_second_compiled_file(faulty, monkeypatch):
    bench.install_gpus(monkeypatch)
    elf("darknet", fatbin("right") + fatbin("older-cubin" if faulty else "older-ptx"))


@tries("doctor-other-gpu-not-covered")
def a_second_gpu(faulty, monkeypatch):
    monkeypatch.setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    bench.install_gpus(monkeypatch, {}, {"capability": (7, 5) if faulty else (9, 0)})
    elf("darknet", fatbin("right"))


@pytest.mark.parametrize("faulty", [False, True], ids=["near miss", "fault"])
@pytest.mark.parametrize("rule_id", NEAR_MISSES)
def test_the_rule_fires_only_on_the_fault(project, monkeypatch, rule_id, faulty):
    if rule_id == "doctor-not-executable" and os.name == "nt":
        pytest.skip("Windows has no permission to execute")
    given = NEAR_MISSES[rule_id](faulty, monkeypatch) or SET_UP
    assessment = bench.doctor(**given) if isinstance(given, dict) else bench.doctor(*given)
    assert (rule_id in [d.rule for d in assessment.diagnoses + assessment.notes]) is faulty


def test_every_rule_without_a_reject_is_tried():
    # See test_a_library_older_than_the_one_linked_against, and tests/running/test_tee.py.
    tried = {*NEAR_MISSES, "doctor-library-too-old", "output-breaks-off"}
    rules = (rule for rule in shipped_rules() if rule.on != "meaning")
    assert {rule.id for rule in rules if not rule.examples.rejects} == tried
