import os
import shutil
import sys

import pytest
from hypothesis import settings

from tests.chat_server import model  # noqa: F401
from triage.meaning.sentence_model import sentence_model
from triage.store.database import open_database

# What `make test-fast` leaves out: these start servers, databases or other programs.
SLOW = (
    "bot/",
    "web/",
    "store/",
    "doctor/test_command",
    "doctor/test_fix_faults",
    "doctor/test_fix_any_files",
    "running/test_run",
    "meaning/test_loading",
    "parsing/test_skimming",
    "intake/test_attachments",
    "intake/test_screenshots",
)

# Tests need no network. The fixture `with_model` switches it on.
os.environ["TRIAGE_SENTENCE_MODEL"] = "off"
os.environ.pop("TRIAGE_MODEL_URL", None)

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=2000, derandomize=False, deadline=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_database(tmp_path, monkeypatch):
    """No test may touch the developer's own database."""
    monkeypatch.setenv("TRIAGE_DB", str(tmp_path / "triage.db"))


@pytest.fixture(scope="session")
def database_to_copy(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "triage.db"
    open_database(str(path)).dispose()
    return path


@pytest.fixture
def filled_database(database_to_copy, private_database):
    """Saves the half second that it takes to fill a new one."""
    shutil.copy(database_to_copy, os.environ["TRIAGE_DB"])


@pytest.fixture
def with_model(monkeypatch):
    monkeypatch.delenv("TRIAGE_SENTENCE_MODEL")
    if sentence_model() is None:
        pytest.skip("the sentence model is not here, and could not be downloaded")


def pytest_ignore_collect(collection_path, config):
    """Some slow tests import modules that Windows does not have."""
    name = collection_path.as_posix().rpartition("/tests/")[2] + "/"
    return (config.option.markexpr == "not slow" and name.startswith(SLOW)) or None


def pytest_itemcollected(item):
    if item.nodeid.removeprefix("tests/").startswith(SLOW) or "with_model" in item.fixturenames:
        item.add_marker("slow")
    if item.get_closest_marker("linux") and sys.platform != "linux":
        item.add_marker(pytest.mark.skip(reason="needs Linux's paths, permissions or bash"))


def pytest_sessionfinish(session):
    """CI installs every program that a test needs, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TRIAGE_TESTS_NO_SKIP") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
