# Every target sets up .venv by itself. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= ../shared/data
STUBS ?= clients/python

.PHONY: demo serve test evaluate evaluate-sample bench lint protos check-protos

demo: $(VENV)/.installed
	$(BIN)/python examples/demo.py

serve: $(VENV)/.installed
	$(BIN)/enlaza serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

evaluate: $(VENV)/.installed
	$(BIN)/python -m benchmarks.accuracy $(DATA)

evaluate-sample: $(VENV)/.installed
	$(BIN)/python -m benchmarks.sample $(DATA) $(ARGS)

bench: $(VENV)/.installed
	$(BIN)/python -m benchmarks.speed $(DATA)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos

# The mapping makes the stubs import as enlaza_client.v1, while the proto package stays enlaza.v1.
protos: $(VENV)/.installed-dev
	PATH="$(abspath $(BIN)):$$PATH" python -m grpc_tools.protoc -Ienlaza_client=protos/enlaza \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) \
		--mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) \
		enlaza_client/v1/entity_service.proto

check-protos: $(VENV)/.installed-dev
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(MAKE) -s protos STUBS="$$fresh" && \
		diff -r -x __init__.py -x __pycache__ "$$fresh/enlaza_client/v1" $(STUBS)/enlaza_client/v1 || \
		{ echo 'The stubs have drifted from the proto: run make protos.'; exit 1; }

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	touch $@ $(VENV)/.installed
