PYTHON ?= python3
VENV ?= .venv
# The folder with corpora/ and resources/, for every target from `tune` on.
DATA ?= ../shared
export DATA
export PATH := $(abspath $(VENV))/bin:$(PATH)
SHELL := bash
.SHELLFLAGS := -o pipefail -ec

.PHONY: compile demo test lint man tune accuracy bench scale teacher replicate tagger graph

demo: $(VENV)/.with-base $(VENV)/.compiled
	cat examples/reviews.jsonl | pol-tag | pol-score --weight | pol-select --per-class 500 | pol-train | pol-eval

test: $(VENV)/.with-test $(VENV)/.compiled
	pytest

compile: $(VENV)/.compiled

lint: $(VENV)/.with-dev
	ruff check .
	ruff format --check .
	mypy
	lint-imports

man: $(VENV)/.with-base $(VENV)/.compiled
	python -m tools.make_man man

tune: $(VENV)/.with-base $(VENV)/.compiled
	python -m benchmarks.tune $(or $(TABLES),constants aspects ablation)

accuracy: $(VENV)/.with-bench $(VENV)/.compiled
	python -m benchmarks.accuracy $(TABLES)

bench: $(VENV)/.with-bench $(VENV)/.compiled
	python -m benchmarks.speed $(TABLES)

scale: $(VENV)/.with-bench $(VENV)/.compiled
	python -m benchmarks.scale $(TABLES)

teacher: $(VENV)/.with-teacher $(VENV)/.compiled
	python -m benchmarks.teacher $(TABLES)

replicate: $(VENV)/.with-base $(VENV)/.compiled
	bin/pol-replicate "$(DATA)" $(TABLES)

tagger: $(VENV)/.with-base $(VENV)/.compiled
	python -m tools.train_tagger "$(DATA)/resources/ud/en_ewt/en_ewt-ud-train.conllu.gz" polcli/text/english-tagger

graph: $(VENV)/.with-base $(VENV)/.compiled
	pol-graph --lang en "$(DATA)"/resources/text/en_*.txt.gz > en.graph.draft
	mv en.graph.draft polcli/scorers/graph/en.graph

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

# An extra brings those that it includes, and the install compiles. EXTRAS installs others in the same step.
$(VENV)/.with-%: pyproject.toml setup.py | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --editable ".$(if $(filter-out base,$*),[$(or $(EXTRAS),$*)])"
	@touch $@ $(VENV)/.with-base $(VENV)/.compiled $(if $(filter dev,$*),$(VENV)/.with-test)

# A compiled module hides its source, so an edit has no effect until it is compiled again.
$(VENV)/.compiled: $(shell grep -rl '^\# cython:' polcli --include '*.py') | $(VENV)/.with-base
	$(VENV)/bin/python -m pip install --quiet "setuptools>=84"
	$(VENV)/bin/python setup.py --quiet build_ext --inplace
	@touch $@
