"""The order of the edits: a file is made readable before what it says is weighed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from triage.darknet.findings.in_project import Use
from triage.doctor.examination import Examination
from triage.doctor.machine.library_paths import is_file
from triage.doctor.mending import (
    cfg_edits,
    class_edits,
    data_edits,
    encoding_edits,
    label_edits,
    list_edits,
    training_edits,
    voc_edits,
)
from triage.doctor.mending.set_up import SetUp
from triage.doctor.project.arguments import Role
from triage.doctor.project.given_files import fork_of
from triage.edits.edit import Edit

Mender = Callable[[SetUp], Iterator[Edit]]
MOST_PASSES = 10
_MENDERS: tuple[Mender, ...] = (
    encoding_edits.of_given_files,
    *data_edits.MENDERS,
    encoding_edits.of_named_files,
    *cfg_edits.MENDERS,
    *class_edits.OF_NAMES,
    *list_edits.MENDERS,
    label_edits.copy_from_elsewhere,
    voc_edits.convert,
    *label_edits.OF_CONTENTS,
    *class_edits.OF_NUMBERS,
    *training_edits.MENDERS,
)


@dataclass
class Plan:
    set_up: SetUp
    blocked: dict[str, str] = field(default_factory=dict)  # Edits, and the read-only path of each.
    _offered: set[str] = field(default_factory=set)

    def offers(self, guesses: bool) -> Iterator[Edit]:
        """Take an edit into the draft before asking for the next, which may depend on it."""
        draft = self.set_up.draft
        for _ in range(MOST_PASSES):
            taken = len(draft.edits)
            for edit in (edit for mend in _MENDERS for edit in mend(self.set_up)):
                if edit.what in self._offered or (edit.doubt and not guesses):
                    continue
                if locked := draft.locked(edit):
                    self.blocked[edit.what] = locked
                    self._offered.add(edit.what)
                    continue
                yield edit
                if edit.doubt or not draft.edits or draft.edits[-1] is not edit:
                    self._offered.add(edit.what)
            if len(draft.edits) == taken:
                return


def plan_for(files: dict[Role, Path], use: Use, examination: Examination) -> Plan:
    """Of the examination, only what it says of the program counts."""
    opencv = {"0": False, "1": True}.get(examination.fact("built_with_opencv") or "")
    present = {role: path for role, path in files.items() if is_file(path)}
    return Plan(SetUp(present, use, fork_of(examination), opencv))
