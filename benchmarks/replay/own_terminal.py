"""The same mistakes for someone who has triage at hand: `triage run`, and `triage fix` alone."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from benchmarks.replay.replaying import Outcome, Replay
from benchmarks.replay.table import Mistake

_PROGRAM = re.compile(r"(?<![\w/.-])((\S*/)?darknet(\.exe)?|python3?|c?make)(?= |$)")
_PLANTING_ORDER = ("labels", "lists", "data", "cfg")  # Each may move what an earlier one edits.
TRIPLES = 30


def by_run(replay: Replay) -> Outcome:
    """Whether the first diagnosis names the mistake."""
    mistake, report = replay.mistake, replay.folder.parent / "report.json"
    wrapper = f"triage run --format json --report {report} "
    *earlier, last = replay.typed
    wrapped = _PROGRAM.sub(lambda program: wrapper + program[0], last, count=1)
    result = replay.run([*earlier, wrapped], seconds=replay.seconds if mistake.source else 30)
    replay.keep("run.txt", result.output[-200_000:])
    answer = json.loads(report.read_text()) if report.exists() else {"diagnoses": []}
    if not answer["diagnoses"]:
        return Outcome(mistake.id, replay.program, "", "missed")
    first = answer["diagnoses"][0]
    outcome = "named" if first["cause"] in mistake.causes else "misnamed"
    return Outcome(mistake.id, replay.program, first["rule"], outcome)


def by_fix(replay: Replay) -> Outcome:
    """`worse` if `--undo` does not restore every byte."""
    command = replay.typed[-1].removeprefix("echo yes | ")
    before, by = _tree(replay.folder), "--yes"
    fixed = replay.run([f"triage fix --yes {command}"])
    if "Guess:" in fixed.output:
        by, fixed = "--likely", replay.run([f"triage fix --yes --likely {command}"])
    made = _tree(replay.folder).keys() - before.keys()
    result = replay.run(replay.typed)
    replay.keep("followed.txt", fixed.output + result.output[-200_000:])
    outcome = "fixed" if replay.succeeded(result) else "not-fixed"
    replay.run(["while test -d .triage-undo && triage fix --undo --yes; do :; done"])
    now = _tree(replay.folder)
    restored = before.items() <= now.items() and not any(path.is_file() for path in made)
    return Outcome(replay.mistake.id, replay.program, "", outcome if restored else "worse", by)


def triples(mistakes: list[Mistake], program: str) -> Iterator[Mistake]:
    """Three mistakes at once, each in another kind of file, drawn with a fixed seed."""
    chance = random.Random(program)
    usable = [each for each in mistakes if program in each.on and each.run == "{train}"]
    for _ in range(TRIPLES):
        places = sorted(chance.sample(_PLANTING_ORDER, 3), key=_PLANTING_ORDER.index)
        three = [chance.choice([m for m in usable if m.lies_in == place]) for place in places]
        yield replace(
            three[-1],
            id="+".join(each.id for each in three),
            plant="\n".join(each.plant for each in three),
            check=" && ".join(each.check for each in three if each.check),
        )


def _tree(folder: Path) -> dict[Path, bytes | None]:
    paths = (path for path in folder.parent.rglob("*") if path.parent != folder.parent)
    return {
        path: path.read_bytes() if path.is_file() else None
        for path in paths
        if not any(part.startswith(".") for part in path.relative_to(folder.parent).parts)
    }
