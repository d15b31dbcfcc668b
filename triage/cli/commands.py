"""The commands, each with its purpose and an example. Their modules are loaded only on use."""

import argparse
import gc
import importlib
from collections.abc import Collection, Mapping
from types import ModuleType

Parser = argparse.ArgumentParser
COMMANDS = {
    "run": (
        "run darknet or its build, and say why it failed",
        "./darknet detector train obj.data obj.cfg -dont_show",
    ),
    "parse": ("find the cause in a log, an issue, a cfg or a screenshot", "log.txt"),
    "ask": ("get the nearest written answer to a question", '"How do I resume training?"'),
    "doctor": ("check this machine, darknet and your training files", "obj.data obj.cfg"),
    "fix": ("correct a cfg, a .data file, lists and labels", "obj.data obj.cfg"),
    "reply": ("answer one issue on GitHub, Forgejo or Gitea", "OWNER/REPO#12 --dry-run"),
    "serve": ("run the bot's server and the dashboard", "--port 8000"),
    "app": ("register the GitHub App", "create --url https://HOST"),
    "forgejo": (
        "add the bot to a repository on Forgejo or Gitea",
        "add OWNER/REPO --url https://HOST",
    ),
    "backfill": ("store a repository's past issues, and post nothing", "OWNER/REPO"),
    "import": ("store local logs and posts for the dashboard", "my-logs"),
    "dashboard": ("open the dashboard, without running the bot", "--samples"),
    "query": ("ask the database a question", "top-causes --since 2024-01-01"),
    "scrub": ("hide secrets in the issues that are already stored", "--dry-run"),
    "kb": ("list, check, add and test rules and answers", "search out of memory"),
    "completion": ("print a script that completes commands when you press Tab", "bash"),
}


def build_parser(loading: Collection[str]) -> tuple[Parser, Mapping[str, Parser]]:
    """The whole, and each command's own. Only those in `loading` get their options."""
    parser = argparse.ArgumentParser(
        prog="triage",
        description="Find out why darknet or caffe-yolov3 failed, and how to fix it.",
        epilog="example: triage parse log.txt",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (purpose, example) in COMMANDS.items():
        epilog = f"example: triage {name} {example}"
        command = commands.add_parser(name, help=purpose, description=purpose, epilog=epilog)
        if name in loading:
            module = load(name)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser, commands.choices


def load(command: str) -> ModuleType:
    """Imports make objects that last, so looking for garbage among them only slows the start."""
    gc.disable()
    try:
        return importlib.import_module(f"triage.cli.{command.replace('import', 'import_')}")
    finally:
        gc.freeze()
        gc.enable()
