from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.web.access import for_index, for_site
from legalindex.web.judgments import adding, correcting, reading, wanted
from legalindex.web.navigation import Link, Menu

OF_INDEX = "indexes/<slug:slug>/manage/judgments/"
on_site, in_index = for_site(Role.ADMIN), for_index(Role.ADMIN)
urlpatterns = [
    path("judgments/", reading.judgments, name="judgments"),
    path("judgments/<key:key>/", reading.judgment, name="judgment"),
    path("judgments/<key:key>/correct/", correcting.correct, name="correct-judgment"),
    path("judgments/<key:key>/ruling/", correcting.choose_ruling, name="judgment-ruling"),
    path("admin/judgments/add/", adding.add, name="add-judgments"),
    path("admin/judgments/act/", adding.act_on_list, name="act-on-judgments"),
    path("admin/judgments/residual-subjects/", adding.residual_subjects, name="residual-subjects"),
    path("admin/judgments/wanted/", on_site(wanted.wanted_acts), name="wanted-acts"),
    path("admin/judgments/wanted/<int:provision_id>/", on_site(wanted.supply), name="supply-act"),
    path("admin/judgments/<key:key>/publish/", adding.publish, name="publish-judgment"),
    path("admin/judgments/<key:key>/remove/", adding.remove, name="remove-judgment"),
    path(OF_INDEX, adding.add_to_index, name="index-add-judgments"),
    path(f"{OF_INDEX}wanted/", in_index(wanted.wanted_acts), name="index-wanted-acts"),
    path(f"{OF_INDEX}wanted/<int:provision_id>/", in_index(wanted.supply), name="index-supply-act"),
]
SUMMARY = _("Read judgments of Italy’s Constitutional Court, and file the provisions that they rule on.")
links = [
    Link(Menu.SITE, 20, _("Judgments"), "judgments", shown=reading.has_judgments),
    Link(Menu.ADMIN, 40, _("Add judgments"), "add-judgments", Role.ADMIN, SUMMARY),
    Link(Menu.MANAGE, 28, _("Add judgments"), "index-add-judgments", Role.ADMIN, SUMMARY),
]
