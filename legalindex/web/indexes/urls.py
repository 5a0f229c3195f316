from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.indexes import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("admin/new-index/", views.new_index, name="new-index"),
    path("admin/delete-index/<slug:slug>/", views.confirm_deletion, name="delete-index"),
    path("indexes/<slug:slug>/manage/", views.manage, name="manage"),
    path("indexes/<slug:slug>/manage/settings/", views.index_settings, name="index-settings"),
]
links = [
    Link(Menu.ADMIN, 10, _("New index"), "new-index", Role.ADMIN, _("Start a topic tree to file legislation under.")),
    Link(Menu.INDEX, 90, _("Manage"), "manage", Role.ADMIN),
    Link(Menu.MANAGE, 90, _("Settings"), "index-settings", Role.ADMIN, _("The title, and how filing works.")),
]
