from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.desk import views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("indexes/<slug:slug>/review/", views.desk, name="desk"),
    path("indexes/<slug:slug>/review/topics/", views.find_topics, name="desk-topics"),
    path("indexes/<slug:slug>/review/units/<int:unit_id>/", views.desk, name="desk-unit"),
    path("indexes/<slug:slug>/review/units/<int:unit_id>/decide/", views.decide, name="decide"),
    path("indexes/<slug:slug>/review/undo/<int:decision_id>/", views.undo, name="undo"),
]
links = [Link(Menu.INDEX, 50, _("Review"), "desk", Role.EXPERT)]
