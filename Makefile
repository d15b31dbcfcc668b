# The first Python that is new enough and can make a venv. Set PYTHON to choose another.
SUITS := import sys, ensurepip; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11 python3.14 python; do \
	$$python -c '$(SUITS)' 2>/dev/null && echo $$python && break; done)
UV = $(shell command -v uv || command -v $(HOME)/.local/bin/uv)
TESTED := >=3.11,<3.14
NO_PYTHON := Python 3.11 or later with venv was not found. Install uv, which brings its own, \
	and try again: wget -qO- https://astral.sh/uv/install.sh | sh
# The clone's rules must not replace those of a bot that runs on this machine.
export TRIAGE_DB ?= .venv/triage.db
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test test-fast lint docs dashboard lock benchmark

demo: .venv/installed
	@$(BIN)/triage parse triage/samples/no-kernel-image.log

test: .venv/installed-dev
	$(BIN)/python -m pytest

test-fast: .venv/installed-dev
	$(BIN)/python -m pytest --quiet -m "not slow"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m triage.maintenance.pages

dashboard: .venv/installed-dev
	$(BIN)/triage dashboard --samples

# The Action's exact packages. It needs uv.
lock:
	echo setuptools | uv pip compile --quiet pyproject.toml - --extra ocr --extra meaning \
		--python-version 3.12 --python-platform linux --no-header --no-annotate >action.lock

benchmark: .venv/installed
	$(BIN)/python benchmarks/parsing.py

$(BIN)/python:
	$(if $(PYTHON),$(PYTHON) -m venv,$(if $(UV),$(UV) venv --seed --python '$(TESTED)',$(error $(NO_PYTHON)))) .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/installed
