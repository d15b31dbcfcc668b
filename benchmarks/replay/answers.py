"""Runs every command of every answer, as it is printed for each fork.

python -m benchmarks.replay.answers --work FOLDER alexeyab=CHECKOUT alexeyab-opencv=CHECKOUT ...
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.replay import terminal
from benchmarks.replay.bench import Bench
from benchmarks.replay.table import MINE, Mistake
from triage.engine.rules.shipped import shipped_rules
from triage.intake.source import Source
from triage.pipeline import answer, parse_sources

_FORKS = {"alexeyab-opencv": "AlexeyAB", "pjreddie": "pjreddie", "hank": "hank-ai"}
_POST = """I use https://github.com/{}/darknet on Ubuntu, with 2 classes.
```
$ ./darknet detector test data/obj.data cfg/obj.cfg obj.weights data/obj/img1.jpg
```"""
_PREPARE = """
cp obj.weights backup/obj_last.weights; cp obj.weights backup/obj.backup
if test -d src-python; then
    cp $CHECKOUT/build/src-{examples,onnx}/darknet_* $CHECKOUT/build/src-lib/*.so src-python/*.py .
else
    cp $ALEXEYAB/libdarknet.so .
fi
ffmpeg -v error -framerate 5 -i data/obj/img%d.jpg -s 320x320 clip.mp4
"""
_MINE = MINE | {"YOUR_VIDEO.mp4": "clip.mp4"}
# What needs a camera, a GPU, a network, a checkout or a notebook. The build steps have replays.
_CANNOT = re.compile(r"-c 0|webcam|YOUR_ADDRESS|nvidia-smi|-gpus|\bc?make |IPython|classifier")
_WAITS = re.compile(
    r"-show_imgs|-benchmark|display_videos|detector (test|train|demo) (?!.*-dont_show)"
)
_HAS_WORKED = re.compile(r"Predicted in|c=\d|avg|FPS|_final|frames")
_MOVES_TO_ALEXEYAB = re.compile(r"cannot do this|needs AlexeyAB's|Run AlexeyAB's")
_COMPLAINS = re.compile(
    r"(?i)couldn't open|cannot load|error(?! occurs|s \.)|not an option|needs opencv"
)


def commands(written):
    for step in written.steps + written.test:
        text = step.command or ""
        for placeholder, name in _MINE.items():
            text = text.replace(placeholder, name)
        if step.shell:
            yield text
        elif text.startswith("import "):
            yield f"/usr/bin/python3 - <<'END'\n{text}\nEND"


def outcome(command, program, folder, env):
    # pjreddie's darknet does not build with today's OpenCV.
    if _CANNOT.search(command) or ("detector demo" in command and program == "pjreddie"):
        return "not run"
    waits = _WAITS.search(command)  # For a key, or for Ctrl+C.
    typed = "echo yes | " * ("detector train" in command) + command
    script = f"export PATH=$PWD:$PATH LD_LIBRARY_PATH=$PWD\n{typed}"
    result = terminal.run(script, folder, env, 3 if waits else 30)
    with (folder.parent / "output.txt").open("a") as file:
        file.write(f"$ {command}\n{result.output[-3000:]}\n")
    if "-show_imgs" in command:
        return "ran" if any(folder.glob("aug_*.jpg")) else "FAILED"
    stopped_well = waits and result.status is None and _HAS_WORKED.search(result.output)
    worked = (result.status == 0 or stopped_well) and not _COMPLAINS.search(result.output)
    return "ran" if worked else "FAILED"


def run_answer(bench, rule, fork, display):
    written = answer(parse_sources([Source.from_post("post", _POST.format(_FORKS[fork]))]), rule)
    program = (
        "alexeyab-opencv"
        if _MOVES_TO_ALEXEYAB.search(written.text) and fork == "pjreddie"
        else fork
    )
    if own := list(commands(written)):
        folder = bench.set_up(Mistake(f"answer-{rule.id}", [], [], plant=_PREPARE), program)
        env = bench.env(folder, program) | {"DISPLAY": display}
    for command in own:
        yield outcome(command, program, folder, env), command


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("checkouts", nargs="+", metavar="NAME=CHECKOUT")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", default="", help="a pattern for the topic")
    parser.add_argument("--display", default=":99", help="of an X server, such as Xvfb")
    options = parser.parse_args()
    named = (checkout.split("=", 1) for checkout in options.checkouts)
    bench = Bench({name: Path(path).resolve() for name, path in named}, options.work.resolve())
    bench.train_weights()
    counts = Counter()
    for rule in (rule for rule in shipped_rules().answers() if re.search(options.only, rule.id)):
        for fork in (fork for fork in _FORKS if fork in bench.checkouts):
            for result, command in run_answer(bench, rule, fork, options.display):
                counts[result] += 1
                print(f"{result:8}{rule.id:32}{fork:16}{command.splitlines()[0]}", flush=True)
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    return int(counts["FAILED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
