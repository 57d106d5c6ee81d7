PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Without bytecode on disk, every start of `wiki` would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test check lock clean

demo: $(VENV)/.product
	$(BIN)/python vault-example/demo.py

test: $(VENV)/.tools
	$(BIN)/pytest -q -n auto

check: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml -o requirements.lock

clean:
	rm -rf $(VENV) build dist .*_cache .hypothesis

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install -q -c requirements.lock -e .
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/python -m pip install -q -r requirements.lock
	touch $@
