from functools import cache
from typing import Any

from django.urls import path
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.api.access import OpenView


@cache
@translation.override("en")
def openapi_schema() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


class Schema(OpenView):
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(openapi_schema())


urlpatterns = [path("api/schema/", Schema.as_view(), name="api-schema")]
