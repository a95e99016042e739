# Every path here is relative, so that the checkout's own may contain spaces.
PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/.installed
DEV := .venv/.installed-dev
IMPORTER := .venv/importer
PLAYBOOK := ANSIBLE_LOCALHOST_WARNING=false ANSIBLE_INVENTORY_UNPARSED_WARNING=false $(BIN)/ansible-playbook
# pip would compile on one processor, and leave out our own code. Like pip, pass over a file that does not compile.
COMPILE := { nice $(BIN)/python -W ignore -m compileall -qq -j 0 plugins/plugin_utils .venv/lib || true; }
DEMO := $(PLAYBOOK) evaluate.yml -e aftermath_task=web-tls -e aftermath_agent=replay
DEMO_RUNS := runs/demo-$(shell date +%Y%m%d-%H%M%S)

export PATH := $(CURDIR)/$(BIN):$(PATH)

.NOTPARALLEL:
.PHONY: help demo test test-slow test-agents test-openstack test-corpus recordings test-catalogue test-install lint lint-galaxy bench schemas docs lock dist setup setup-tests

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14

demo: $(VENV) ## Judge a tidy and a careless solution of one task
	$(COMPILE) & $(PLAYBOOK) aftermath.lab.setup aftermath.lab.build_image && wait
	@mkdir -p $(DEMO_RUNS)
	@# The two run side by side, and the slower is shown once the quicker has ended.
	@$(DEMO) -e aftermath_solution=careless -e aftermath_run_dir=$(DEMO_RUNS)/careless >$(DEMO_RUNS)/careless.log 2>&1 & careless=$$!; \
	trap 'kill $$careless 2>/dev/null' EXIT INT TERM; \
	$(DEMO) -e aftermath_solution=reference -e aftermath_run_dir=$(DEMO_RUNS)/tidy || exit; \
	echo 'That was the tidy solution. The careless one takes longer, since the node restarts again without its leftovers.'; \
	wait $$careless; status=$$?; cat $(DEMO_RUNS)/careless.log; exit $$status
	@echo 'Each verdict is also a page:'; ls $(DEMO_RUNS)/*/report.html

test: setup-tests ## Run the unit tests and the tests on real guests
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-slow: setup-tests ## Run the tests that are too slow for CI
	$(BIN)/pytest tests/slow $(ARGS)

test-agents: setup-tests ## Run the agent CLIs, llama.cpp, Inspect AI and Harbor as real peers
	$(BIN)/pytest tests/agents $(ARGS)

test-openstack: setup-tests ## Run the openstack provider against real OpenStack services
	$(BIN)/pytest tests/openstack $(ARGS)

test-corpus: setup-tests ## Play the verifier's corpus and labelled cases on real nodes, and print the figures
	@status=0; $(BIN)/pytest --numprocesses 2 tests/corpus $(ARGS) || status=1; \
	PYTHONPATH=tests $(BIN)/python tests/corpus/report.py && exit $$status

recordings: test-corpus ## Record the corpus and the cases anew, for the unit tests
	PYTHONPATH=tests $(BIN)/python tests/recordings/record.py runs/corpus/* runs/cases/*

test-catalogue: setup ## Prove every task on debian12, and the single-host ones on debian13
	$(BIN)/aftermath validate --out runs/catalogue-debian12 $(ARGS)
	$(BIN)/aftermath validate --out runs/catalogue-debian13 --image debian13 --category single_host $(ARGS)

test-install: setup-tests ## Run a trial from each kind of installation, and on the oldest and newest versions
	$(BIN)/pytest tests/slow/test_install.py $(ARGS)

lint: setup-tests lint-galaxy ## Check style, types, Ansible content, import directions and shell scripts
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/ansible-lint
	find .ci/run plugins images catalog tests -type f \( -name '*.sh' -o -path .ci/run \) -exec shellcheck {} +

lint-galaxy: $(DEV) $(IMPORTER)/.installed ## Put the collection's tarball through Galaxy's importer and ansible-test sanity
	tests/support/galaxy.sh $(IMPORTER)

bench: setup-tests ## Measure the speed targets
	@status=0; for script in bench/[!_]*.py; do echo "== $$script"; $(BIN)/python "$$script" || status=1; done; exit $$status

schemas: $(DEV) ## Write schemas/ from the models
	PYTHONPATH=tests $(BIN)/python tests/support/schemas.py

docs: $(DEV) ## Write the generated parts of docs/ from the code
	PYTHONPATH=tests $(BIN)/python tests/support/docs.py

lock: ## Write the newest versions of all libraries and tools into constraints.txt
	$(PYTHON) -m venv --clear .venv/lock
	.venv/lock/bin/pip install --quiet --disable-pip-version-check --no-compile '.[dev]'
	{ echo '# Written by make lock.'; .venv/lock/bin/pip freeze --exclude ansible-aftermath; } >constraints.txt
	rm -r .venv/lock

dist: $(DEV) ## Build the wheel, the source archive and the collection's tarball into dist/
	$(BIN)/python -m build --outdir dist
	$(BIN)/ansible-galaxy collection build --force --output-path dist

setup: $(VENV) ## Install the virtual environment and the system packages
	$(COMPILE)
	$(PLAYBOOK) aftermath.lab.setup

setup-tests: $(DEV)
	$(COMPILE)
	$(PLAYBOOK) aftermath.lab.setup -e @tests/packages.yml

$(VENV): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Aftermath needs Python 3.11 or later: make PYTHON=...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt --editable .
	touch $@

$(DEV): $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

# It holds libraries to older versions than ours, so it has an environment of its own.
$(IMPORTER)/.installed: Makefile
	$(PYTHON) -m venv $(IMPORTER)
	$(IMPORTER)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile galaxy-importer==0.4.44
	touch $@
