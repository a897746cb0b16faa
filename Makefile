# make run [ARGS="--port 8000"]   set up and serve Lyra
# make test [ARGS="-k recall"]    run the tests
# make test-slow                  run those that need the 3B model
# make voice                      add PyTorch, for training her voice
# make lint, make format          check, or mend, style and types
# make constraints [ARGS=--upgrade]   pin versions after a change to pyproject.toml

SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
PRIVATE_UV := .tools/$(SCRIPTS)/uv
UV := $(if $(shell command -v uv),uv,$(PRIVATE_UV))
FETCHED := $(filter $(PRIVATE_UV),$(UV))

# For Intel Macs, onnxruntime has no wheels after Python 3.13.
NEWEST := $(if $(filter Darwin-x86_64,$(shell uname -s)-$(shell uname -m)),13,14)
SUITABLE := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $(NEWEST)))'
# The first suitable Python. Looked for only when something must be installed.
PYTHON = python3 python python3.14 python3.13 python3.12 python3.11
FOUND = $(shell for p in $(PYTHON); do $$p $(SUITABLE) 2>/dev/null && echo $$p && break; done)
NONE_FOUND = Lyra needs Python 3.11 to 3.$(NEWEST), and found none among: $(PYTHON). \
Install one, or name it with: make run PYTHON=/path/to/python

# Most tests wait on a server, so more processes than cores still help.
WORKERS = 3

.PHONY: voice run test test-slow lint format constraints

run: .venv/.product
	@exec $(BIN)/python -m lyra serve $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest --numprocesses $(WORKERS) --dist worksteal $(ARGS)

test-slow: .venv/.test
	$(BIN)/python -m pytest -m slow $(ARGS)

voice: .venv/.voice

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

format: .venv/.lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# uv keeps the pins that the file already has, unless told to upgrade.
constraints: | $(FETCHED)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group test --group lint -o constraints.txt pyproject.toml $(ARGS)

# Each stamp records a finished install, so that a later start needs no network.
.venv/.product: pyproject.toml constraints.txt | .venv/pyvenv.cfg $(FETCHED)
	$(UV) pip install --python .venv -c constraints.txt -e .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: .venv/.product
	$(UV) pip install --python .venv -c constraints.txt --group $*
	@touch $@

.venv/.voice: .venv/.product
	$(UV) pip install --python .venv -c constraints.txt -e ".[voice]"
	@touch $@

# With no suitable Python at hand, a uv that is already installed can fetch one.
.venv/pyvenv.cfg: | $(FETCHED)
	$(UV) venv --quiet --python "$(or $(FOUND),3.$(NEWEST))" .venv

# Debian and Ubuntu package ensurepip apart from Python, so pip alone is the second try.
$(PRIVATE_UV):
	$(if $(FOUND),,$(error $(NONE_FOUND)))
	@echo "Fetching uv into .tools/"
	@rm -rf .tools
	@if $(FOUND) -m venv .tools >/dev/null 2>&1; then \
		.tools/$(SCRIPTS)/python -m pip install --quiet --disable-pip-version-check uv; \
	elif $(FOUND) -m pip --version >/dev/null 2>&1; then \
		rm -rf .tools && $(FOUND) -m pip install --quiet --disable-pip-version-check --target .tools uv; \
	else \
		rm -rf .tools; \
		echo "$(FOUND) has neither ensurepip nor pip, so uv cannot be fetched." >&2; \
		echo "Install uv, or on Debian and Ubuntu: sudo apt install python3-venv" >&2; \
		exit 1; \
	fi
