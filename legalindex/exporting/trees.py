from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from legalindex.exporting.registry import ANNIF, CSV, JSONL, SKOS, XLSX, Export, Scope
from legalindex.formats.parsed import ParsedTree
from legalindex.formats.topics.lines import topic_lines, topic_rows
from legalindex.formats.topics.skos import address_of, write_skos
from legalindex.formats.writing import as_csv, as_jsonl, as_xlsx
from legalindex.legislation.memberships import label_language
from legalindex.topics.loading import as_parsed_tree
from legalindex.topics.tree import tree_of


def _tree(scope: Scope) -> ParsedTree:
    return as_parsed_tree(tree_of(scope.index))


def _skos(scope: Scope) -> Iterator[bytes]:
    # Annif passes over a label that has no language.
    tree = replace(_tree(scope), language=label_language(scope.index))
    return map(str.encode, write_skos(tree, scope.index.title))


def _vocabulary(scope: Scope) -> Iterator[bytes]:
    for topic in _tree(scope).topics:
        cells = [f"<{address_of(topic.key)}>", topic.label, topic.notation]
        yield "\t".join(" ".join(cell.split()) for cell in cells if cell).encode() + b"\n"


EXPORTS = [
    Export(
        "topics",
        _("The topic tree"),
        _("The topics in use, with their descriptions, synonyms and translations."),
        {
            JSONL: lambda scope: as_jsonl(topic_lines(_tree(scope))),
            CSV: lambda scope: as_csv(topic_rows(_tree(scope))),
            XLSX: lambda scope: as_xlsx(topic_rows(_tree(scope))),
            SKOS: _skos,
            ANNIF: _vocabulary,
        },
        order=30,
    )
]
