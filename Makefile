PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PINNED := --quiet --disable-pip-version-check --constraint constraints.txt
INSTALL := $(BIN)/python -m pip install $(PINNED)
COMPILED := .venv-compiled
TESTS ?= -n auto
AXE := $(VENV)/axe/node_modules/axe-core/axe.min.js

.PHONY: demo test compiled soak lint format docs docs-check bench constraints

demo: $(VENV)/core.done
	@$(BIN)/gatekit demo

test: $(VENV)/dev.done $(AXE)
	@$(BIN)/python -m compileall -q gatekit
	$(BIN)/pytest -q -n auto

# Builds a copy, since mypyc leaves its modules beside the source, where they would hide later edits.
# The copy's package is then swapped for the installed one, so that the tests run what a user would get.
compiled: export HATCH_BUILD_HOOKS_ENABLE := 1
compiled: | $(COMPILED)/bin/python
	rm -rf $(COMPILED)/tree && mkdir $(COMPILED)/tree
	git ls-files --cached --others --exclude-standard | tar -c -T - | tar -x -C $(COMPILED)/tree
	$(COMPILED)/bin/python -m pip install $(PINNED) './$(COMPILED)/tree[dev]'
	rm -r $(COMPILED)/tree/gatekit
	ln -s $(CURDIR)/$(COMPILED)/lib/python*/site-packages/gatekit $(COMPILED)/tree/gatekit
	cd $(COMPILED)/tree && ../bin/python -m pytest -q tests/test_compiled.py && ../bin/python -m pytest -q $(TESTS)

$(COMPILED)/bin/python:
	$(PYTHON) -m venv $(COMPILED)

soak: $(VENV)/dev.done
	$(BIN)/pytest -q -n auto -m soak

lint: $(VENV)/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/dev.done
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Rewrites the generated pages, and builds the manual in site/.
docs: $(VENV)/dev.done
	$(BIN)/python -m manual
	$(BIN)/mkdocs build

# Fails on a broken link or anchor, or on a page that is missing from mkdocs.yml.
docs-check: $(VENV)/dev.done
	$(BIN)/mkdocs build --strict

bench: $(VENV)/dev.done .venv-peers/peers.done
	$(BIN)/python -m benchmarks --peers .venv-peers/bin/python $(ONLY)

# Pins what is installed now. Names and versions only.
constraints: $(VENV)/dev.done
	$(BIN)/python -m pip list --format=freeze --exclude gatekit-approvals --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gatekit needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/core.done: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/dev.done: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/core.done

# Without npm, the accessibility checks skip.
$(AXE): | $(BIN)/python
	-npm install --silent --prefix $(VENV)/axe --no-save --no-package-lock --ignore-scripts --no-audit axe-core@4.14.1

# The peers are kept apart from the product: they are only ever timed. Inspect needs gatekit's adapter.
.venv-peers/peers.done: benchmarks/peers.txt pyproject.toml
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check --requirement $< --editable '.[inspect]'
	@touch $@
