# Every target sets up what it needs in .venv. The machine needs Python, a C compiler and make.

PYTHON ?= python3
BIN := .venv/bin
COMPILED := $(shell find src -name '*.pyx' -o -name '*.px[di]' -o -name '*.[ch]')
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: demo test lint sanitize fuzz bench compare clean

demo: .venv/files  ## a route, a colour, a million questions and a file
	@$(BIN)/python examples/demo.py
	@echo
	$(BIN)/knightfast batch examples/questions.csv --path

test: .venv/dev  ## all tests; PYTEST="-m 'not installs'" leaves out the slowest
	$(BIN)/pytest $(PYTEST)

lint: .venv/dev  ## ruff, strict mypy, and the stubs against the compiled modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml \
	    $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(COMPILED))))

# Python's own -fwrapv would hide signed overflow, and its allocator small overruns.
sanitize: .venv/dev  ## the extension's tests under ASan and UBSan (Linux, gcc)
	CC=gcc CFLAGS="$(SANITIZERS) -fno-wrapv" LDFLAGS="$(SANITIZERS)" \
	    $(BIN)/python setup.py -q build --build-base build/sanitize --build-lib build/sanitize/lib
	export PYTHONPATH=$(CURDIR)/build/sanitize/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	    LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" && \
	$(BIN)/python -c "import knightfast.core as core; assert 'sanitize' in core.__file__" && \
	$(BIN)/pytest -q --capture=sys --ignore tests/batch/test_dask.py tests/batch tests/position \
	    tests/test_core.py tests/test_routes.py tests/test_squares.py tests/test_visit.py

fuzz: .venv/dev  ## five minutes of libFuzzer on the FEN and move parsers (clang)
	KNIGHTFAST_FUZZ_SECONDS=300 $(BIN)/pytest -q -s -k fuzzing tests/embedding/test_c.py

bench: .venv/dev  ## pure Python, facade, core and batch on the same work
	$(BIN)/pytest bench --benchmark-columns=min,median --benchmark-sort=min

compare: .venv/dev  ## every rival; rewrites the figures in docs/benchmarks.md
	$(BIN)/python bench/compare.py $(COMPARE)

clean:
	rm -rf .venv build src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv .venv

# An editable install with one extra, made again whenever the compiled sources change.
.venv/files .venv/dev: .venv/%: $(COMPILED) setup.py pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@ .venv/files
