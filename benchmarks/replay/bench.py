"""Sets up a project beside a ready-built darknet, with stand-ins for what needs a network."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.replay import terminal
from benchmarks.replay.project import make_project
from benchmarks.replay.table import TRAIN, Mistake

_STAND_INS = Path(__file__).parent / "stand_ins"
_ADDRESSES = {
    "alexeyab": "https://github.com/AlexeyAB/darknet",
    "hank": "https://codeberg.org/CCodeRun/darknet",
}
_SCRIPTS = ("darknet.py", "darknet_images.py", "libdarknet.so", "python", "src-python")
_TEST = "./darknet detector test data/obj.data cfg/obj.cfg obj.weights data/obj/img1.jpg"
_TEACH = f"""
sed 's/^max_batches.*/max_batches=1200/; s/^steps.*/steps=900,1100/' cfg/obj.cfg > cfg/long.cfg
./darknet detector train data/obj.data cfg/long.cfg -dont_show
mv backup/long_final.weights obj.weights
./darknet partial cfg/obj.cfg obj.weights obj.conv.9 9
{TRAIN} -dont_show && mv backup/obj_final.weights young.weights
"""


@dataclass(frozen=True)
class Bench:
    checkouts: dict[str, Path]
    scratch: Path

    def train_weights(self) -> None:
        """Good ones, a backbone, and some from a short training. Every replay gets a copy."""
        folder = self.scratch / "weights"
        if not (folder / "young.weights").exists():
            make_project(folder)
            self._link_program("alexeyab", folder)
            subprocess.run(["bash", "-ec", _TEACH], cwd=folder, capture_output=True, check=True)

    def set_up(self, mistake: Mistake, program: str) -> Path:
        folder = self.scratch / f"{mistake.id}.{program}" / "darknet"
        shutil.rmtree(folder.parent, ignore_errors=True)
        if mistake.source:
            subprocess.run(["git", "clone", "-q", self.checkouts[program], folder], check=True)
        make_project(folder)
        if not mistake.source:
            self._link_program(program, folder)
        for name in ("obj.weights", "obj.conv.9", "young.weights"):
            shutil.copy(self.scratch / "weights" / name, folder)
        planted = terminal.run(f"set -e\n{mistake.plant}", folder, self.env(folder, program), 1500)
        if planted.status != 0:
            raise RuntimeError(f"{mistake.id} could not be planted:\n{planted.output[-2000:]}")
        return folder

    def env(self, folder: Path, program: str) -> dict[str, str]:
        env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        clones = [
            (self.checkouts[name], to) for name, to in _ADDRESSES.items() if name in self.checkouts
        ]
        for number, (checkout, address) in enumerate(clones):
            env[f"GIT_CONFIG_KEY_{number}"] = f"url.{checkout}.insteadOf"
            env[f"GIT_CONFIG_VALUE_{number}"] = address
        return env | {
            "GIT_CONFIG_COUNT": str(len(clones)),
            "PATH": os.pathsep.join(
                [str(_STAND_INS), str(Path(sys.executable).parent), env["PATH"]]
            ),
            "HOME": str(folder.parent),
            "PIP_PYTHON": str(folder.parent / "env/bin/python"),  # Never our own Python.
            "CHECKOUT": str(self.checkouts[program]),
            "ALEXEYAB": str(self.checkouts["alexeyab"]),
            "WEIGHTS": str(self.scratch / "weights"),
            "TRIAGE_DB": str(self.scratch / "triage.db"),
        }

    def _link_program(self, program: str, folder: Path) -> None:
        checkout = self.checkouts[program]
        built = checkout / "build/src-cli/darknet" if program == "hank" else checkout / "darknet"
        shutil.copy(built, folder)
        for name in _SCRIPTS:
            if (checkout / name).exists():
                copy = shutil.copytree if (checkout / name).is_dir() else shutil.copy
                copy(checkout / name, folder / name)
        if (checkout / "data/labels").exists():
            (folder / "data/labels").symlink_to(checkout / "data/labels")


def usual(command: str, program: str) -> str:
    """With `{train}` and `{test}` as that fork's users type them."""
    quiet = "" if program == "pjreddie" else " -dont_show"
    train = ("echo yes | " if program == "hank" else "") + TRAIN
    return command.replace("{train}", train + quiet).replace("{test}", _TEST + quiet)
