from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.web.navigation import Link, Menu
from legalindex.web.selections import views

urlpatterns = [
    path("selections/", views.own, name="selections"),
    path("selections/add/", views.add, name="add-to-selection"),
    path("selections/open/<uuid:key>/", views.open_with_key, name="open-selection"),
    path("selections/<uuid:token>/", views.selection, name="selection"),
    path("selections/<uuid:token>/changes/", views.changes, name="selection-changes"),
    path("selections/<uuid:token>/edit/", views.edit, name="edit-selection"),
]
links = [Link(Menu.SITE, 17, _("Selections"), "selections")]
