PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CASES ?= ../shared

.PHONY: check test lint score

# Check the bundled library. Pass options as in: make check ARGS="prop22 --format json"
check: $(VENV)/.installed
	@$(BIN)/verify check $(ARGS)

# Searches stop by the clock, so the library is checked with nothing else running.
test: $(VENV)/.installed-dev
	$(BIN)/pytest -m "not library" --numprocesses auto --maxprocesses 4 --dist loadfile
	$(BIN)/pytest -m library

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Labelled cases are kept outside the project. Where they are present, any wrong verdict fails.
score: $(VENV)/.installed-dev
	@if [ -f $(CASES)/score.py ]; then \
		VERIFY_CACHE=off $(BIN)/python $(CASES)/score.py $(CASES)/cases --command $(BIN)/verify $(ARGS); \
	else echo "No labelled cases in $(CASES): nothing to score"; fi

# Set-up writes to standard error, which leaves standard output to the report.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("verify needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Creating $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV) >&2

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing verify in $(VENV)" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . >&2
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing verify and the development tools in $(VENV)" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2
	@touch $@ $(VENV)/.installed
