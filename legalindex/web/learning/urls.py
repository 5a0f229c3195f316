from django.urls import include, path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.learning import history, reports, support
from legalindex.web.navigation import Link, Menu

pages = [
    path("learning/", history.history, name="learning"),
    path("learning/settings/", history.learning_settings, name="learning-settings"),
    path("learning/train/", history.train, name="train"),
    path("learning/models/<int:number>/use/", history.go_back, name="use-model"),
    path("evaluations/", reports.evaluations, name="evaluations"),
    path("evaluations/<int:report_id>/", reports.evaluation, name="evaluation"),
    path("learning-curves/", reports.simulations, name="simulations"),
    path("learning-curves/<int:report_id>/", reports.simulation, name="simulation"),
    path("support/", support.documents, name="support"),
    path("support/topics/<key:key>/", support.of_topic, name="support-topic"),
    path("support/<int:document_id>/", support.document, name="support-document"),
]
urlpatterns = [path("indexes/<slug:slug>/manage/", include(pages))]
links = [
    Link(Menu.MANAGE, order, label, view, Role.ADMIN, summary)
    for order, label, view, summary in [
        (60, _("Learning"), "learning", _("The model that makes the suggestions, its method, and earlier models.")),
        (61, _("Evaluation"), "evaluations", _("How often the suggestions are right, and which method does best.")),
        (62, _("Learning curves"), "simulations", _("How many decisions it takes until the suggestions are good.")),
        (63, _("Support documents"), "support", _("Texts that teach the model a topic with few filings.")),
    ]
]
