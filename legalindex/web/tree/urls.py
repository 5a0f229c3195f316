from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.navigation import Link, Menu
from legalindex.web.tree import candidates, editor, health, log, operations, proposals

TREE = "indexes/<slug:slug>/tree/"
TOPIC = f"{TREE}topics/<key:key>/"

urlpatterns = [
    path(TREE, editor.show, name="tree"),
    path(f"{TREE}branch/", editor.branch, name="tree-branch"),
    path(f"{TREE}search/", editor.search, name="tree-search"),
    path(f"{TREE}add/", operations.add, name="tree-add"),
    path(TOPIC, editor.show, name="edit-topic"),
    path(f"{TOPIC}add/", operations.add, name="tree-add"),
    path(f"{TOPIC}edit/", operations.change, name="tree-change"),
    path(f"{TOPIC}link/", operations.link, name="tree-link"),
    path(f"{TOPIC}move/", operations.move, name="tree-move"),
    path(f"{TOPIC}reorder/", operations.reorder, name="tree-reorder"),
    path(f"{TOPIC}merge/", operations.merge, name="tree-merge"),
    path(f"{TOPIC}split/", operations.split, name="tree-split"),
    path(f"{TOPIC}dissolve/", operations.dissolve, name="tree-dissolve"),
    path(f"{TOPIC}retire/", operations.retire, name="tree-retire"),
    path(f"{TOPIC}restore/", operations.restore, name="tree-restore"),
    path(f"{TOPIC}articles/", candidates.find, name="tree-candidates"),
    path(f"{TREE}log/", log.entries, name="tree-log"),
    path(f"{TREE}log/<int:edit_id>/undo/", operations.undo, name="tree-undo"),
    path(f"{TREE}retired/", log.retired, name="tree-retired"),
    path(f"{TREE}proposals/", proposals.waiting, name="tree-proposals"),
    path(f"{TREE}proposals/<int:proposal_id>/accept/", proposals.accept, name="tree-accept"),
    path(f"{TREE}proposals/<int:proposal_id>/point/", proposals.point, name="tree-point"),
    path(f"{TREE}proposals/<int:proposal_id>/decline/", proposals.decline, name="tree-decline"),
    path(f"{TREE}health/", health.findings, name="tree-health"),
    path(f"{TREE}health/confusion/", health.heat_map, name="tree-confusion"),
    path(f"{TREE}health/confusion/articles/", health.cell, name="tree-cell"),
    path(f"{TREE}health/topics/", health.sparse, name="tree-sparse"),
]
links = [
    Link(Menu.MANAGE, 30, _("Edit the topics"), "tree", Role.ADMIN, _("Add, rename, move, merge and split topics.")),
    Link(Menu.MANAGE, 31, _("Health of the tree"), "tree-health", Role.ADMIN, _("See what to improve, and why.")),
]
