# Every target sets up .venv by itself. PYTHON must be from 3.11 to 3.14.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= ../shared/data
STUBS ?= clients
NODE := clients/typescript/node_modules/.package-lock.json
PROTOC = PATH="$(abspath $(BIN)):$(abspath $(dir $(NODE)).bin):$$PATH" python -m grpc_tools.protoc

.PHONY: demo serve test evaluate evaluate-sample bench bench-scale lint protos check-protos

demo: $(VENV)/.installed
	$(BIN)/python examples/demo.py

serve: $(VENV)/.installed
	$(BIN)/enlaza serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

evaluate: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.accuracy $(DATA) $(ARGS)

evaluate-sample: $(VENV)/.installed
	$(BIN)/python -m benchmarks.sample $(DATA) $(ARGS)

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed $(DATA) $(ARGS)

bench-scale: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.scale $(DATA) $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint protos

# The mapping makes the Python stubs import as enlaza_client.v1, while the proto package stays
# enlaza.v1. The Go stubs need protoc-gen-go and protoc-gen-go-grpc on the PATH.
protos: $(VENV)/.installed-dev $(NODE)
	$(PROTOC) -Ienlaza_client=protos/enlaza \
		--python_out=$(STUBS)/python --grpc_python_out=$(STUBS)/python \
		--mypy_out=quiet:$(STUBS)/python --mypy_grpc_out=quiet:$(STUBS)/python \
		enlaza_client/v1/entity_service.proto
	$(PROTOC) -Iprotos enlaza/v1/entity_service.proto \
		--go_out=module=enlaza/client:$(STUBS)/go --go-grpc_out=module=enlaza/client:$(STUBS)/go \
		--ts_proto_out=$(STUBS)/typescript/src \
		--ts_proto_opt=outputServices=grpc-js,importSuffix=.js,useOptionals=messages,stringEnums=true

check-protos: $(VENV)/.installed-dev $(NODE)
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && \
		mkdir -p "$$fresh/python" "$$fresh/go" "$$fresh/typescript/src" && \
		$(MAKE) -s protos STUBS="$$fresh" && \
		for stubs in python/enlaza_client/v1 go/v1 typescript/src/enlaza; do \
			diff -r -x __init__.py -x __pycache__ "$$fresh/$$stubs" "$(STUBS)/$$stubs" || \
				{ echo 'The stubs have drifted from the proto: run make protos.'; exit 1; }; \
		done

$(NODE): clients/typescript/package-lock.json
	cd clients/typescript && npm ci

# Debian 12's pip cannot install from PyTorch's index.
$(BIN)/python:
	$(PYTHON) -m venv --upgrade-deps $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	touch $@ $(VENV)/.installed
