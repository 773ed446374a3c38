# Needs only Python 3.11+, git and make. If uv is missing, it is installed under .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run

.PHONY: repro test lint ui track papers results docs bench

repro: | $(UV) .git  ## run the pipeline
	$(RUN) --no-dev dvc repro

test: | $(UV)  ## run the tests
	$(RUN) pytest -n 2 --dist loadgroup

lint: | $(UV)  ## check style and types
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

ui: | $(UV)  ## compare runs in MLflow
	$(RUN) --no-dev tagsmith ui

track: | $(UV)  ## after a failed stage, log the methods that did finish
	$(RUN) --no-dev python -m stages.track --finished

papers results: | $(UV) .git  ## run the papers' own settings, or those of the committed results
	$(RUN) --no-dev python -m experiments.run $@

docs: | $(UV)  ## write docs/papers.md and docs/results.md from the committed metrics
	$(RUN) --no-dev python -m experiments.write_docs

bench: | $(UV)  ## time tagsmith beside its alternatives, and write docs/performance.md
	UV=$(UV) $(RUN) python -m benchmarks $(ONLY)

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

.git:  # a ZIP download is no repository, and DVC needs one
	git init --quiet
