"""`triage completion`: a script for the shell, made from the commands' own options."""

import argparse

import shtab

from triage.cli.commands import COMMANDS, build_parser, load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(options: argparse.Namespace) -> int:
    parser, own = build_parser(list(filter(_is_installed, COMMANDS)))
    for action in (action for command in own.values() for action in command._actions):
        if action.metavar in ("FILE", "FOLDER", "PATH", "COMMAND"):
            vars(action)["complete"] = shtab.FILE
    print(shtab.complete(parser, options.shell))
    return 0


def _is_installed(command: str) -> bool:
    try:
        return bool(load(command))
    except ModuleNotFoundError:  # It needs an extra.
        return False
