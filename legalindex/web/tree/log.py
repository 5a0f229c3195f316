"""The log of edits to a tree, and its merged and retired topics."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.collation import language_of, sort_key
from legalindex.topics.edits import in_words
from legalindex.topics.log import edits_of
from legalindex.topics.models import Index, TopicEdit
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.paging import page_of
from legalindex.web.tree.editor import tabs

LISTED = 10
FIELDS = {
    "label": _("Name"),
    "description": _("Scope note"),
    "synonyms": _("Other names"),
    "labels": _("Names in other languages"),
    "see_also": _("See also"),
    "parent": _("Under"),
    "merged_into": _("Merged into"),
    "notation": _("Notation"),
}


@for_index(Role.ADMIN)
def entries(request: SignedInRequest, index: Index) -> HttpResponse:
    tree, page = tree_of(index), page_of(request, edits_of(index), 25)
    rows = [(edit, _details(tree, edit)) for edit in page]
    return render(request, "tree/log.html", tabs(index) | {"tab": "log", "page": page, "rows": rows})


@for_index(Role.ADMIN)
def retired(request: SignedInRequest, index: Index) -> HttpResponse:
    tree = tree_of(index)
    language = index.language or language_of(index.codes.all())
    dead = (topic for topic in tree.by_id.values() if not topic.is_live)
    page = page_of(request, sorted(dead, key=lambda topic: sort_key(str(topic), language)))
    rows = [(topic, tree.successor(topic)) for topic in page]
    return render(
        request, "tree/retired.html", tabs(index) | {"tab": "retired", "tree": tree, "page": page, "rows": rows}
    )


def _details(tree: Tree, edit: TopicEdit) -> list[tuple[Any, ...]]:
    def shown(name: str, value: Any) -> str:
        if name not in ("see_also", "parent", "merged_into"):
            return in_words(value)
        keys = value if isinstance(value, list) else [value] if value else []
        return in_words([str(tree.by_key.get(key, key)) for key in keys])

    altered = [
        (key, name, difference)
        for key, difference in edit.changes.items()
        for name in difference["before"] or ()
        if name in FIELDS
    ]
    return [
        (tree.by_key.get(key, key), FIELDS[name], shown(name, d["before"][name]), shown(name, d["after"][name]))
        for key, name, d in altered[:LISTED]
    ]
