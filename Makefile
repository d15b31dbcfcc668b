PYTHON ?= python3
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
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/installed
