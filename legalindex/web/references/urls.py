from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.navigation import Link, Menu
from legalindex.web.references import views

urlpatterns = [
    path("codes/<key:key>/articles/<key:article>/links/", views.article_links, name="article-links"),
    path("codes/<key:key>/articles/<key:article>/links/correct/", views.correct, name="correct-link"),
    path("codes/<key:key>/names/", views.aliases, name="code-aliases"),
    path("lost-corrections/", views.lost, name="lost-corrections"),
    path("admin/missing-acts/", views.missing, name="missing-acts"),
    path("admin/missing-acts/<key:act>/", views.missing_act, name="missing-act"),
]
links = [
    Link(
        Menu.ADMIN,
        35,
        _("Missing acts"),
        "missing-acts",
        Role.ADMIN,
        _("The acts that your legislation cites most and that the library lacks."),
    ),
    Link(
        Menu.ADMIN,
        36,
        _("Lost corrections"),
        "lost-corrections",
        Role.ADMIN,
        _("Experts' corrections of links that an amendment or a reversal has undone."),
    ),
]
