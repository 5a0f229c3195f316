from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.judgments import adding, correcting, reading, wanted
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("judgments/", reading.judgments, name="judgments"),
    path("judgments/<key:key>/", reading.judgment, name="judgment"),
    path("judgments/<key:key>/correct/", correcting.correct, name="correct-judgment"),
    path("judgments/<key:key>/ruling/", correcting.choose_ruling, name="judgment-ruling"),
    path("admin/judgments/add/", adding.add, name="add-judgments"),
    path("admin/judgments/act/", adding.act_on_list, name="act-on-judgments"),
    path("admin/judgments/residual-subjects/", adding.residual_subjects, name="residual-subjects"),
    path("admin/judgments/wanted/", wanted.wanted_acts, name="wanted-acts"),
    path("admin/judgments/wanted/<int:provision_id>/", wanted.supply, name="supply-act"),
    path("admin/judgments/<key:key>/publish/", adding.publish, name="publish-judgment"),
    path("admin/judgments/<key:key>/remove/", adding.remove, name="remove-judgment"),
]
links = [
    Link(Menu.SITE, 20, _("Judgments"), "judgments", shown=reading.has_judgments),
    Link(
        Menu.ADMIN,
        40,
        _("Add judgments"),
        "add-judgments",
        Role.ADMIN,
        _("Read judgments of Italy’s Constitutional Court, and file the provisions that they rule on."),
    ),
]
