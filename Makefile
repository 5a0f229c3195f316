PYTHON ?= python3
BIN = .venv/bin
DENO_FMT = DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --line-width 120 static/*.js static/*.css

.PHONY: run test check format messages

run: .venv/installed
	LEGALINDEX_DATA=.demo $(BIN)/legalindex serve --demo $(if $(PORT),--port $(PORT))

# Without bytecode, each of the many commands that the tests start would compile the product again.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check templates
	$(DENO_FMT) --check
	LEGALINDEX_DATA=.venv/data $(BIN)/mypy
	$(BIN)/lint-imports
	LEGALINDEX_DATA=.venv/data $(BIN)/legalindex makemigrations --check --dry-run

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/djlint --reformat --quiet --warn templates
	$(DENO_FMT)

# Needs GNU gettext. See docs/languages.md.
messages: .venv/installed
	for po in legalindex/locale/*/LC_MESSAGES/django.po; do \
		LEGALINDEX_DATA=.venv/data $(BIN)/legalindex makemessages --locale $$(echo $$po | cut -d/ -f3) \
			--no-location --no-wrap --no-obsolete --ignore tests \
		&& sed -i.bak -e '/^"POT-Creation-Date/d' -e '/^"Report-Msgid-Bugs-To/d' $$po && rm $$po.bak \
		&& msgfmt --check-format --statistics -o $${po%.po}.mo $$po || exit 1; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/installed
