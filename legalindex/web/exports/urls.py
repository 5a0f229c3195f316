from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.exports import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("indexes/<slug:slug>/manage/exports/", views.index_exports, name="exports"),
    path("indexes/<slug:slug>/subject-index/", views.printable, name="subject-index"),
    path("admin/exports/", views.library_exports, name="library-exports"),
    path("downloads/codes/<key:key>/<slug:form>/", views.one_code, name="export-code"),
]
links = [
    Link(
        Menu.MANAGE,
        85,
        _("Export"),
        "exports",
        Role.ADMIN,
        _("Download the index, its decisions, its tree or its acts."),
    ),
    Link(Menu.ADMIN, 65, _("Export"), "library-exports", Role.ADMIN, _("Download the whole library.")),
]
