PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin
KERNEL := $(wildcard datalog/engines/native/kernel/*)
# As `pip install` would, in case Python is told not to keep bytecode.
COMPILE := $(BIN)/python -m compileall -q *.py analyses cli datalog ir_export rewriter
KHRONOS_TOOLS := spirv-tools glslang-tools
LAVAPIPE := mesa-vulkan-drivers libvulkan-dev gcc libc6-dev

.PHONY: demo test differential claims races docs lint types packages sanitize

demo: $(VENV)/installed
	@.ci/system-packages $(KHRONOS_TOOLS)
	mkdir -p build/demo
	$(BIN)/shaderfacts analyze examples/blur.comp --db build/demo/shaders.db
	$(BIN)/shaderfacts query build/demo/shaders.db "select line, target, reason from dead_writes"
	$(BIN)/shaderfacts optimize examples/blur.comp -o build/demo/blur.spv

test: packages $(VENV)/bin/slangc lint
	$(MAKE) -j2 types sanitize
	PATH="$(BIN):$$PATH" $(BIN)/pytest -n auto --dist worksteal

packages:
	@.ci/system-packages $(KHRONOS_TOOLS) $(LAVAPIPE) chromium spirv-cross cmake

# Slang's makers ship their compiler in this package. Its dependency, PyTorch, is not needed for that.
$(VENV)/bin/slangc: | $(VENV)/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade \
		--target $(VENV)/slang slangtorch==1.3.22
	chmod +x $(VENV)/slang/slangtorch/bin/slangc
	ln -sf ../slang/slangtorch/bin/slangc $@

# The kernel with warnings as errors, and its tests under the address and undefined-behaviour sanitizers.
sanitize: $(VENV)/installed-dev
	mkdir -p build/sanitized
	$(CC) -std=c11 -O1 -g -Wall -Wextra -Wconversion -Wshadow -Werror -shared -fPIC \
		-fsanitize=address,undefined -fno-sanitize-recover=all \
		-isystem "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
		$(filter %.c,$(KERNEL)) -o build/sanitized/_kernel.abi3.so
	KERNEL_FOLDER="$(CURDIR)/build/sanitized" ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so)" \
		$(BIN)/pytest -q tests/datalog -k "native or proof or climb or long"

# The long mode of the differential test. For its flags: make differential ARGS=--help
differential: $(VENV)/installed
	@.ci/system-packages $(KHRONOS_TOOLS) $(LAVAPIPE)
	PYTHONPATH=tests $(BIN)/python -m differential $(ARGS)

# The long modes of the tests of ranges, uniformity and trip counts, and of verdicts on races.
claims races: $(VENV)/installed
	@.ci/system-packages $(KHRONOS_TOOLS)
	PYTHONPATH=tests $(BIN)/python -m differential.$@ $(ARGS)

docs: $(VENV)/installed
	$(BIN)/python docs/generate.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# The checkout is the package, so mypy has to see it under the package's name.
types: $(VENV)/installed-dev
	folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && \
	ln -s "$(CURDIR)" "$$folder/shaderfacts" && cd "$$folder" && \
	$(BIN)/mypy --config-file shaderfacts/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" -p shaderfacts

$(VENV)/installed: pyproject.toml $(KERNEL)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	$(COMPILE)
	touch $@

$(VENV)/installed-dev: pyproject.toml $(KERNEL)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile -e ".[dev]"
	$(COMPILE)
	touch $@ $(VENV)/installed
