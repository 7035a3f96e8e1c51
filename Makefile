PYTHON ?= python3
BIN := .venv/bin
SYNC = .tools/bin/uv sync --quiet --locked --compile-bytecode --python $(PYTHON)

.PHONY: demo test test-slow test-tau2 test-verifiers fuzz lint bench docs install

demo: .venv/.product
	$(BIN)/driftsim generate --out runs/demo --fresh --workers 2

test: install
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow and not tau2 and not verifiers"

test-slow: install
	$(BIN)/python -m pytest -n 2 --dist load -m slow

# tau2-bench needs Python 3.12. TAU2 is its checkout.
test-tau2: | .tools/bin/uv
	$(if $(TAU2),,$(error give a checkout of tau2-bench: make test-tau2 TAU2=FOLDER))
	PYENV_VERSION=3.12 .tools/bin/uv venv --quiet --allow-existing --python 3.12 .venv-tau2
	.tools/bin/uv pip install --quiet --compile-bytecode --python .venv-tau2 -e . -e $(TAU2) pytest hypothesis
	.venv-tau2/bin/python -m pytest tests/integrations/test_tau2.py

# verifiers starts its chat program with uv.
test-verifiers: | .tools/bin/uv
	.tools/bin/uv venv --quiet --allow-existing --python $(PYTHON) .venv-verifiers
	.tools/bin/uv pip install --quiet --python .venv-verifiers -e . "verifiers==0.4.*" pytest hypothesis
	PATH="$(CURDIR)/.tools/bin:$$PATH" .venv-verifiers/bin/python -m pytest tests/integrations/test_verifiers.py

fuzz: install
	DRIFTSIM_FUZZ_SECONDS=600 $(BIN)/python -m pytest -n 2 tests/test_parsers.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks.user_cpu
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.agreement
	$(BIN)/python -m benchmarks.limits

docs: install
	$(BIN)/python docs/reference.py
	$(BIN)/mkdocs build --strict

install: .venv/.everything

# uv lives in an environment of its own, so that nothing but Python has to be installed first.
.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

# The demo needs none of the frameworks that the tests run.
.venv/.product: pyproject.toml uv.lock | .tools/bin/uv
	$(SYNC) --no-dev --inexact
	$(BIN)/python -m compileall -q driftsim
	touch $@

.venv/.everything: .venv/.product
	$(SYNC) --all-extras
	touch $@
