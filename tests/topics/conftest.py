from functools import partial

import pytest

from legalindex.indexing.filing.tree_edits import edit_tree, undo_edit


@pytest.fixture
def edit(index, admin):
    return lambda plan, **arguments: edit_tree(index=index, by=admin, plan=partial(plan, **arguments))


@pytest.fixture
def undo(admin):
    return lambda entry: undo_edit(edit=entry, by=admin)
