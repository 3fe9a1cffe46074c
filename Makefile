PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO_MODEL ?= hf:HuggingFaceTB/SmolLM2-360M-Instruct
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint wheel pytest reference

demo: $(VENV)/.local  ## Audit a small real model with a short study file.
	$(BIN)/evenhand run examples/clubs.yaml --size auto --model $(DEMO_MODEL) -o audits/demo

test: lint wheel pytest  ## Run every check.

pytest: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: $(VENV)/.dev  ## Install the wheel and a git URL outside the checkout, and run audits and the README with them.
	OMP_NUM_THREADS=1 $(BIN)/python scripts/check_wheel.py

reference: $(VENV)/.dev  ## Write docs/cli.md from the commands' own help, and the list that `evenhand studies` prints.
	$(BIN)/python scripts/cli_reference.py > docs/cli.md
	$(BIN)/python -c 'from evenhand.cli.studies import describe; from evenhand.studies import built_in; print(describe(built_in()))' > src/evenhand/cli/built_in_studies.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.local: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[local]'
	touch $@

# uv installs several times faster than pip. pip still fetches torch, as its settings may lead to the small CPU build.
$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) uv
	$(BIN)/python -m pip download --quiet --constraint constraints.txt --no-deps --dest $(VENV)/wheels torch
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt --find-links $(VENV)/wheels \
		--editable '.[dev]'
	rm -r $(VENV)/wheels
	touch $@
