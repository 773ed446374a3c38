# Needs only Python, git and make. uv, which is installed under .tools if it is missing, finds or
# fetches the Python of .python-version.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --no-sync
APP := .venv/.app-installed
DEV := .venv/.dev-installed

.PHONY: repro test test-slow lint ui track papers results docs bench

repro: $(APP) | .git  ## run the pipeline
	$(RUN) dvc repro

test: $(DEV)  ## run the quick tests
	$(RUN) pytest -n 2 --dist loadgroup -m "not slow"

test-slow: $(DEV)  ## run those that need DVC, MLflow, Ray or the presets' weights
	$(RUN) pytest -n 2 --dist loadgroup -m slow

lint: $(DEV)  ## check style, types and the direction of imports
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports --no-logo

ui: $(APP)  ## compare runs in MLflow
	$(RUN) tagsmith ui

track: $(APP)  ## after a failed stage, log the methods that did finish
	$(RUN) python -m stages.track --finished

papers results: $(APP) | .git  ## run the papers' own settings, or those of the committed results
	$(RUN) python -m experiments.run $@ $(ONLY)

docs: $(APP)  ## write docs/papers.md and docs/results.md from the committed metrics
	$(RUN) python -m experiments.write_docs

bench: $(DEV)  ## time tagsmith beside its alternatives, and write docs/performance.md
	UV=$(UV) $(RUN) python -m benchmarks $(ONLY)

# Syncing takes seconds even when nothing is missing, so it is done only after a change.
$(APP): pyproject.toml uv.lock | $(UV)
	$(UV) sync --inexact --no-dev
	touch $@

$(DEV): pyproject.toml uv.lock | $(UV)
	$(UV) sync --inexact
	touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

.git:  # a ZIP download is no repository, and DVC needs one
	git init --quiet
