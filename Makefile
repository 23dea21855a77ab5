# Short names for the usual jobs. The build itself is described in CMakeLists.txt.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
VENV := build/venv
BENCH_VENV := build/bench-venv
PYTHON := $(VENV)/bin/python
BUILD := MAKEFLAGS=--no-print-directory cmake --build build -j $(JOBS) --target

.PHONY: all configure run install package amalgamation test bench lint clean
.NOTPARALLEL:

all: configure
	@$(BUILD) etho_cli etho_shared

# Every time, so that optional libraries are found once they have been installed.
configure:
	@tools/install.sh build
	@tools/install.sh --optional media xml
	@cmake -S . -B build

run: all
	build/etho run examples/guards.etho --spawn Guard=1000000 --ticks 300 --stats --count Guard.activity

install: all
	cmake --install build --prefix "$(PREFIX)"

package: all
	@tools/install.sh --optional package
	@cmake -S . -B build
	cpack --config build/CPackConfig.cmake

amalgamation: configure
	@tools/install.sh python
	@$(BUILD) etho_amalgamation

test: all $(VENV)/ready
	@tools/install.sh test xml
	@tools/install.sh --optional package display aarch64 windows wasm
	$(PYTHON) tools/run_tests.py $(ONLY)

# The rows that compare with other packages are skipped if those cannot be installed.
bench: all
	@tools/install.sh python
	@test -d $(BENCH_VENV) || python3 -m venv $(BENCH_VENV)
	-@$(BENCH_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r bench/requirements.txt
	$(BENCH_VENV)/bin/python bench/run.py

lint: $(VENV)/ready
	@tools/install.sh build lint
	@tools/install.sh --optional media xml
	$(PYTHON) tools/lint.py $(if $(DEEP),--deep)

clean:
	rm -rf build

$(VENV)/ready: tools/requirements.txt
	@tools/install.sh python
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@
