from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.identity import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("admin/identity/", views.edit_identity, name="identity"),
    path("about/<slug:notice>/", views.footer_page, name="footer-page"),
    path("logo.png", views.logo, name="logo"),
    path("accent.css", views.accent, name="accent"),
]
links = [
    Link(
        Menu.ADMIN,
        35,
        _("Name and notices"),
        "identity",
        Role.ADMIN,
        _("The site's name, logo, colour, introduction and footer pages."),
    )
]
