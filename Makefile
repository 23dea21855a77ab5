# Short names for the usual jobs. The build itself is described in CMakeLists.txt.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
VENV := build/venv
BENCH_VENV := build/bench-venv
WHEEL_VENV := build/wheel-venv
PAGE_TOOLS := studio/node_modules/.package-lock.json
PYTHON := $(VENV)/bin/python
BUILD := MAKEFLAGS=--no-print-directory cmake --build build -j $(JOBS) --target
PIP := -m pip --quiet --disable-pip-version-check
# The first call gets what the package needs, and the second replaces an earlier build of the same version.
INSTALL_WHEEL = $(1) $(PIP) install --no-compile build/dist/*.whl && \
	$(1) $(PIP) install --force-reinstall --no-deps build/dist/*.whl
export PATH := $(CURDIR)/build/node/node_modules/.bin:$(PATH)

.PHONY: all configure node studio run install package wheel amalgamation test bench fuzz lint clean
.NOTPARALLEL:

all: configure
	@$(BUILD) etho_cli etho_shared

# Every time, so that optional libraries are found once they have been installed.
configure:
	@tools/install.sh build
	@tools/install.sh --optional media xml inspector
	@cmake -S . -B build

# The page's tools load modules with `require`. Debian 12's Node.js cannot, so there a newer one is put in build/.
node:
	@tools/install.sh node
	@node -e 'process.exit(process.features.require_module ? 0 : 1)' || \
		npm install --prefix build/node --no-audit --no-fund --loglevel=error node@22

# As `all`, but it gets what the studio needs, and fails without it.
studio: node
	@tools/install.sh build inspector
	@$(MAKE) --no-print-directory all
	@test -f build/inspector/page/index.html || { echo "The studio's page was not built; see above." >&2; exit 1; }

run: all
	build/etho run examples/guards.etho --spawn Guard=1000000 --ticks 300 --stats --count Guard.activity

install: all
	cmake --install build --prefix "$(PREFIX)"

package: studio
	@tools/install.sh --optional package
	@cmake -S . -B build
	cpack --config build/CPackConfig.cmake

# From the library and the command that `all` has built.
wheel: studio
	@tools/install.sh python wheel xml
	@test -d $(WHEEL_VENV) || python3 -m venv $(WHEEL_VENV)
	@rm -rf build/dist
	$(WHEEL_VENV)/bin/python $(PIP) wheel --no-deps --wheel-dir build/dist \
		--config-settings "cmake.define.ETHO_BUILT=$(CURDIR)/build" .

amalgamation: configure
	@tools/install.sh python
	@$(BUILD) etho_amalgamation

test: $(PAGE_TOOLS) wheel $(VENV)/ready
	@tools/install.sh test xml browser
	@tools/install.sh --optional package display aarch64 windows wasm
	@$(call INSTALL_WHEEL,$(PYTHON))
	$(PYTHON) tools/run_tests.py $(ONLY)

# The rows that compare with other packages are skipped if those cannot be installed.
bench: wheel
	@tools/install.sh python
	@test -d $(BENCH_VENV) || python3 -m venv $(BENCH_VENV)
	-@$(BENCH_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r bench/requirements.txt
	@$(call INSTALL_WHEEL,$(BENCH_VENV)/bin/python)
	$(BENCH_VENV)/bin/python bench/run.py $(ROWS)

# MINUTES for each of the FUZZERS. All the code is built anew, optimised and with every sort of coverage.
fuzz: all
	@tools/install.sh python test xml
	cmake -S . -B build/fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Debug \
		"-DCMAKE_C_FLAGS_DEBUG=-O1 -gline-tables-only -fsanitize=fuzzer-no-link" -DETHO_SANITIZE=address,undefined \
		-DETHO_FUZZERS=ON -DETHO_VECTORS=OFF -DETHO_CLI=OFF -DETHO_SHARED=OFF -DETHO_STUDIO_PAGE=OFF
	cmake --build build/fuzz -j $(JOBS)
	python3 -m tests.fuzz.campaign $(FUZZERS) $(if $(MINUTES),--minutes $(MINUTES))

lint: $(PAGE_TOOLS) $(VENV)/ready
	@tools/install.sh build lint
	@tools/install.sh --optional media xml inspector
	$(PYTHON) tools/lint.py $(if $(DEEP),--deep)

clean:
	rm -rf build

$(VENV)/ready: tools/requirements.txt
	@tools/install.sh python
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

$(PAGE_TOOLS): studio/package-lock.json | node
	npm ci --prefix studio --no-audit --no-fund --loglevel=error
