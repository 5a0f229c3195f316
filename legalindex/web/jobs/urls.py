from django.urls import path

from legalindex.web.jobs import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("jobs/<int:job_id>/", views.job, name="job"),
]
