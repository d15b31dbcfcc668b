import json
import os
from pathlib import Path

import pytest

from tests.doctor.bench import CFG, SET_UP, weights, write
from tests.doctor.programs import ALEXEYAB, elf, fatbin
from triage.cli import main

pytestmark = pytest.mark.usefixtures("project")
CUDA_ERROR = "CUDA Error: no kernel image is available for execution on the device\n"


def test_with_no_problem_it_shows_what_was_checked(h200, capsys):
    assert main(["doctor", *SET_UP]) == 0
    text = capsys.readouterr().out
    assert "NVIDIA H200, compute capability 9.0" in text
    assert "4 images, 4 label files, 4 boxes" in text
    assert text.endswith("No problem found.\n")


def test_json_has_the_shape_of_parse(capsys):
    Path("obj/0.txt").unlink()
    assert main(["doctor", *SET_UP, "--format", "json"]) == 1
    result = json.loads(capsys.readouterr().out)
    main(["parse", str(write("log.txt", CUDA_ERROR)), "--format", "json"])
    assert result.keys() == json.loads(capsys.readouterr().out).keys()
    assert result["verdict"] == "diagnosed"
    assert [diagnosis["cause"] for diagnosis in result["diagnoses"]] == ["label-file-missing"]


def test_all_lists_every_line_and_progress_stays_off_standard_output(capsys):
    write("train.txt", "".join(f"gone/\x1b[2J{number}.jpg\n" for number in range(2500)))
    main(["doctor", *SET_UP])
    printed = capsys.readouterr()
    assert "2,496 more lines" in printed.out
    assert printed.err == "Checked 2,501 of 2,501 images\n"
    main(["doctor", *SET_UP, "--all"])
    text = capsys.readouterr().out
    assert "train.txt:2500: " in text
    assert "\x1b" not in text


def test_files_are_told_apart_in_any_order_and_by_content(capsys):
    files = write("model", weights()), write("net.txt", CFG), "obj.data"
    assert main(["doctor", *map(str, files)]) == 0
    assert "net.txt, 3 layers" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--darknet", "gone"], "gone: No such file"),
        (["--darknet", os.devnull], "not a file"),
        (["obj"], "obj: not a file"),
        (["train.txt"], "not a .data, .cfg"),
        (["obj.cfg", "obj.cfg"], "are both .cfg files"),
    ],
)
def test_bad_arguments_get_one_line(capsys, arguments, reason):
    assert main(["doctor", *arguments]) == 2
    printed = capsys.readouterr()
    assert reason in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def parse_on_this_machine(capsys, log):
    main(["parse", str(write("log.txt", log)), "--this-machine", "--format", "json"])
    return json.loads(capsys.readouterr().out)


def test_this_machine_makes_the_fix_exact(h200, capsys):
    elf("darknet", ALEXEYAB + fatbin("older-cubin"))
    result = parse_on_this_machine(capsys, CUDA_ERROR)
    assert result["environment"]["program"] == "darknet-alexeyab"
    assert "arch=compute_90" in " ".join(result["diagnoses"][0]["fix"])
    assert result["missing"] == []


def test_a_builds_log_is_not_given_the_old_programs_facts(h200, capsys):
    elf("darknet", ALEXEYAB + fatbin("older-ptx"))
    result = parse_on_this_machine(capsys, "make: *** [Makefile:201: obj/a.o] Error 1\n")
    assert result["environment"]["gpu"] == "NVIDIA H200"
    assert result["environment"]["cuda_runtime"] is None


def test_an_empty_data_file_is_not_blamed_on_a_cfg(capsys):
    assert main(["doctor", str(write("empty.data", "# nothing\n"))]) == 2
    assert "empty.data: has no settings" in capsys.readouterr().err


def test_one_namesake_here_does_not_hide_the_projects_own_folder(monkeypatch, capsys):
    files = [str(Path(name).absolute()) for name in SET_UP]
    monkeypatch.chdir(write("../checkout/obj.names", "other\n" * 9).parent)
    assert main(["doctor", *files, "--format", "json"]) == 0
    notes = json.loads(capsys.readouterr().out)["notes"]
    assert [note["rule"] for note in notes] == ["doctor-paths-start-elsewhere"]


def rules_of(capsys, *arguments):
    main(["doctor", "--format", "json", *arguments])
    return [each["rule"] for each in json.loads(capsys.readouterr().out)["diagnoses"]]


def test_it_goes_on_past_a_missing_file(capsys):
    Path("obj/0.txt").unlink()
    found = rules_of(capsys, "obj.data", "gone.cfg")
    assert sorted(found) == ["doctor-given-file-missing", "doctor-label-files"]


@pytest.mark.parametrize("as_one_word", [False, True])
def test_a_whole_command_names_the_files_and_their_use(capsys, as_one_word):
    elf("darknet", ALEXEYAB).chmod(0o700)
    Path("obj/0.txt").unlink()
    write("a.weights", weights())
    for action, expected in (("train", ["doctor-label-files"]), ("test", [])):
        command = f"./darknet detector {action} obj.data obj.cfg a.weights -dont_show -gpus 0,1"
        assert rules_of(capsys, *([command] if as_one_word else command.split())) == expected


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ([], "No files were checked"),
        (["obj.cfg"], "Not checked: the .data file, the images and labels."),
        (["obj.data"], "Not checked: the cfg."),
    ],
)
def test_what_was_not_opened_is_not_called_sound(capsys, files, verdict):
    assert main(["doctor", *files]) == 0
    text = capsys.readouterr().out
    assert verdict in text
    assert "No problem found" not in text


@pytest.mark.parametrize(
    ("files", "layout"),
    [
        ({"obj/0.txt": None, "obj/0.xml": "<annotation/>"}, "VOC"),
        ({"obj/0.txt": None, "obj/_annotations.coco.json": '{"images": []}'}, "COCO"),
        ({"obj.data": "train: images/train\nnames:\n  0: cat\n"}, "Ultralytics"),
    ],
)
def test_another_tools_layout_is_named(capsys, files, layout):
    for path, content in files.items():
        write(path, content) if content else Path(path).unlink()
    assert main(["doctor", *SET_UP]) == 1
    assert layout in capsys.readouterr().out


def test_a_fault_that_fix_can_mend_ends_with_its_command(capsys):
    write("obj.cfg", CFG.replace("filters=24", "filters=255"))
    main(["doctor", *SET_UP])
    assert capsys.readouterr().out.endswith("  triage fix obj.data obj.cfg\n")
