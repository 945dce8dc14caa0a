PYTHON ?= python3
BIN := .venv/bin
NPM_INSTALL := npm install --no-package-lock --no-audit --no-fund
PYTEST := $(BIN)/pytest -q
SYSTEM_TESTS := tests/system tests/toolkit tests/server/processes tests/platform/redis
TOOLING_TESTS := $(addprefix tests/system/test_,packaging.py guides.py generated_clients.py training.py training_copies.py)
QUICK_TESTS := $(addprefix --ignore ,$(SYSTEM_TESTS) tests/web)
OWN_CODE_TESTS := bots engine/test_properties.py features/tournaments/test_pairing.py simulation
SEEDS ?= 1-100
STEPS ?= 300

# The tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test simulate test-large test-sentinel test-cluster test-oldest test-faults test-browser test-tooling lint bench soak strength train openapi redis

run: .venv/.run redis
	@exec $(BIN)/gin-rummy serve

test: .venv/.test redis
	$(PYTEST) -n 3 --dist loadgroup $(QUICK_TESTS) -m "not large_sample"

simulate: .venv/.test redis
	$(PYTEST) -n auto tests/simulation --seeds $(SEEDS) --steps $(STEPS) $(if $(TOPOLOGY),--topology $(TOPOLOGY))

test-large: .venv/.test redis
	$(PYTEST) -n 2 --dist loadfile $(QUICK_TESTS) -m large_sample

test-sentinel test-cluster: test-%: .venv/.test redis
	$(PYTEST) $(QUICK_TESTS) -m every_topology --topology $* --seeds 1-2

# The quick tests, with each direct dependency at the lowest version that pyproject.toml allows.
# Those that exercise only our own code are left out.
test-oldest: build/oldest/.installed redis
	build/oldest/bin/pytest -q -n 2 --dist loadgroup $(QUICK_TESTS) -m "not large_sample" $(addprefix --ignore tests/,$(OWN_CODE_TESTS))

# The next three also need browsers, nginx, Kotlin, Dart and more: see docs/internals/development.md.
test-faults: .venv/.dev redis
	$(PYTEST) -n 3 --dist loadfile --durations 10 $(SYSTEM_TESTS) $(addprefix --ignore ,$(TOOLING_TESTS))

test-browser: .venv/.dev node_modules/.installed redis
	$(PYTEST) -n 3 --dist loadfile --durations 10 tests/web
	SCREEN=es-320 $(PYTEST) -n 3 --dist loadfile tests/web -m any_screen

test-tooling: .venv/.dev node_modules/.installed redis
	$(PYTEST) -n 2 --dist loadfile --durations 10 $(TOOLING_TESTS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx eslint
	npx prettier --check "{service,benchmarks,examples,tests}/**/*.{js,mjs,ts,mts,css,html}"
	npx openapi-typescript openapi/openapi.json --output build/api.d.ts
	npx tsc
	npx dockerfile-utils lint Dockerfile

bench: .venv/.bench benchmarks/boardgame/node_modules/.installed redis
	$(BIN)/python -m benchmarks $(ONLY)

soak: .venv/.bench redis
	$(BIN)/python -m benchmarks soak

strength: .venv/.bench .venv/.train
	$(BIN)/python -m benchmarks strength judgement losses match_point chances

train: .venv/.train
	$(BIN)/python -m training

openapi: .venv/.run
	$(BIN)/gin-rummy openapi > openapi/openapi.json
	$(BIN)/gin-rummy openapi --mobile > openapi/openapi-mobile.json

redis: .venv/.run
	@$(BIN)/gin-rummy install-redis

.venv/.run: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.test .venv/.dev .venv/.bench .venv/.train: .venv/.%: .venv/.run
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ $(if $(filter dev bench,$*),.venv/.test)

build/oldest/.installed: pyproject.toml
	$(PYTHON) -m venv --clear build/oldest
	sed -nE 's/.*"([a-z0-9-]+)(\[[a-z0-9]+\])?>=([0-9.]+),<.*/\1==\3/p' pyproject.toml > build/oldest.txt
	build/oldest/bin/pip install --quiet --disable-pip-version-check -c build/oldest.txt --editable '.[test]'
	@touch $@

node_modules/.installed: package.json
	$(NPM_INSTALL)
	@touch $@

benchmarks/boardgame/node_modules/.installed: benchmarks/boardgame/package.json
	cd benchmarks/boardgame && $(NPM_INSTALL)
	@touch $@
