from legalindex.discovery import modules_in
from legalindex.web import converters  # noqa: F401 (registers <key:...> for the areas)
from legalindex.web.navigation import areas

# Django tries these in turn, and a flat list is quicker than included ones. The API's short calls come first.
urlpatterns = [
    pattern for module in [*modules_in("legalindex.api"), *areas()] for pattern in getattr(module, "urlpatterns", ())
]
