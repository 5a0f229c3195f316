from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.navigation import Link, Menu
from legalindex.web.tree import views

urlpatterns = [
    path("indexes/<slug:slug>/tree/", views.edit_topic, name="tree"),
    path("indexes/<slug:slug>/tree/topics/<key:key>/", views.edit_topic, name="edit-topic"),
]
links = [Link(Menu.MANAGE, 30, _("Add a topic"), "tree", Role.ADMIN, _("Add a topic to the tree."))]
