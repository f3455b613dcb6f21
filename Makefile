PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
RELEASED = $(VENV)/released

.PHONY: demo test lint lint-script docs bench

demo: $(VENV)/.run
	$(BIN)/simulator run demo

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-script: node_modules
	npx biome check --error-on-warnings

docs: $(VENV)/.dev
	$(BIN)/zensical build --strict --clean

bench: $(VENV)/.bench $(RELEASED)/bin/simulator
	SIMULATOR_RELEASED=$(RELEASED)/bin/python $(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/commands.py

$(RELEASED)/bin/simulator:
	$(PYTHON) -m venv $(RELEASED)
	git archive --prefix=source/ b03c1d0 | tar -x -C $(RELEASED)
	$(RELEASED)/bin/python -m pip install --quiet $(RELEASED)/source

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
