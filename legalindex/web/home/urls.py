from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.home import views
from legalindex.web.home.api_reference import api_reference
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("", views.home, name="home"),
    path("api/", api_reference, name="api-docs"),
    path("admin/", views.administration, name="administration"),
]
links = [Link(Menu.SITE, 90, _("Administration"), "administration", Role.ADMIN)]
