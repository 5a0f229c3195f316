from django.urls import include, path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.desk import finding, lists, progress, tabs, team, views, whole_code
from legalindex.web.navigation import Link, Menu

review = [
    path("", views.desk, name="desk"),
    path("queue/", finding.choose_queue, name="desk-queue"),
    path("topics/", finding.find_topics, name="desk-topics"),
    path("units/<int:unit_id>/", views.desk_unit, name="desk-unit"),
    path("units/<int:unit_id>/decide/", views.decide, name="decide"),
    path("units/<int:unit_id>/set-aside/", views.set_aside, name="set-aside"),
    path("units/<int:unit_id>/split/", views.split, name="split-article"),
    path("units/<int:unit_id>/join/", views.join, name="join-article"),
    path("units/<int:unit_id>/history/", lists.unit_history, name="unit-history"),
    path("undo/<int:decision_id>/", views.undo, name="undo"),
    path("codes/", progress.progress, name="progress"),
    path("codes/<key:key>/", whole_code.code_desk, name="desk-code"),
    path("codes/<key:key>/file/", whole_code.file_selection, name="file-selection"),
    path("codes/<key:key>/undo/<uuid:batch>/", whole_code.undo_selection, name="undo-batch"),
    path("codes/<key:key>/assign/", team.assign_code, name="assign-code"),
    path("inbox/", lists.inbox, name="inbox"),
    path("inbox/<int:referral_id>/resolve/", lists.resolve_referral, name="resolve-referral"),
    path("inbox/<int:referral_id>/undo/", views.undo_referral, name="undo-referral"),
    path("mine/", lists.my_decisions, name="my-decisions"),
    path("doubts/", lists.doubts, name="doubts"),
    path("double-review/", team.double_review, name="double-review"),
    path("double-review/topics/", team.agreement_by_topic, name="agreement"),
    path("double-review/waive/", team.waive, name="waive-second-answers"),
    path("report/", progress.period_report, name="review-report"),
]
urlpatterns = [
    path("indexes/<slug:slug>/review/", include(review)),
    path("indexes/<slug:slug>/manage/review/", team.review_settings, name="review-settings"),
    path("indexes/<slug:slug>/manage/review/withdraw/", team.withdraw, name="withdraw-provisional"),
]
links = [
    Link(Menu.INDEX, 50, _("Review"), "desk", Role.EXPERT),
    Link(Menu.REVIEW, 10, _("Desk"), "desk", Role.EXPERT),
    Link(Menu.REVIEW, 20, _("Progress"), "progress", Role.EXPERT),
    Link(Menu.REVIEW, 30, _("Inbox"), "inbox", Role.EXPERT),
    Link(Menu.REVIEW, 40, _("My decisions"), "my-decisions", Role.EXPERT),
    Link(Menu.REVIEW, 50, _("Adjudication"), "double-review", Role.EXPERT, shown=tabs.has_adjudication),
    Link(Menu.REVIEW, 60, _("Doubts"), "doubts", Role.EXPERT, shown=tabs.has_doubts),
    Link(Menu.REVIEW, 70, _("Report"), "review-report", Role.EXPERT),
    Link(Menu.MANAGE, 59, _("Assign codes"), "progress", Role.ADMIN, _("See the work left, and choose who does it.")),
    Link(
        Menu.MANAGE,
        60,
        _("Quality checks"),
        "review-settings",
        Role.ADMIN,
        _("Spot checks, double review and provisional filing."),
    ),
]
