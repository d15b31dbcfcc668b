"""`triage fix`: make the changes that doctor's findings call for, or take them back."""

import argparse
import os
import sys
from collections.abc import Iterable

from triage.cli import project_files
from triage.doctor.examination import counted
from triage.doctor.mending.planning import Plan
from triage.doctor.probes import examine_machine_and_program
from triage.doctor.terminal_report import render_problems
from triage.edits import applying
from triage.edits.diff import describe
from triage.edits.edit import Edit
from triage.edits.journal import Fix, has_journal, open_journal
from triage.errors import InputError, TriageError
from triage.pipeline import assess_report
from triage.rendering.phrases import printable
from triage.rendering.printing import wants_colour
from triage.store.rules_in_use import rules_in_use

FILES_NAMED = 5

arrange = project_files.own_options_first


def configure(parser: argparse.ArgumentParser) -> None:
    project_files.add_arguments(parser)
    add = parser.add_argument
    add("--yes", action="store_true", help="make the changes that are certain, without asking")
    add("--likely", action="store_true", help="treat the guesses like the certain changes")
    add("--undo", action="store_true", help="undo the last fix that was made in this folder")


def run(options: argparse.Namespace) -> int:
    if options.undo:
        return _undo(options.yes)
    request = project_files.read_request(options)
    if not request.files:
        raise InputError("name your files, as in: triage fix YOUR.data YOUR.cfg")
    rules = rules_in_use()
    if (last := _last_fix()) and not last.finished:
        _show(["The last fix in this folder did not finish, so it must be undone first."])
        if _undo(options.yes):
            return 1
    machine = examine_machine_and_program(request.darknet)
    plan = request.plan(machine)
    draft = plan.set_up.draft
    may_write = _choose(plan, options.yes, options.likely)
    if may_write and draft.edits:
        with open_journal() as journal:
            written = applying.apply(draft, journal)
        files = f", in {counted(written, 'file')}" * bool(written)
        made = counted(len(draft.edits), "change")
        _show([f"Made {made}{files}. To undo this: triage fix --undo"])
    for what, path in plan.blocked.items():
        _show([f"Not possible, since {_shown(path)} is read-only: {what}"])
    examination = request.examine(machine)
    assessment = assess_report(examination.report, rules)
    if may_write or not draft.edits:  # Else the edits above have said it all.
        print(render_problems(examination, assessment, wants_colour(), remaining=True), end="")
    return 1 if assessment.diagnoses else 0


def _choose(plan: Plan, yes: bool, likely: bool) -> bool:
    """Shows each edit, and takes the wanted ones into the draft. False if none may be written."""
    draft = plan.set_up.draft

    def shown(edits: Iterable[Edit]) -> Iterable[Edit]:
        for edit in edits:
            _show(describe(edit, draft.preview(edit)))
            yield edit

    for edit in shown(plan.offers(guesses=likely)):
        draft.take(edit)
    may_ask = not yes and sys.stdin.isatty()
    if may_ask and draft.edits and not _ask("Make these changes?"):
        _show(["Nothing was changed."])
        return False
    left = 0
    for edit in () if likely else shown(plan.offers(guesses=True)):
        if may_ask and _ask("Make this change?"):
            draft.take(edit)
        else:
            left += 1
    if not (yes or may_ask) and (draft.edits or left):
        _show(["Nothing was changed. Add --yes for the certain changes, and --likely for guesses."])
    elif left and not may_ask:
        _show([f"Left out {counted(left, 'guess')}. Add --likely to make guesses too."])
    return yes or may_ask


def _last_fix() -> Fix | None:
    if not has_journal():
        return None
    with open_journal() as journal:
        return journal.last()


def _undo(yes: bool) -> int:
    if not (last := _last_fix()):
        raise TriageError("there is no fix to undo in this folder")
    paths = [*(file.path for file in last.files), *last.folders]
    more = [f"  ... and {len(paths) - FILES_NAMED:,} more"] * (len(paths) > FILES_NAMED)
    _show(["The last fix changed:", *(f"  {_shown(path)}" for path in paths[:FILES_NAMED]), *more])
    if not (yes or (sys.stdin.isatty() and _ask("Take it back?"))):
        _show(["Nothing was changed." + " Add --yes to undo it." * (not sys.stdin.isatty())])
        return 1
    with open_journal() as journal:
        if journal.last() != last:
            raise TriageError("another `triage fix` has run in this folder since this one started")
        undone = applying.undo(last, journal)
    lines = [f"Restored {counted(len(undone.restored), 'file')}."]
    for path, copy in list(undone.left_alone.items())[:FILES_NAMED]:
        kept = f" Its original is in {copy}." if copy else ""
        lines.append(f"{_shown(path)} has changed since the fix, so it is not restored.{kept}")
    if len(undone.left_alone) > FILES_NAMED:
        lines.append(f"The same is true for {len(undone.left_alone) - FILES_NAMED:,} more.")
    _show(lines)
    return 1 if undone.left_alone else 0


def _ask(question: str) -> bool:
    try:
        answer = input(f"{question} [y/N] ")
    except EOFError:
        answer = ""
    print()
    return answer.strip().lower() in ("y", "yes")


def _shown(path: str) -> str:
    return path.removeprefix(os.path.join(os.path.realpath("."), ""))  # noqa: PTH118


def _show(lines: Iterable[str]) -> None:
    print("\n".join(map(printable, lines)), end="\n\n", flush=True)
