"""Views call the query functions of the package that owns the data, and build no queries from a model's manager."""

import ast
from pathlib import Path

import pytest

import legalindex.web

WEB = Path(legalindex.web.__file__).parent
QUERY_ATTRIBUTES = {"objects", "_default_manager", "_base_manager", "annotate", "aggregate", "alias", "raw"}


def lines_with_queries(source):
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr in QUERY_ATTRIBUTES:
            lines.append(node.lineno)
        if isinstance(node, ast.ImportFrom) and node.module == "legalindex.hints":
            lines.append(node.lineno)
    return lines


@pytest.mark.parametrize(
    "source", ["Code.objects.all()", "index.units.annotate(n=Count('pk'))", "from legalindex.hints import Last"]
)
def test_a_query_is_noticed(source):
    assert lines_with_queries(source) == [1]


def test_no_view_builds_a_query():
    found = [f"{path}:{line}" for path in WEB.rglob("*.py") for line in lines_with_queries(path.read_text("utf-8"))]
    assert found == []
