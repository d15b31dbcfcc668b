"""The table of mistakes. Each file in `mistakes/` holds `[[mistake]]` blocks of this shape."""

import tomllib
from pathlib import Path
from typing import Literal

import msgspec

TRAIN = "./darknet detector train data/obj.data cfg/obj.cfg"
# What the reporter knows, and a reply cannot.
MINE = {
    "YOUR.data": "data/obj.data",
    "YOUR.cfg": "cfg/obj.cfg",
    "YOUR.weights": "obj.weights",
    "YOUR.names": "data/obj.names",
    "YOUR_IMAGE.jpg": "data/obj/img1.jpg",
    "YOUR_LIST.txt": "data/valid.txt",
    "YOUR_FOLDER": "data/obj",
}
Goal = Literal["trains", "detects", "measures", "prints"]


class Mistake(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    causes: list[str]  # Any of these names it rightly.
    on: list[str]  # The ready-built checkouts to try it on.
    lies_in: Literal["", "labels", "lists", "names", "data", "cfg"] = ""  # For `triage fix`.
    plant: str = ""  # Shell commands, in a sound project.
    # `{train}` and `{test}` are the fork's usual commands. A line that starts with `!` only
    # prepares the run: it is run each time, and the reporter does not paste it.
    run: str = "{train}"
    goal: Goal = "trains"  # What the last run must do.
    prints: str = ""  # A pattern that it must also print. The run is ended there.
    check: str = ""  # A command that must also succeed.
    then: str = ""  # Run after the fix, to show that it worked, where `run` only builds.
    source: bool = False  # Work in a fresh clone of the checkout.
    needs: Literal["", "gpu", "nvcc-without-gpu"] = ""
    doctor: bool = False  # No log shows it, so the reporter runs doctor and pastes its report.
    says: str = ""  # The reporter's own words above the log.
    mine: dict[str, str] = {}
    applies: str = ""  # A pattern for the "If ..." and "Or ..." steps that hold for this reporter.
    # For a step with no command: a pattern that the reply must hold, and a command that does what
    # those words say. It may use the pattern's groups, as \1.
    reads: str = ""
    does: str = ""


def read_table() -> list[Mistake]:
    files = sorted((Path(__file__).parent / "mistakes").glob("*.toml"))
    blocks = [block for file in files for block in tomllib.loads(file.read_text())["mistake"]]
    return msgspec.convert(blocks, list[Mistake])
