from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.navigation import Link, Menu
from legalindex.web.reader import (
    articles,
    catalogue,
    codes,
    feeds,
    filing,
    library,
    publishing,
    searching,
    topics,
    visiting,
)

urlpatterns = [
    path("search/", searching.search, name="search"),
    path("codes/", library.library, name="library"),
    path("codes/<key:key>/", codes.code, name="code"),
    path("codes/<key:key>/cited-by/", codes.code_cited_by, name="code-cited-by"),
    path("codes/<key:key>/record/", catalogue.record, name="code-record"),
    path("codes/<key:key>/publish/", publishing.publish_code, name="publish-code"),
    path("codes/<key:key>/articles/<key:article>/", articles.article_by_key, name="article"),
    path("articles/<int:article_id>/", articles.article, name="article-page"),
    path("indexes/<slug:slug>/", topics.index_page, name="index"),
    path("indexes/<slug:slug>/topics/<key:key>/", topics.topic, name="topic"),
    path("indexes/<slug:slug>/topics/<key:key>/subtopics/", topics.subtopics, name="subtopics"),
    path("indexes/<slug:slug>/topics/<key:key>/feed/", feeds.topic_feed, name="topic-feed"),
    path("indexes/<slug:slug>/codes/", library.index_codes, name="index-codes"),
    path("indexes/<slug:slug>/review/amendments/", articles.affected, name="affected"),
    path("indexes/<slug:slug>/review/from-search/", filing.file_results, name="file-results"),
    path("indexes/<slug:slug>/review/from-search/<uuid:batch>/undo/", filing.undo_filing, name="undo-file-results"),
    path("indexes/<slug:slug>/manage/add-codes/", library.add_codes, name="add-codes"),
    path("indexes/<slug:slug>/manage/publish/", publishing.publish, name="publish"),
    path("admin/publish/", publishing.publish_library, name="publish-library"),
    path("as-visitor/", visiting.start, name="as-visitor"),
    path("as-visitor/stop/", visiting.stop, name="stop-visiting"),
]
links = [
    Link(Menu.SITE, 10, _("Legislation"), "library"),
    Link(Menu.INDEX, 10, _("Topics"), "index"),
    Link(Menu.INDEX, 20, _("Codes"), "index-codes"),
    Link(Menu.REVIEW, 65, _("Amendments"), "affected", Role.EXPERT, shown=articles.has_affected),
    Link(
        Menu.MANAGE, 25, _("Add from the library"), "add-codes", Role.ADMIN, _("Index codes that the site already has.")
    ),
    Link(Menu.MANAGE, 80, _("Publish"), "publish", Role.ADMIN, _("Choose what visitors can see.")),
    Link(Menu.ADMIN, 40, _("Publish codes"), "publish-library", Role.ADMIN, _("Choose which codes visitors can read.")),
    Link(Menu.ACCOUNT, 70, _("See the site as a visitor"), "as-visitor"),
]
