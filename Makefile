PYTHON ?= python3
PORT ?= 8420
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Where it cannot be built, the arcade still runs, and says why it has no helpers.
BUILD_SANDBOX := $(BIN)/python -m sandbox.wasm.build || true
# An install packs the sandbox's guest, so a change to that needs another.
INSTALLED_FROM := pyproject.toml constraints.txt sandbox/wasm/component.py $(wildcard sandbox/guest/*.py sandbox/guest/*.wit)
SYSTEM_TESTS := tests/faults tests/live tests/web tests/deploy tests/docs tests/arcade/api tests/arcade/cli tests/arcade/evals \
	tests/arcade/external/test_mcp.py tests/arcade/providers/test_plugins.py tests/arcade/test_family_plugins.py \
	$(addprefix tests/arcade/http/test_,sweeps.py public.py limits.py)

# Some images set this, and then each of the tests' processes compiles whatever was not compiled beforehand.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup test test-system test-install test-image warm lint bench constraints docs

run: setup
	@$(BIN)/arcade serve --port $(PORT)

setup: .venv/installed
	@$(BUILD_SANDBOX)

warm: .venv/installed-dev
	@$(BUILD_SANDBOX)
	@$(BIN)/python -m compileall -q arcade puzzles sandbox # Hundreds of processes import these.

test: warm
	$(BIN)/pytest -n 3 --dist loadfile $(addprefix --ignore=,$(SYSTEM_TESTS))

test-system: warm
	$(BIN)/pytest -n 3 --dist loadfile $(SYSTEM_TESTS)

test-image: .venv/installed-dev
	$(BIN)/pytest --timeout 1800 -m image tests/deploy

test-install: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup --timeout 900 -m install tests/test_install.py

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.service
	$(BIN)/python -m benchmarks.survey
	$(BIN)/python -m benchmarks.traces
	$(BIN)/python -m benchmarks.inputs
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.page
	$(BIN)/python -m benchmarks.playing
	$(BIN)/python -m benchmarks.gym
	$(BIN)/python -m benchmarks.web
	$(BIN)/python -m benchmarks.size

# Pins every dependency, for all supported Pythons and systems. Pins stay, unless named in UPGRADE='numpy pillow'.
constraints: | $(BIN)/pip
	@$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --only-binary :all: \
		--quiet --no-header --no-annotate $(addprefix --upgrade-package=,$(UPGRADE)) --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: $(INSTALLED_FROM) | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a minute or two."
	@$(INSTALL) -e .
	@touch $@

.venv/installed-dev: $(INSTALLED_FROM) | $(BIN)/pip
	@echo "Installing into .venv, with the test tools. The first time takes a minute or two."
	@$(INSTALL) -e '.[dev]'
	@touch $@ .venv/installed

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

docs: .venv/installed-dev
	$(BIN)/python -m docs.generate
