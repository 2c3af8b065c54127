PYTHON ?= python3
BIN := .venv/bin
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
WITH_PEERS := $(BIN)/uv run --quiet --frozen --isolated --compile-bytecode --extra peers

.PHONY: book test test-live test-site test-chapters test-install lint full-run sealed readme-figure benchmark benchmark-studies environment

book: environment
	$(BIN)/trueprob book

# Two workers already fill two cores, and more threads would only wait for each other.
test: environment
	$(ONE_THREAD) $(BIN)/pytest -n 2 --dist worksteal

# Needs R (rpart, randomForest) and Weka.
test-live: environment
	$(BIN)/pytest -n 2 -m live

# Needs Chromium, and the book that `make book` built.
test-site: environment
	$(BIN)/pytest -n 2 -m site

# Runs every chapter with other parameters, on small data at two replicates.
test-chapters: environment
	$(BIN)/pytest -m chapters

# Needs a package index. INSTALL_FROM=wheel leaves out the git address.
test-install: environment
	$(BIN)/pytest -m install -k "$(INSTALL_FROM)"

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Computes whichever committed thesis results are missing or out of date. Needs their data sets.
DATASETS ?= german census hmeq marketing bank churn internet iowa loan
THESIS := $(BIN)/trueprob simulate thesis --store outputs/results
full-run: environment
	set -e; for dataset in $(DATASETS); do \
		models=lg,lg_step,tree,adj_tree,rf,adj_rf,constant; \
		[ $$dataset != iowa ] || models=$$models,adj_tree_depth_10,adj_tree_recovered; \
		$(THESIS) --dataset $$dataset --model $$models --replicates 1000; \
	done
	$(THESIS) --table outputs/tables/thesis_bias_rmse.csv

# Repeats the sealed test from nothing, and compares it with the committed one. It can be stopped and resumed.
sealed: environment
	$(ONE_THREAD) $(WITH_PEERS) python benchmarks/sealed.py --store outputs/sealed $(addprefix --model ,$(MODELS))
	$(BIN)/trueprob verify --store outputs/sealed --against outputs/results

readme-figure: book
	cp outputs/book/_images/fig-front-board.png docs/leaderboard.png

# Needs R (randomForest, ranger), Weka, the data sets and an idle machine.
benchmark: environment
	$(ONE_THREAD) PYTHONPATH=tests $(WITH_PEERS) python benchmarks/run.py $(TABLES)

# Needs the data sets and an idle machine.
benchmark-studies: environment
	$(ONE_THREAD) $(WITH_PEERS) python benchmarks/studies.py $(STUDIES)

environment: .venv/.installed

.venv/.installed: pyproject.toml uv.lock
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv sync --frozen --compile-bytecode
	touch $@
