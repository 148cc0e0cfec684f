PYTHON ?= python3
VENV ?= .venv
# The folder with corpora/ and resources/, for every target from `accuracy` on.
DATA ?= ../shared
export DATA
export PATH := $(abspath $(VENV))/bin:$(PATH)
SHELL := bash
.SHELLFLAGS := -o pipefail -ec

.PHONY: demo test lint man accuracy bench scale teacher replicate tagger graph

demo: $(VENV)/.with-base
	cat examples/reviews.jsonl | pol-tag | pol-score --weight | pol-select --per-class 500 | pol-train | pol-eval

test: $(VENV)/.with-test
	pytest

lint: $(VENV)/.with-dev
	ruff check .
	ruff format --check .
	mypy
	lint-imports

man: $(VENV)/.with-base
	python -m tools.make_man man

accuracy: $(VENV)/.with-dev
	python -m benchmarks.accuracy $(TABLES)

bench: $(VENV)/.with-dev
	python -m benchmarks.speed $(TABLES)

scale: $(VENV)/.with-dev
	python -m benchmarks.scale $(TABLES)

teacher: $(VENV)/.with-teacher
	python -m benchmarks.teacher $(TABLES)

replicate: $(VENV)/.with-base
	bin/pol-replicate "$(DATA)" $(TABLES)

tagger: $(VENV)/.with-base
	python -m tools.train_tagger "$(DATA)/resources/ud/en_ewt/en_ewt-ud-train.conllu.gz" polcli/text/english-tagger

graph: $(VENV)/.with-base
	pol-graph "$(DATA)"/resources/text/en_*.txt.gz > en.graph.draft
	mv en.graph.draft polcli/scorers/graph/en.graph

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --editable ".$(if $(filter-out base,$*),[$*])"
	@touch $@
