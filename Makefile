PYTHON ?= python3
BIN := .venv/bin

.PHONY: book test test-live test-site lint benchmark environment

book: environment
	$(BIN)/trueprob book

test: environment
	$(BIN)/pytest -n 2 --dist worksteal

# Needs R (rpart, randomForest) and Weka.
test-live: environment
	$(BIN)/pytest -n 2 -m live

# Needs Chromium, and the book that `make book` built.
test-site: environment
	$(BIN)/pytest -n 2 -m site

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs R (randomForest, ranger), Weka, the data sets and an idle machine.
benchmark: environment
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python benchmarks/run.py

environment: .venv/.installed

.venv/.installed: pyproject.toml uv.lock
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv sync --frozen --compile-bytecode
	touch $@
