PYTHON ?= python3
BIN := .venv/bin
# The tests start hundreds of processes, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint benchmarks

demo: .venv/product
	$(BIN)/python examples/demo.py build

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --dist loadgroup

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/peers
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The demo needs few theorems and the tests check each afresh, so neither has the build check them.
.venv/product .venv/dev: export HATCH_BUILD_NO_HOOKS := true

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev .venv/peers: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	touch $@
