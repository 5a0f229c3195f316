from django.urls import path
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import Role
from legalindex.administration import housekeeping  # noqa: F401  No page asks for this job, but its name is shown.
from legalindex.web.jobs import backups, views
from legalindex.web.navigation import Link, Menu

urlpatterns = [
    path("health/", views.health, name="health"),
    path("jobs/", views.jobs, name="jobs"),
    path("jobs/<int:job_id>/", views.job, name="job"),
    path("jobs/<int:job_id>/retry/", views.retry, name="retry-job"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job"),
    path("admin/backups/", backups.backups, name="backups"),
    path("admin/backups/<str:name>", backups.download, name="download-backup"),
]
links = [
    Link(Menu.ACCOUNT, 5, _("Background work"), "jobs"),
    Link(
        Menu.ADMIN, 60, _("Background work"), "jobs", Role.ADMIN, _("Imports and training: their progress and errors.")
    ),
    Link(Menu.ADMIN, 70, _("Backups"), "backups", Role.ADMIN, _("Download everything in one file.")),
]
