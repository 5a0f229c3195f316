from django.urls import path

from legalindex.web.crawlers import views

urlpatterns = [
    path("robots.txt", views.robots, name="robots"),
    path("sitemap.xml", views.sitemap_index, name="sitemap"),
    path("sitemap-pages.xml", views.sitemap_of_pages, name="sitemap-of-pages"),
    path("sitemap-<slug:section>-<int:file>.xml", views.sitemap_file, name="sitemap-file"),
]
