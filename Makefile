# Each target sets up what it needs: .venv, Pango, fonts and WordNet.

PYTHON ?= python3
BIN := .venv/bin
LOWEST := build/lowest

.PHONY: demo test lint install docs lowest bench mediawiki clean

demo: install
	$(BIN)/stair demo

test: install .venv/.dev
	STAIR_OFFLINE=1 $(BIN)/pytest -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The doctor also compiles WordNet, which the first crawl would otherwise wait for.
install: .venv/.stair
	@sh scripts/system-packages.sh $(BIN)/python
	@$(BIN)/python -m compileall -q stair
	@$(BIN)/stair doctor --index .venv/no-index | grep -v '^ok' || true

docs: .venv/.dev
	$(BIN)/python -m scripts.command_reference > docs/commands.md

# The lowest version that pyproject.toml allows of each dependency must install and run the demo.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct .
	@sh scripts/system-packages.sh $(LOWEST)/bin/python
	cd $(LOWEST) && STAIR_OFFLINE=1 bin/stair demo

bench: install .venv/.bench
	@test -d "$(DATA)" || { echo "Name the folder of evaluation data: make bench DATA=FOLDER"; exit 2; }
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

mediawiki: install
	$(BIN)/python -m benchmarks.mediawiki

clean:
	rm -rf .venv build dist .*_cache .hypothesis

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.stair: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
