import shlex
import shutil
import subprocess

import pytest

from triage.cli import main
from triage.cli.commands import COMMANDS, build_parser, load


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_ends_in_an_example_that_it_accepts(name):
    _, own = build_parser([name])
    words = shlex.split(own[name].format_help().rpartition(f"example: triage {name}")[2])
    arrange = getattr(load(name), "arrange", lambda _, given: given)
    assert words
    assert own[name].parse_args(arrange(own[name], words)).run


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("doc", "doctor"),
        ("parse --ex", "--explain"),
        ("kb back", "backtest"),
        ("parse my", "my.log"),
    ],
)
@pytest.mark.linux
def test_bash_completes_commands_options_and_files(tmp_path, capsys, typed, offered):
    bash = shutil.which("bash") or pytest.skip("bash is not installed")
    main(["completion", "bash"])
    (tmp_path / "my.log").touch()
    words = ["triage", *typed.split()]
    press_tab = f"COMP_WORDS=({' '.join(words)}); COMP_CWORD={len(words) - 1}; _shtab_triage"
    script = f'{capsys.readouterr().out}\n{press_tab}; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run([bash], input=script.encode(), cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().split() == [offered]
