from django.urls import include, path

from legalindex.discovery import modules_in
from legalindex.web import converters  # noqa: F401 (registers <key:...> for the areas)
from legalindex.web.navigation import areas

urlpatterns = [
    *(path("", include(area)) for area in areas()),
    *(path("", include(module)) for module in modules_in("legalindex.api") if hasattr(module, "urlpatterns")),
]
