# Short names for the usual jobs. The build itself is described in CMakeLists.txt.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV := build/venv
PYTHON := $(VENV)/bin/python

.PHONY: all run test bench lint clean
.NOTPARALLEL:

all:
	@tools/install.sh build
	@test -f build/Makefile || cmake -S . -B build -G "Unix Makefiles"
	@$(MAKE) --no-print-directory -C build -j$(JOBS) etho_cli

run: all
	build/etho run examples/guards.etho --spawn Guard=1000000 --ticks 300 --stats --count Guard.activity

test: all $(VENV)/ready
	@tools/install.sh test
	$(PYTHON) tools/run_tests.py

bench: all
	@tools/install.sh python
	python3 bench/run.py

lint: $(VENV)/ready
	@tools/install.sh build lint
	$(PYTHON) tools/lint.py

clean:
	rm -rf build

$(VENV)/ready: tools/requirements.txt
	@tools/install.sh python
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
