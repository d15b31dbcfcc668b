"""Finds the npm packages that some tests compare against. See "Tests" in docs/architecture.md."""

import os
from pathlib import Path

import pytest


def package(name):
    folder = Path(os.environ.get("TRIAGE_TEST_NODE_MODULES", "node_modules"), name)
    if not folder.is_dir():
        pytest.skip(f"npm's {name} is not in TRIAGE_TEST_NODE_MODULES")
    return folder.resolve()
