PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# Prints the folder of Lean's programs, installing Lean first if there is none.
LEAN_BIN = $$("$(BIN)/leanwright" setup --if-missing)

.PHONY: demo test test-all lint browser

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --editable ".[dev]"
	touch $@

demo: .venv/installed
	@lean="$(LEAN_BIN)" && scratch="$$(mktemp -d)" && cp -R example "$$scratch/demo" \
	  && (cd "$$scratch/demo" && PATH="$$lean:$$PATH" "$(BIN)/leanwright" autoprove) \
	  && { diff -ru --exclude='.*' --exclude=lake-manifest.json example "$$scratch/demo"; \
	       echo "The filled project is in $$scratch/demo"; }

# The report's tests need Chromium. Without apt, install it yourself, or name it in CHROMIUM.
browser:
	@[ -n "$$CHROMIUM" ] || command -v chromium || command -v chromium-browser \
	  || command -v google-chrome || ! command -v apt-get \
	  || $$([ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update -qq \
	    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium'

test: SELECTION = -m 'not slow'
test test-all: .venv/installed browser
	lean="$(LEAN_BIN)" && PATH="$(BIN):$$lean:$$PATH" pytest -n auto -q $(SELECTION)

lint: .venv/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
