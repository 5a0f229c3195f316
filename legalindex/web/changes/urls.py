from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.web.changes import editions, following, lists
from legalindex.web.changes.subjects import of_code, of_index, of_site, of_topic
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("changes/", of_site(lists.changes), name="changes-of-site"),
    path("changes/feed/", of_site(lists.feed), name="feed-of-site"),
    path("changes/<int:change_id>/", editions.change, name="change"),
    path("codes/<key:key>/changes/", of_code(lists.changes), name="changes-of-code"),
    path("codes/<key:key>/changes/feed/", of_code(lists.feed), name="feed-of-code"),
    path("codes/<key:key>/follow/", of_code(following.follow), name="follow-of-code"),
    path("codes/<key:key>/editions/", editions.code_editions, name="code-editions"),
    path("articles/<int:article_id>/editions/", editions.article_editions, name="article-editions"),
    path("indexes/<slug:slug>/changes/", of_index(lists.changes), name="changes-of-index"),
    path("indexes/<slug:slug>/changes/feed/", of_index(lists.feed), name="feed-of-index"),
    path("indexes/<slug:slug>/follow/", of_index(following.follow), name="follow-of-index"),
    path("indexes/<slug:slug>/topics/<key:key>/changes/", of_topic(lists.changes), name="changes-of-topic"),
    path("indexes/<slug:slug>/topics/<key:key>/changes/feed/", of_topic(lists.feed), name="feed-of-topic"),
    path("indexes/<slug:slug>/topics/<key:key>/follow/", of_topic(following.follow), name="follow-of-topic"),
    path("following/confirm/<uuid:secret>/", following.confirm, name="confirm-following"),
    path("following/<uuid:secret>/", following.manage, name="following"),
    path("following/<uuid:secret>/leave/", following.leave, name="stop-following"),
]
links = [
    Link(Menu.SITE, 15, _("What changed"), "changes-of-site"),
    Link(Menu.INDEX, 25, _("Changes"), "changes-of-index"),
]
