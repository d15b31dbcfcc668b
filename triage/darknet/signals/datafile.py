"""The files that a pasted .data file names. Fixes use them, so unknown ones get usual names."""

from triage.darknet.signals.command import command_data
from triage.engine.case import Case, signal


def _setting(case: Case, key: str, usual: str) -> str:
    settings = (s.options[key] for s in case.report.sections if not s.name and key in s.options)
    return next((setting.value for setting in settings), usual)


@signal("data.file", str)
def data_file(case: Case) -> str:
    """The command's .data file, else data/obj.data."""
    return command_data(case) or "data/obj.data"


@signal("data.train", str)
def data_train(case: Case) -> str:
    """The list after `train=`, else data/train.txt."""
    return _setting(case, "train", "data/train.txt")


@signal("data.names", str)
def data_names(case: Case) -> str:
    """The file after `names=`, else data/obj.names."""
    return _setting(case, "names", "data/obj.names")
