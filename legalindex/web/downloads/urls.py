from django.urls import path

from legalindex.web.downloads import views

urlpatterns = [
    path("downloads/", views.download, name="download"),
    path("downloads/<uuid:token>/", views.prepared, name="prepared-download"),
    path("downloads/<uuid:token>/file/", views.prepared_file, name="prepared-file"),
]
