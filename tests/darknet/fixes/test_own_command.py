"""A fix gives back the reporter's own command, word for word."""

import os
import re
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports import assessed
from triage import to_markdown
from triage.darknet.command.splitting import split_line

NO_DISPLAY = "qt.qpa.xcb: could not connect to display"


def first_command(log):
    return assessed(log).diagnoses[0].fix[0].command


@pytest.mark.parametrize(
    ("prompt", "start", "end"),
    [
        ("$ ", "CUDA_VISIBLE_DEVICES=1 ./build/darknet detector train a.data b.cfg", ""),
        ("$ ", "sudo nohup ../darknet detector train a.data b.cfg", " > log 2>&1 &"),
        ("$ ", "$DARKNET/darknet detector train ~/a.data ${CFG} $WEIGHTS -gpus 0,1", ""),
        ("$ ", "./darknet detector test a.data 'my  nets/b.cfg' c.weights", " < list.txt > out"),
        ("$ ", r"./darknet detector test a.data my\ nets/b.cfg c.weights", ' | tee "a b.log"'),
        ("$ ", './darknet detector demo a.data b.cfg c.weights "v4l2src ! a b ! appsink"', ""),
        ("$ ", "./darknet detector test -thresh .1 a.data b.cfg c.weights -odd 3 d.jpg", ""),
        ("$ ", "echo yes | darknet detector train a.data b.cfg", ""),
        ("$ ", "cd darknet && ./darknet detector train a.data b.cfg", ""),
        ("$ ", "docker run --gpus all -v $(pwd):/w yolo darknet detector train a.data b.cfg", ""),
        ("me@pc:~/darknet$ ", "./darknet detector demo a.data b.cfg c.weights -c 1", ""),
        (
            "",
            "!./darknet detector train {root}/a.data $nets/b.cfg '/content/My Drive/c.conv.29'",
            "",
        ),
        ("", '!./darknet detector train "/content/drive/My Drive/a.data" b.cfg', ""),
        (
            "D:\\yolo>",
            r'"C:\Program Files\Darknet\bin\darknet.exe" detector train a.data b.cfg',
            "",
        ),
        ("D:\\yolo>", r'darknet.exe detector train %DATA%\a.data "D:\Deep Learning\b.cfg"', ""),
        ("PS D:\\yolo> ", r".\darknet.exe detector train $env:DATA\a.data 'my nets\b.cfg'", ""),
    ],
)
def test_only_the_flag_is_added(prompt, start, end):
    assert first_command(f"{prompt}{start}{end}\n{NO_DISPLAY}") == f"{start} -dont_show{end}"


@pytest.mark.parametrize("mark", ["\\", " \\"])
def test_a_command_may_go_on_over_several_lines(mark):
    log = f"$ ./darknet detector train a.data{mark}\n    b.cfg{mark}\n    -map\n{NO_DISPLAY}"
    assert first_command(log) == "./darknet detector train a.data b.cfg -map -dont_show"


@pytest.mark.parametrize(
    ("typed", "printed", "mended"),
    [
        ("train a.data b.cfg", "Not an option: train", "detector train a.data b.cfg"),
        ("detecter trian a.data b.cfg", "Not an option: detecter", "detector train a.data b.cfg"),
        (
            "detector train a.data b.cfg --dont-show –map --thresh=.2",
            "Couldn't open file: --dont-show",
            "detector train a.data b.cfg -dont_show -map -thresh .2",
        ),
        (
            "detector test a.data b.cfg d.jpg",
            "Loading weights from d.jpg...",
            "detector test a.data b.cfg YOUR.weights d.jpg",
        ),
        (
            "detect cfg/yolov4.cfg yolov4.weights d.jpg",
            NO_DISPLAY,
            "detector test cfg/coco.data cfg/yolov4.cfg yolov4.weights d.jpg -dont_show",
        ),
        (
            "detector train <your data> <your cfg>",
            NO_DISPLAY,
            "detector train YOUR.data YOUR.cfg -dont_show",
        ),
    ],
)
def test_slips_are_mended_and_no_name_is_invented(typed, printed, mended):
    assert first_command(f"$ ./darknet {typed}\n{printed}") == f"./darknet {mended}"


def test_a_placeholder_is_pointed_out():
    log = "$ ./darknet detector test a.data b.cfg d.jpg\nLoading weights from d.jpg..."
    assert assessed(log).diagnoses[0].fix[0].text.endswith("in place of `YOUR.weights`.")


def test_darknets_own_usage_line_is_not_the_reporters_command():
    log = (
        "$ ./darknet detector calc_anchors mine.data\n"
        "Usage: darknet detector calc_anchors data/voc.data -num_of_clusters 9 -width 416\n"
        "Error: set width and height"
    )
    assert first_command(log).startswith("./darknet detector calc_anchors mine.data -num_of")


@pytest.mark.parametrize(
    ("prompt", "typed", "shown"),
    [
        ("$ ", "/home/ann/a.data", "~/a.data"),
        ("$ ", '"/Users/ann/my nets/a.data"', '"$HOME/my nets/a.data"'),
        ("$ ", "'/home/ann/5$ nets/a.data'", r'"$HOME/5\$ nets/a.data"'),
        ("$ ", "/media/ann/Elements/a.data", "/media/$USER/Elements/a.data"),
        ("$ ", "/media/ssd/sets/a.data", "/media/ssd/sets/a.data"),
        ("$ ", "/mnt/c/Users/ann/a.data", "/mnt/c/Users/YOUR_NAME/a.data"),
        ("D:\\>", r'"C:\Users\ann Lee\a.data"', r'"%USERPROFILE%\a.data"'),
        ("PS D:\\> ", r"'C:\Users\ann Lee\a.data'", r'"$env:USERPROFILE\a.data"'),
    ],
)
def test_a_hidden_home_folder_still_works_when_copied(prompt, typed, shown):
    comment = to_markdown(assessed(f"{prompt}darknet detector train {typed} b.cfg\n{NO_DISPLAY}"))
    assert f"darknet detector train {shown} b.cfg -dont_show" in comment
    assert "ann" not in comment.replace("cannot", "")


PIECES = st.sampled_from(
    [*"a/ \"'\\`$(){}<>|&;*~#=", "$(touch hit)", "`touch hit`", "&&", "| sh", "touch hit", "${x:="]
)


@given(st.lists(PIECES, max_size=12).map("".join))
@pytest.mark.linux
def test_nothing_that_is_given_back_starts_another_program(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("shell")
    line = split_line(f"true {text} b.cfg", "bash").typed()
    subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True, env={"PATH": os.defpath})
    assert not (folder / "hit").exists() or ">" in line


WORDS = st.sampled_from(
    [
        *[
            "detector",
            "train",
            "test",
            "demo",
            "a.data",
            "b.cfg",
            "c.weights",
            "d.jpg",
            "-map",
            "-gpus",
            "0,1",
            "-thresh",
        ],
        *["-dont_show", "-i", "--", "-", "<", ">", "2>&1", "|", "tee", "&", '"a b.cfg"', "\\\n"],
    ]
)


@given(
    st.sampled_from(["$ ./darknet", "!./darknet", "$ sudo darknet", "$ cd x && ./darknet"]),
    st.lists(WORDS | st.lists(PIECES, max_size=4).map("".join), max_size=10),
    st.sampled_from([NO_DISPLAY, "Couldn't open file: a.data", "Not an option: detecter"]),
)
@pytest.mark.linux
def test_any_typed_command_gives_commands_that_bash_can_read(start, words, error):
    assessment = assessed(f"{start} {' '.join(words)}\n{error}")
    to_markdown(assessment)
    commands = [step.command or "" for each in assessment.diagnoses for step in each.fix]
    script = re.sub(r"(?m)^[!%]", "", "\n".join(commands))
    assert subprocess.run(["bash", "-n"], input=script.encode()).returncode == 0, script


@given(st.lists(st.text("ab /.'\"&;|<(é", min_size=1, max_size=6), max_size=4))
def test_a_quoted_word_keeps_its_value(words):
    line = split_line(shlex.join(["darknet", *words]), "bash")
    assert list(line.words[1:]) == words == shlex.split(line.typed())[1:]


def test_a_crash_that_two_mistakes_can_cause_starts_with_doctor_and_says_so_once():
    log = "$ ./darknet detector train a.data b.cfg\nLearning Rate: 0.001, Momentum: 0.9\n"
    assessment = assessed(log + "Floating point exception")
    assert assessment.possibilities[0].fix[0].command == "triage doctor a.data b.cfg"
    assert to_markdown(assessment).count("triage doctor a.data") == 1
