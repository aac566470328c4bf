PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# Prints the folder of Lean's programs, installing Lean first if there is none.
LEAN_BIN = $$("$(BIN)/leanwright" setup --if-missing)

.PHONY: demo test lint

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --editable ".[dev]"
	touch $@

demo: .venv/installed
	@lean="$(LEAN_BIN)" && scratch="$$(mktemp -d)" && cp -R example "$$scratch/demo" \
	  && (cd "$$scratch/demo" && PATH="$$lean:$$PATH" "$(BIN)/leanwright" autoprove) \
	  && { diff -ru --exclude='.*' --exclude=lake-manifest.json example "$$scratch/demo"; \
	       echo "The filled project is in $$scratch/demo"; }

test: .venv/installed
	lean="$(LEAN_BIN)" && PATH="$(BIN):$$lean:$$PATH" pytest -n auto -q

lint: .venv/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
