from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.imports import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("indexes/<slug:slug>/manage/import-topics/", views.upload_topics, name="import-topics"),
    path("indexes/<slug:slug>/manage/import-codes/", views.upload_codes, name="import-codes"),
]
links = [
    Link(Menu.MANAGE, 10, _("Import topics"), "import-topics", Role.ADMIN, _("Upload a topic tree.")),
    Link(Menu.MANAGE, 20, _("Add legislation"), "import-codes", Role.ADMIN, _("Upload acts to be filed.")),
]
