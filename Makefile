PYTHON ?= python3

# Make would expand a `$` in DATA and split it at spaces, so it reaches the recipes only through
# the environment. For the same reason the runner, not Make, decides which notebooks are stale.
export SOURCE := $(or $(value DATA),clothing)
export CORPORA_FOLDER := $(value CORPORA)
unexport DATA CORPORA
MAKEOVERRIDES :=

# The conda environment of environment.yml, when it is active, takes the place of .venv.
ifeq ($(notdir $(CONDA_PREFIX)),reviewkit)
PY := "$(CONDA_PREFIX)/bin/python"
INSTALLED :=
else
PY := .venv/bin/python
INSTALLED := .venv/installed
endif

NOTEBOOKS := $(foreach source,$(notdir $(wildcard notebooks/source/[0-9]*.py)),$(firstword $(subst _, ,$(source))))

.PHONY: report $(NOTEBOOKS) setup test lint benchmark publish lock clean help

report: $(INSTALLED) ## run the stale notebooks and write the report; DATA=<file or data set name>
	@$(PY) -m reviewkit report -- "$$SOURCE"
	@if [ "$$SOURCE" = clothing ]; then $(PY) -m scripts.publish figures; fi

$(NOTEBOOKS): $(INSTALLED)
	@$(PY) -m reviewkit report --only $@ -- "$$SOURCE"

setup: $(INSTALLED) ## install into .venv, and run nothing

test: $(INSTALLED) ## run the tests, and every notebook on small samples
	$(PY) -m pytest

lint: $(INSTALLED) ## check all code with ruff, and the package with mypy
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

benchmark: $(INSTALLED) ## compare with fastText and scikit-learn; CORPORA=<folder of review tables>
	@$(PY) -m pip install --quiet --disable-pip-version-check -r benchmarks/requirements.lock
	@$(PY) -m benchmarks "$$CORPORA_FOLDER" $(TABLES)

publish: $(INSTALLED) ## copy the default run's notebooks and figures, and the benchmark's tables, over the tracked ones
	@$(PY) -m scripts.publish benchmarks
	@if [ -n "$$CORPORA_FOLDER" ]; then $(PY) -m scripts.publish corpora "$$CORPORA_FOLDER"; fi
	@$(PY) -m reviewkit report
	@$(PY) -m scripts.publish figures notebooks

lock: ## pin pyproject.toml's dependencies in the lock files (needs uv)
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --quiet -o requirements.lock
	uv pip compile pyproject.toml --extra benchmark --universal --python-version 3.11 -c requirements.lock \
		--no-annotate --custom-compile-command "make lock" --quiet -o benchmarks/requirements.lock

clean: ## remove every run; .venv and the downloads stay
	rm -rf build

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-9s %s\n", $$1, $$2}' Makefile
	@echo "make NN        run one notebook: $(NOTEBOOKS)"

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("reviewkit needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv, which takes a minute or two"
	@$(PYTHON) -m venv .venv
	@$(PY) -m pip install --quiet --disable-pip-version-check -r requirements.lock
	@$(PY) -m pip install --quiet --disable-pip-version-check --no-deps -e .
	@touch $@
