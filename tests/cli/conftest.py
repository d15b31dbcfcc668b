import pytest

from triage.cli import main


@pytest.fixture
def kb(filled_database, capsys):
    def run(*arguments):
        status = main(["kb", *map(str, arguments)])
        output = capsys.readouterr()
        return status, output.out + output.err

    return run
