from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.web.compare import columns, views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("indexes/<slug:slug>/compare/", views.compare, name="compare"),
    path("indexes/<slug:slug>/compare/articles/", views.articles, name="compared-articles"),
    path("indexes/<slug:slug>/compare/side-by-side/", columns.side_by_side, name="side-by-side"),
]
links = [Link(Menu.INDEX, 30, _("Compare"), "compare")]
