# Every target sets up what it needs in .venv. The machine needs Python, a C compiler and make.

PYTHON ?= python3
BIN := .venv/bin
PYTEST_PARALLEL := -n auto --dist loadfile --no-loadscope-reorder
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

files = $(shell find $(1) -name build -prune -o -name '$(2)' -print)
CYTHON := $(call files,src examples,*.pyx) $(call files,src,*.px[di])
C := $(call files,src tests bench examples,*.[ch]) $(call files,tests examples,*.cpp)
CMAKE := CMakeLists.txt $(wildcard cmake/*.cmake) $(call files,tests examples,CMakeLists.txt)
JAVASCRIPT := $(call files,src,*.js)
WEB := --line-width 100 $(JAVASCRIPT) $(call files,src,*.css)
SHELL_SCRIPTS := $(wildcard .ci/*)

# uv installs in a fraction of pip's time. It does not read pip's choice of index, and it leaves
# Python to compile and cache what is imported.
INDEX := $(or $(PIP_INDEX_URL),$(shell $(PYTHON) -m pip config get global.index-url 2>/dev/null))
ifdef INDEX
export UV_DEFAULT_INDEX ?= $(INDEX)
endif
unexport PYTHONDONTWRITEBYTECODE
export DENO_NO_UPDATE_CHECK := 1
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.venv/programs/bin:$(PATH)

.PHONY: demo test test-lowest test-new-pythons test-windows lint format sanitize fuzz bench compare clean

demo: .venv/files  ## a route, a colour, a game, a million questions and a file
	@$(BIN)/python examples/demo.py
	@echo
	$(BIN)/knightfast batch examples/questions.csv --path

test: .venv/test  ## all tests; PYTEST="-m 'not installs'" leaves out the slowest
	$(BIN)/pytest $(PYTEST_PARALLEL) $(PYTEST)

test-lowest: .venv/test  ## the tests, on the lowest versions that pyproject.toml allows
	.ci/lowest $(PYTEST_PARALLEL) $(PYTEST)

test-new-pythons: | $(BIN)/uv  ## the tests, on free-threaded CPython 3.14 and on 3.15
	.ci/new-pythons $(PYTEST_PARALLEL) $(PYTEST)

test-windows: .venv/test  ## the tests under Wine, of a wheel built with mingw-w64
	.ci/windows $(PYTEST_PARALLEL) $(PYTEST)

# Runs a program that PyPI does not have. Only in CI is it a failure to be without it.
if_installed = @if command -v $(1) >/dev/null; then echo $(1) $(2); $(1) $(2); else \
    echo "NOT RUN: $(1). Install it, or micromamba." >&2; [ -z "$$CI" ]; fi

lint: .venv/dev .venv/programs  ## each language's checks, and the stubs against the compiled modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml knightfast.core knightfast._native
	@echo cython-lint && $(BIN)/cython-lint $(CYTHON)
	@echo clang-format && $(BIN)/clang-format --dry-run --Werror $(C)
	$(BIN)/gersemi --line-length 100 --check $(CMAKE)
	$(BIN)/deno lint $(JAVASCRIPT)
	$(BIN)/deno fmt --check $(WEB)
	$(call if_installed,shellcheck,$(SHELL_SCRIPTS))
	$(call if_installed,shfmt,--indent 4 --diff $(SHELL_SCRIPTS))
	$(call if_installed,actionlint,$(wildcard .github/workflows/*))

format: .venv/dev .venv/programs  ## lays out every file as `make lint` wants it
	$(BIN)/ruff check --quiet --select I --fix .
	$(BIN)/ruff format .
	@echo clang-format && $(BIN)/clang-format -i $(C)
	$(BIN)/gersemi --line-length 100 --in-place $(CMAKE)
	$(BIN)/deno fmt $(WEB)
	$(call if_installed,shfmt,--indent 4 --write $(SHELL_SCRIPTS))

# Python's own -fwrapv would hide signed overflow, and its allocator small overruns.
# ASan cannot run under the limit on memory that the test of a single line sets.
sanitize: .venv/test  ## the extension's tests under ASan and UBSan (Linux, gcc)
	CC=gcc CFLAGS="$(SANITIZERS) -fno-wrapv" LDFLAGS="$(SANITIZERS)" \
	    $(BIN)/python setup.py -q build --debug \
	    --build-base build/sanitize --build-lib build/sanitize/lib
	export PYTHONPATH=$(CURDIR)/build/sanitize/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	    LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" && \
	$(BIN)/python -c "import knightfast.core as core; assert 'sanitize' in core.__file__" && \
	$(BIN)/pytest -q --capture=sys $(PYTEST_PARALLEL) -k "not (dask or single_line)" \
	    tests/batch tests/games tests/position tests/files/test_text.py tests/test_grid.py \
	    tests/test_core.py tests/test_routes.py tests/test_squares.py tests/test_visit.py

fuzz: .venv/test  ## five minutes of libFuzzer on each parser (clang)
	KNIGHTFAST_FUZZ_SECONDS=300 $(BIN)/pytest -q -s -k fuzzing

bench: .venv/bench  ## pure Python, facade, core and batch on the same work
	$(BIN)/pytest bench --benchmark-columns=min,median --benchmark-sort=min

compare: .venv/dev  ## every rival; rewrites the figures in docs/benchmarks.md
	$(BIN)/python bench/compare.py $(COMPARE)

clean:
	rm -rf .venv build src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# An editable install with one extra, made again whenever the compiled sources change.
EXTRAS := .venv/files .venv/bench .venv/test .venv/dev
$(EXTRAS): .venv/%: $(filter src/%,$(CYTHON) $(C)) setup.py pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --reinstall-package knightfast --editable ".[$*]"
	@touch $@ $(INCLUDED)

.venv/test: INCLUDED := .venv/files
.venv/dev: INCLUDED := $(EXTRAS)

.venv/programs: | $(BIN)/uv
	if command -v micromamba >/dev/null; then \
	    micromamba create -qy --prefix $(CURDIR)/$@ -c conda-forge actionlint go-shfmt shellcheck; fi
