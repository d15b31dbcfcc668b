"""What `doctor` and `fix` share: they take files, or the whole command that uses them."""

import argparse
import os
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from triage.darknet.findings.in_project import Use
from triage.doctor.examination import Examination
from triage.doctor.mending.planning import Plan, plan_for
from triage.doctor.probes import examine_machine_and_program
from triage.doctor.project.arguments import Role, assign_roles
from triage.doctor.project.given_command import GivenCommand, read_given_command
from triage.doctor.project.project_checks import Project
from triage.engine.rules.shells import quote
from triage.errors import InputError
from triage.rendering.phrases import printable

LARGE_DATA_SET = 2000
REPORT_EVERY = 10_000  # Images, when standard error is a file or a notebook.


@dataclass(frozen=True, slots=True)
class Request:
    files: dict[Role, Path]
    darknet: Path | None
    use: Use

    def examine(self, machine: Examination | None = None) -> Examination:
        """`machine` is an examination of the machine and the program, which is then completed."""
        examination = machine or examine_machine_and_program(self.darknet)
        Project(examination, self.files, self.use).examine(_show_progress)
        return examination

    def plan(self, examination: Examination) -> Plan:
        return plan_for(self.files, self.use, examination)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    files = "any of .data, .cfg, .names, .weights; or your whole darknet command"
    add("files", nargs="*", metavar="FILE", help=files)
    add("--darknet", type=Path, metavar="PATH", help="the program or its checkout; it is never run")
    add("--detect", action="store_true", help="leave out what only training needs")


def own_options_first(parser: argparse.ArgumentParser, arguments: list[str]) -> list[str]:
    """In a whole command, a word such as `-map` is darknet's, and no fault."""
    own, others, words = [], [], iter(arguments)
    for word in words:
        if action := parser._option_string_actions.get(word.partition("=")[0]):
            takes_value = action.nargs != 0 and "=" not in word
            own += [word, next(words, "")] if takes_value else [word]
        elif word != "--":
            others.append(word)
    return [*own, "--", *others] if _command_in(others) else arguments


def read_request(options: argparse.Namespace) -> Request:
    if given := _command_in(options.files):
        return _of_command(given, options.darknet, options.detect)
    use: Use = "detect" if options.detect else "either"
    return Request(assign_roles(map(Path, options.files)), options.darknet, use)


def _of_command(given: GivenCommand, darknet: Path | None = None, detect: bool = False) -> Request:
    program = given.program
    if program and not program.exists():
        program = program.parent  # Doctor then says that none is built there.
    use: Use = "train" if given.trains and not detect else "detect"
    return Request(
        assign_roles(given.files),
        darknet or (program if program and program.exists() else None),
        use,
    )


def _command_in(words: list[str]) -> GivenCommand | None:
    if len(words) == 1 and " " in words[0] and not os.path.exists(words[0]):  # noqa: PTH110
        with suppress(ValueError):
            words = shlex.split(words[0].lstrip("!$ "), posix=os.name != "nt")
    given = read_given_command(words)
    return given if given and (given.files or given.action) else None


def fix_offer(asked: Request | GivenCommand, examination: Examination) -> str:
    """The `triage fix` command for these files, if it has an edit for them."""
    try:
        request = asked if isinstance(asked, Request) else _of_command(asked)
        if not any(request.plan(examination).offers(guesses=True)):
            return ""
    except InputError:
        return ""
    words = [*request.files.values()] + ["--detect"] * (request.use == "detect")
    if request.darknet and request.darknet.resolve() != Path("darknet").resolve():
        words += ["--darknet", request.darknet]
    shell = "cmd" if os.name == "nt" else "bash"
    command = " ".join(quote(printable(str(word)), shell) for word in words)
    return f"\nTo see the changes that your files need, and to make them:\n  triage fix {command}\n"


def _show_progress(done: int, total: int) -> None:
    line = f"Checked {done:,} of {total:,} images"
    if sys.stderr.isatty():
        print(
            f"\r{line if done < total else ' ' * len(line)}\r", end="", file=sys.stderr, flush=True
        )
    elif total >= LARGE_DATA_SET and (done % REPORT_EVERY == 0 or done == total):
        print(line, file=sys.stderr, flush=True)
