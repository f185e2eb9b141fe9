PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin

.PHONY: demo test lint types

demo: $(VENV)/installed
	@.ci/system-packages spirv-tools glslang-tools
	mkdir -p build/demo
	$(BIN)/shaderfacts analyze examples/blur.comp --db build/demo/shaders.db
	$(BIN)/shaderfacts query build/demo/shaders.db "select line, target, reason from dead_writes"
	$(BIN)/shaderfacts optimize examples/blur.comp -o build/demo/blur.spv

test: lint types
	@.ci/system-packages spirv-tools glslang-tools
	PATH="$(BIN):$$PATH" $(BIN)/pytest -n auto

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# The checkout is the package, so mypy has to see it under the package's name.
types: $(VENV)/installed-dev
	folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && \
	ln -s "$(CURDIR)" "$$folder/shaderfacts" && cd "$$folder" && \
	$(BIN)/mypy --config-file shaderfacts/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" -p shaderfacts

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[dev]"
	touch $@ $(VENV)/installed
