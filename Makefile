PYTHON ?= python3
BIN := .venv/bin

export MERGEOPS_LAB ?= $(HOME)/.cache/mergeops/lab
export PATH := $(PATH):$(MERGEOPS_LAB)/tools/bin

.PHONY: demo test test-quick test-no-lab test-lab bench lint docs pictures programs lab-up lab-down

demo: .venv/installed
	-@$(MAKE) -s programs
	@PATH="$(CURDIR)/$(BIN):$$PATH" bash infra/demo.sh

# The lab's tests mostly wait for the cluster, so the others run meanwhile.
test: .venv/installed-dev .cache/github-openapi programs
	$(MAKE) -j2 -O -k test-lab test-no-lab

test-no-lab: .venv/installed-dev .cache/github-openapi programs
	@if command -v micromamba >/dev/null; then tests/emulator/install.sh; fi
	$(BIN)/pytest -q -n 2 --dist worksteal --ignore tests/lab

test-quick: .venv/installed-dev .cache/github-openapi programs
	$(BIN)/pytest -q -n 2 --ignore tests/lab -m "not slow"

test-lab: .venv/installed-dev .cache/github-openapi
	tests/lab/run.sh -q -n 3 --dist loadgroup

bench: .venv/installed-dev .cache/github-openapi programs
	$(BIN)/python -m tests.benchmarks $(ONLY)

lab-up:
	tests/lab/install.sh
	tests/lab/up.sh

lab-down:
	tests/lab/down.sh

programs:
	@if { command -v helm && command -v kustomize && command -v helmfile; } >/dev/null; then :; \
	elif command -v micromamba >/dev/null; then tests/lab/install.sh tools; \
	else infra/install-programs.sh "$(MERGEOPS_LAB)/tools/bin"; fi

lint: .venv/installed-dev docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/mkdocs build --strict

pictures: .venv/installed-dev .cache/github-openapi programs
	UPDATE_EXPECTED=1 $(BIN)/pytest -q tests/docs/test_pictures.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	$(BIN)/python -m compileall -q service
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.[dev,postgres]'
	$(BIN)/python -m compileall -q service
	@touch $@ .venv/installed

.cache/github-openapi: tests/fakes/github/openapi.py | .venv/installed-dev
	$(BIN)/python -m tests.fakes.github.openapi
	@touch $@
