PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

demo: install
	$(BIN)/driftsim generate --out runs/demo --fresh

test: install
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.installed

# uv lives in an environment of its own, so that nothing but Python has to be installed first.
.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

.venv/.installed: pyproject.toml uv.lock | .tools/bin/uv
	.tools/bin/uv sync --quiet --locked --all-extras --python $(PYTHON)
	touch $@
