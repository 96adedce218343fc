BIN := .venv/bin
UV := $(shell command -v uv || echo .tools/bin/uv)
# The tests start Python hundreds of times, and with this set it compiles every library each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo demo-epochs test quick verify lint setup pins pin-scores schemas

demo: setup ## Score the reference build beside an agent that does nothing.
	$(BIN)/pytest --pxbench-agent=reference --pxbench-agent=nop --pxbench-scenario=saved-views -n 2

demo-epochs: setup ## Score three builds as the epochs of one agent, which conftest.py defines.
	$(BIN)/pytest --pxbench-agent=replay --pxbench-epochs=3 --pxbench-scenario=repair-log -n 2

test: setup lint ## Everything but the sweeps.
	@scripts/system-packages.sh --tests
	$(BIN)/pytest -n 2 --dist=loadfile --no-loadscope-reorder -m "not sweep"

quick: .venv/installed ## The tests that boot nothing.
	$(BIN)/pytest -n 2 -m "not slow and not sweep"

verify: setup ## The sweeps: every known answer, and repeatability.
	@scripts/system-packages.sh --tests
	$(BIN)/pytest -n 2 -m sweep

pin-scores: setup ## After raising SCORER_VERSION: record the prompts and the known answers' scores under it.
	PIN_SCORES=1 $(BIN)/pytest -n 2 -m pinned

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed
	@scripts/system-packages.sh
	@$(BIN)/pxbench setup

schemas: .venv/installed ## Rewrite docs/schemas from the models.
	$(BIN)/python -m pytest_pxbench.schemas docs/schemas

pins: | $(UV) ## Rewrite requirements.txt from pyproject.toml.
	$(UV) pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.txt

.venv/installed: pyproject.toml requirements.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python '>=3.11' .venv
	$(UV) pip install --quiet --python .venv -r requirements.txt -e .
	@touch $@

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/python -m pip install --quiet uv
