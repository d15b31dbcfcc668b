"""The `triage` command. Each subcommand is a module with `configure` and `run`, loaded on use."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from triage.cli.commands import COMMANDS, build_parser, load
from triage.errors import TriageError, missing_extra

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
        return _refuse(f"this needs {missing_extra(extra)}")
    except OSError as error:
        if _is_closed_pipe(error):
            return 0  # The reader, such as `head`, has had enough.
        return _refuse(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))))
    except KeyboardInterrupt:
        return 130
    finally:
        _drop_unwritable_output()


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _dispatch(arguments: list[str]) -> int:
    name = next((word for word in arguments[:1] if word in COMMANDS), "")
    parser, own = build_parser([name])
    if name and (arrange := getattr(load(name), "arrange", None)):
        arguments = [name, *arrange(own[name], arguments[1:])]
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
