"""Failures that are the caller's to mend. The command line prints them as one line."""


class TriageError(Exception):
    """Something could not be done, and the message says why."""


class InputError(TriageError):
    """An input cannot be read."""


class RuleError(TriageError):
    """A rule file is invalid. The message names the file and the field."""


def missing_extra(name: str) -> str:
    return f'the "{name}" extra: install again as "darknet-triage[{name}]", as the README shows'
