from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.first_hour import drafting, teaching
from legalindex.web.navigation import Link, Menu

DRAFT = "indexes/<slug:slug>/tree/draft/"
TEACH = "indexes/<slug:slug>/review/teach/"

urlpatterns = [
    path(DRAFT, drafting.start, name="draft-tree"),
    path(f"{DRAFT}<int:job_id>/", drafting.review_draft, name="review-draft"),
    path(f"{DRAFT}starters/<slug:starter>/", drafting.review_starter, name="review-starter"),
    path(TEACH, teaching.begin, name="teach"),
    path(f"{TEACH}topics/<key:key>/", teaching.teach, name="teach-topic"),
    path(f"{TEACH}topics/<key:key>/undo/<uuid:batch>/", teaching.undo, name="undo-teaching"),
]
links = [
    Link(Menu.MANAGE, 29, _("Draft topics"), "draft-tree", Role.ADMIN, _("From your acts, or from a starter tree.")),
    Link(Menu.REVIEW, 15, _("Teach"), "teach", Role.EXPERT),
]
