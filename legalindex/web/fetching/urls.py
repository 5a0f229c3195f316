from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.fetching import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("admin/sources/", views.fetch_to_library, name="fetch"),
    path("admin/sources/check/", views.check, name="check-watched"),
    path("admin/sources/codes/<key:key>/watch/", views.watch, name="watch-code"),
    path("indexes/<slug:slug>/manage/fetch/", views.fetch_to_index, name="fetch-to-index"),
]
LABEL, SUMMARY = _("Add from an official source"), _("Fetch Italian, Dutch, Flemish or EU acts.")
links = [
    Link(Menu.ADMIN, 30, LABEL, "fetch", Role.ADMIN, SUMMARY),
    Link(Menu.MANAGE, 21, LABEL, "fetch-to-index", Role.ADMIN, SUMMARY),
]
