PYTHON ?= python3

# Make would expand a `$` in DATA and split it at spaces, so it reaches the recipes only through
# the environment. For the same reason the runner, not Make, decides which notebooks are stale.
export SOURCE := $(or $(value DATA),clothing)
export CORPORA_FOLDER := $(value CORPORA)
export EXPORTS_FOLDER := $(value EXPORTS)
# Options count only on the command line: a shell may have its own TITLE.
OPTIONS := TEXT RATING TITLE PRODUCT DATE HELPFUL_VOTES TOTAL_VOTES SCALE LABELS DATE_ORDER SHEET \
	ENCODING SEPARATOR ROUND_TO SAMPLE QUICK FAST ENCODER MINUTES MODEL THEMES SINCE FOCUS
GIVEN := $(foreach name,$(OPTIONS),$(if $(findstring command,$(origin $(name))),$(name)))
$(foreach name,$(GIVEN),$(eval export REVIEWKIT_$(name) := $$(value $(name))))
unexport DATA CORPORA EXPORTS $(GIVEN)
MAKEOVERRIDES :=

# The conda environment of environment.yml, when it is active, takes the place of .venv.
ifeq ($(notdir $(CONDA_PREFIX)),reviewkit)
PY := "$(CONDA_PREFIX)/bin/python"
INSTALLED :=
else
PY := .venv/bin/python
INSTALLED := .venv/installed
endif

NOTEBOOKS := $(foreach source,$(notdir $(wildcard notebooks/source/0*.py notebooks/source/11_*.py)),$(firstword $(subst _, ,$(source))))

.PHONY: report $(NOTEBOOKS) brief inspect demo setup test test-browser test-encoder test-transformer lint benchmark appendix publish publish-appendix publish-books lock clean help

report: $(INSTALLED) ## run the stale notebooks and write the report; DATA=<file, folder, URL or data set name>, QUICK=1, FAST=1, ENCODER=<hub name or folder>
	@$(PY) -m reviewkit report -- "$$SOURCE"
	@if [ "$$SOURCE$$REVIEWKIT_QUICK$$REVIEWKIT_FAST$$REVIEWKIT_ENCODER" = clothing ]; then $(PY) -m scripts.publish figures; fi

$(NOTEBOOKS): $(INSTALLED)
	@$(PY) -m reviewkit report --only $@ -- "$$SOURCE"

brief: $(INSTALLED) ## write one page that says what to fix; DATA= as above, THEMES=<your own themes>, SINCE=<day>, FOCUS=<product>
	@$(PY) -m reviewkit brief -- "$$SOURCE"

inspect: $(INSTALLED) ## show how DATA is read, and what is dropped
	@$(PY) -m reviewkit inspect -- "$$SOURCE"

demo: $(INSTALLED) ## open the live demo in a browser; DATA= as above, MODEL=<a saved model>
	@$(PY) -m reviewkit demo -- "$$SOURCE"

setup: $(INSTALLED) ## install into .venv, and run nothing

test: $(INSTALLED) ## run the tests, and every notebook on small samples
	$(PY) -m pytest -n 2 --dist loadfile

test-browser: $(INSTALLED) ## check the demo and the pages in headless Chromium, which must be on the PATH
	@$(PY) -m pip install --quiet --disable-pip-version-check -r benchmarks/requirements.lock
	$(PY) -m pytest -m browser

test-encoder: $(INSTALLED) ## test the default model with the real encoders, which it downloads
	$(PY) -m pytest -m hub

test-transformer: $(INSTALLED) ## test all that needs the extra `transformer`, on small samples
	$(PY) -m pytest -m transformer

lint: $(INSTALLED) ## check all code with ruff, and the package with mypy and import-linter
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(dir $(subst ",,$(PY)))lint-imports --no-cache

benchmark: $(INSTALLED) ## compare with fastText and scikit-learn; CORPORA=<folder of review tables>
	@$(PY) -m pip install --quiet --disable-pip-version-check -r benchmarks/requirements.lock
	@$(PY) -m benchmarks "$$CORPORA_FOLDER" $(TABLES)

appendix: $(INSTALLED) ## run the notebooks on brand sentiment and headlines, into build/appendix
	@$(PY) -m scripts.appendix

publish-appendix: appendix ## copy those over the tracked ones; needs the extra `transformer`
	@$(PY) -m scripts.publish appendix

publish-books: $(INSTALLED) ## run notebook 08 on amazon-books, and copy it over the tracked one
	@$(PY) -m scripts.publish books

publish: $(INSTALLED) ## write REPORT.md, and copy the default run's notebooks and figures, and the benchmark's tables, over the tracked ones
	@$(PY) -m scripts.publish benchmarks
	@if [ -n "$$CORPORA_FOLDER" ]; then $(PY) -m scripts.publish corpora "$$CORPORA_FOLDER"; fi
	@REVIEWKIT_FAST= REVIEWKIT_ENCODER= REVIEWKIT_MINUTES= $(PY) -m reviewkit report
	@$(PY) -m scripts.publish figures notebooks demo

lock: ## pin pyproject.toml's dependencies in the lock files (needs uv)
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --quiet -o requirements.lock
	uv pip compile pyproject.toml --extra benchmark --extra browser --universal --python-version 3.11 -c requirements.lock \
		--no-annotate --custom-compile-command "make lock" --quiet -o benchmarks/requirements.lock

clean: ## remove every run; .venv and the downloads stay
	rm -rf build

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-16s %s\n", $$1, $$2}' Makefile
	@echo "make NN               run one notebook: $(NOTEBOOKS)"

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("reviewkit needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv, which takes a minute or two"
	@$(PYTHON) -m venv .venv
	@$(PY) -m pip install --quiet --disable-pip-version-check -r requirements.lock
	@$(PY) -m pip install --quiet --disable-pip-version-check --no-deps -e .
	@touch $@
