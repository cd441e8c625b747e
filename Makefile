# The entry points. CMake does the building; the scripts in tools/ install what a target needs.
#
#   make           the optimised program, at build/gpuvet
#   make run       check this machine; ARGS go to gpuvet
#   make test      unit tests and pytest, under ASan and UBSan; ARGS go to pytest
#   make lint      formatters, clang-tidy and mypy; `make format` rewrites what the formatters object to
#   make oracle    the comparisons with glibc's loader and with an exhaustive search for plans, in full
#   make fuzz      libFuzzer on every reader, ten minutes a target; ARGS go to the runner
#   make lab       real frameworks in damaged environments; ARGS go to the lab
#   make test-probes  the probes and tune's snippets under old and current releases; ARGS go to pytest
#   make test-gpu  verify, bench and tune on this machine's GPU; ARGS go to pytest
#   make models    bench and tune on published models, beside a direct timing; ARGS go to the runner
#   make images    real images, against their unpacked roots and the frameworks inside
#   make fleet     the recipes for Slurm, SSH, Prometheus and Kubernetes, on loopback; needs root
#   make bench     side by side with env-doctor, ldd and cuobjdump; ARGS go to the runner
#   make import    measure published wheels into data/; ARGS go to the importer
#   make dist      the release's files, in build/dist; TARGETS narrows it
#   make test-dist those files on old glibc, under qemu, installed, and a fresh Debian; needs root; ARGS go to pytest
#   make windows-lab  real Windows wheels, sound and damaged, against loads under Wine; ARGS name scenes
#   make windows   only the Windows program, at build/windows-x86_64/gpuvet.exe
#   make test-wine  that program under Wine; ARGS="-k 'not real'" leaves out what downloads
#   make deps      install the packages for building and testing, and nothing else
#   make install   into PREFIX, under DESTDIR
#
# With GPUVET_INSTALL=no, missing packages are named and not installed.

BUILD ?= build
PREFIX ?= /usr/local
TARGETS ?= linux-x86_64 linux-aarch64 linux-x86_64-static windows-x86_64
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# The distribution's pytest belongs to its own interpreter, which may not be the first on PATH.
PYTHON ?= $(shell /usr/bin/python3 -c 'import pytest' 2>/dev/null && echo /usr/bin/python3 || echo python3)

CONFIGURE = cmake -S . -G "Unix Makefiles" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF

MAKEFLAGS += --no-print-directory
PROGRAM = $(abspath $(BUILD))/gpuvet
TEST_BUILD = $(abspath $(BUILD))/test

.PHONY: windows-lab test-wine all run test lint format oracle lab test-probes test-gpu models images fleet bench import windows dist test-dist deps install clean test-tree
.NOTPARALLEL:

all:
	@tools/deps.sh build
	@test -f "$(BUILD)/Makefile" || $(CONFIGURE) -B "$(BUILD)"
	@MAKEFLAGS=-s cmake --build "$(BUILD)" --parallel $(JOBS)

run: all
	@tools/run.sh "$(PROGRAM)" "$(BUILD)/example" $(ARGS)

test-tree:
	@tools/deps.sh build test
	@test -f "$(TEST_BUILD)/Makefile" || $(CONFIGURE) -B "$(TEST_BUILD)" \
	    -DGPUVET_SANITIZE=ON -DGPUVET_TESTS=ON -DGPUVET_WERROR=ON
	@MAKEFLAGS=-s cmake --build "$(TEST_BUILD)" --parallel $(JOBS)

test: test-tree
	cd "$(TEST_BUILD)" && ctest --output-on-failure --parallel $(JOBS)
	GPUVET="$(TEST_BUILD)/gpuvet" $(PYTHON) -m pytest --numprocesses $(JOBS) $(ARGS)

lint: test-tree
	@tools/deps.sh lint
	@JOBS=$(JOBS) tools/lint.sh check "$(TEST_BUILD)"

format:
	@tools/deps.sh lint
	@tools/lint.sh format

oracle: test-tree
	@tools/deps.sh oracle
	GPUVET="$(TEST_BUILD)/gpuvet" GPUVET_ORACLE=full $(PYTHON) -m pytest --numprocesses $(JOBS) \
	    tests/oracles tests/plan/test_grid.py $(ARGS)

.PHONY: fuzz
fuzz:
	@tools/deps.sh build test fuzz
	@test -f "$(BUILD)/fuzz/Makefile" || $(CONFIGURE) -B "$(BUILD)/fuzz" -DGPUVET_FUZZ=ON -DGPUVET_SANITIZE=ON \
	    -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_C_COMPILER=clang \
	    -DCMAKE_C_FLAGS="-O1 -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=$(CURDIR)/tests/fuzz/unguided.txt"
	@MAKEFLAGS=-s cmake --build "$(BUILD)/fuzz" --parallel $(JOBS) --target fuzzer
	$(PYTHON) -m tests.fuzz --build "$(BUILD)/fuzz" --jobs $(JOBS) $(ARGS)

lab: all
	@tools/deps.sh lab
	GPUVET="$(PROGRAM)" python3 -m tests.lab $(ARGS)

test-probes: all
	@tools/deps.sh test lab
	GPUVET="$(PROGRAM)" $(PYTHON) -m pytest tests/probes $(ARGS)

# Not the sanitizers' build: the driver needs addresses that ASan keeps for itself.
test-gpu: all
	@tools/deps.sh test
	GPUVET="$(PROGRAM)" $(PYTHON) -m pytest tests/gpu $(ARGS)

models: all
	@tools/deps.sh test
	@tools/onnx_tools.sh
	GPUVET="$(PROGRAM)" $(PYTHON) -m tests.models $(ARGS)

images: all
	@tools/deps.sh lab images
	GPUVET="$(PROGRAM)" python3 -m tests.lab.images $(ARGS)

fleet: all
	@tools/deps.sh test lab fleet
	@tools/format_tools.sh
	GPUVET="$(PROGRAM)" tools/fleet_sandbox.sh $(PYTHON) -m pytest tests/fleet $(ARGS)

bench: all
	@tools/deps.sh lab images bench
	GPUVET="$(PROGRAM)" python3 -m tests.bench $(ARGS)

import: all
	GPUVET="$(PROGRAM)" python3 -m tools.importer $(ARGS)

windows-lab: all windows
	@tools/deps.sh lab wine
	GPUVET="$(PROGRAM)" GPUVET_EXE="$(abspath $(BUILD))/windows-x86_64/gpuvet.exe" python3 -m tests.windows.lab $(ARGS)

windows:
	@tools/deps.sh build windows
	@JOBS=$(JOBS) tools/dist/build.sh windows-x86_64 "$(BUILD)/windows-x86_64"

dist: all
	@tools/deps.sh windows dist
	@for target in $(TARGETS); do JOBS=$(JOBS) tools/dist/build.sh $$target "$(BUILD)/$$target" || exit; done
	@python3 -m tools.dist "$(BUILD)" $(TARGETS)

test-dist: dist
	@tools/deps.sh test test-dist
	@tools/format_tools.sh
	GPUVET="$(PROGRAM)" $(PYTHON) -m pytest tests/dist $(ARGS)

test-wine: all windows
	@tools/deps.sh test wine
	GPUVET="$(PROGRAM)" GPUVET_EXE="$(BUILD)/windows-x86_64/gpuvet.exe" $(PYTHON) -m pytest tests/wine $(ARGS)

deps:
	@tools/deps.sh build test

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

clean:
	rm -rf "$(BUILD)" .mypy_cache .pytest_cache .ruff_cache
