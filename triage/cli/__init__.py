"""The `triage` command. Each subcommand is a module with `configure` and `run`, loaded on use."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from triage.errors import TriageError

COMMANDS = {
    "parse": "diagnose a log, an issue, a cfg or a screenshot",
    "ask": "get the nearest written answer to a question",
    "run": "run darknet or its build, and say why it failed",
    "fix": "mend a training set-up's cfg, .data file, lists and labels",
    "doctor": "check this machine, a darknet binary and a training set-up",
    "reply": "answer one issue on GitHub, Forgejo or Gitea",
    "serve": "run the bot's server and the dashboard",
    "app": "register the GitHub App",
    "forgejo": "add the bot to a repository on Forgejo or Gitea",
    "backfill": "import a repository's past issues, posting nothing",
    "import": "store local logs and posts for the dashboard",
    "dashboard": "open the dashboard, with no forge's credentials",
    "query": "ask the database a question",
    "scrub": "hide secrets in the issues that are already stored",
    "kb": "list, check, add and test rules",
}
EXTRA_FOR_MODULE = {
    "starlette": "server",
    "uvicorn": "server",
    "python_multipart": "server",
    "psycopg": "postgres",
    "PIL": "ocr",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    _prepare_streams()
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()  # Here, a closed pipe or a full disk can still be handled.
        return status
    except TriageError as error:
        return _refuse(str(error))
    except ModuleNotFoundError as error:
        extra = EXTRA_FOR_MODULE.get((error.name or "").partition(".")[0])
        if extra is None:
            raise
        return _refuse(f'this needs the "{extra}" extra: in a clone, pip install ".[{extra}]"')
    except BrokenPipeError:
        return 0  # The reader, such as `head`, has had enough.
    except OSError as error:
        return _refuse(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))))
    except KeyboardInterrupt:
        return 130
    finally:
        _drop_unwritable_output()


def _dispatch(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="triage", description="Diagnose darknet and caffe-yolov3 failures."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if arguments[:1] == [name]:
            module = _load(name)
            module.configure(command)
            command.set_defaults(run=module.run)
            if arrange := getattr(module, "arrange", None):
                arguments = [name, *arrange(command, arguments[1:])]
    options = parser.parse_args(arguments)
    if options.version:
        from importlib.metadata import version

        print(version("darknet-triage"))
        return 0
    if options.command is None:
        parser.print_help()
        return 2
    status: int = options.run(options)
    return status


def _load(command: str) -> ModuleType:
    """Imports make objects that last, so looking for garbage among them only slows the start."""
    gc.disable()
    try:
        return importlib.import_module(f"triage.cli.{command.replace('import', 'import_')}")
    finally:
        gc.freeze()
        gc.enable()


def _refuse(reason: str) -> int:
    one_line = "".join(char if char.isprintable() else " " for char in reason)
    with suppress(OSError):
        print(f"triage: {one_line}", file=sys.stderr)
    return 2


def _prepare_streams() -> None:
    """A stream may be closed, or use a Windows code page that lacks a reporter's characters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
