from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.navigation import Link, Menu
from legalindex.web.reader import codes, publishing, topics

urlpatterns = [
    path("codes/", codes.library, name="library"),
    path("codes/<key:key>/", codes.code, name="code"),
    path("codes/<key:key>/articles/<key:article>/", codes.article, name="article"),
    path("indexes/<slug:slug>/", topics.index_page, name="index"),
    path("indexes/<slug:slug>/topics/<key:key>/", topics.topic, name="topic"),
    path("indexes/<slug:slug>/codes/", codes.index_codes, name="index-codes"),
    path("indexes/<slug:slug>/manage/publish/", publishing.publish, name="publish"),
]
links = [
    Link(Menu.SITE, 10, _("Legislation"), "library"),
    Link(Menu.INDEX, 10, _("Topics"), "index"),
    Link(Menu.INDEX, 20, _("Codes"), "index-codes"),
    Link(Menu.MANAGE, 80, _("Publish"), "publish", Role.ADMIN, _("Choose what visitors can see.")),
]
