"""Signals of the first release that `rerun` and `build` steps have mostly replaced."""

from dataclasses import replace

from triage.darknet.build import make
from triage.darknet.build.plan import Build, read_changes
from triage.darknet.command import mending
from triage.darknet.command.roles import Command, Flag
from triage.darknet.command.splitting import Line
from triage.darknet.signals.build import build_with
from triage.darknet.signals.command import command_data, command_of
from triage.darknet.signals.files import data_setting
from triage.darknet.writers import setting_of
from triage.engine.case import Case, signal
from triage.engine.rules.shells import Verbatim


def _build(case: Case, *changes: str) -> Build:
    build = build_with(case, read_changes(list(changes)), "make")
    build.changes.wishes.clear()
    return replace(build, typed=build.typed if build.tool == "make" else None)


@signal("build.make", str)
def build_make(case: Case) -> str:
    """`make` with the switches that the report shows to be on, such as `make GPU=1 OPENCV=1`, and
    an `ARCH` if the toolkit would reject the Makefile's."""
    return Verbatim(make.make_line(_build(case)))


@signal("build.make_alexeyab", str)
def build_make_alexeyab(case: Case) -> str:
    """The same for a fresh clone of AlexeyAB's darknet."""
    return Verbatim(make.make_line(_build(case, "alexeyab")))


@signal("build.make_without_cudnn", str)
def build_make_without_cudnn(case: Case) -> str:
    """`build.make` for a GPU build without cuDNN."""
    return Verbatim(make.make_line(_build(case, "GPU=1", "CUDNN=0", "CUDNN_HALF=0")))


@signal("build.gpu_switches", str)
def build_gpu_switches(case: Case) -> str:
    """`GPU=1`, and the other switches of `build.make`."""
    return Verbatim(make.spelt_switches(_build(case, "GPU=1")))


def _mended(case: Case, command: Command, changes: mending.Changes) -> str:
    """Rules add flags after these signals, so they have no redirection at their end."""
    line = Line(command.line.before, command.line.words, ())
    changes.action = changes.action or ("test" if command.action == "detect" else None)
    return mending.mend(replace(command, line=line), changes, setting_of(case))


@signal("command.mended", str)
def command_mended(case: Case) -> str:
    """The whole command with its files in order and its flags rightly spelt."""
    return Verbatim(_mended(case, command_of(case), mending.Changes()))


@signal("command.start", str)
def command_start(case: Case) -> str:
    """The command in its right form, up to the .cfg file. An unknown file is a placeholder."""
    command = command_of(case)
    files = [each for each in command.arguments if not isinstance(each, Flag)]
    changes = mending.Changes(dropped={"weights", "input"})
    return Verbatim(_mended(case, replace(command, arguments=[*files]), changes))


@signal("command.options", str)
def command_options(case: Case) -> str:
    """The command's flags that this fork has, rightly spelt, each after a space."""
    kept = mending.kept_flags(command_of(case), mending.Changes(), setting_of(case))
    return Verbatim("".join(f" {word.typed}" for words in kept.values() for word in words))


@signal("data.file", str)
def data_file(case: Case) -> str:
    """The command's .data file, else data/obj.data."""
    return command_data(case) or "data/obj.data"


@signal("data.train", str)
def data_train(case: Case) -> str:
    """The list after `train=`, else data/train.txt."""
    return data_setting(case, "train") or "data/train.txt"


@signal("data.names", str)
def data_names(case: Case) -> str:
    """The file after `names=`, else data/obj.names."""
    return data_setting(case, "names") or "data/obj.names"
