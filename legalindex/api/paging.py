from functools import cache

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


@cache
def paged_schema(serializer: type[serializers.BaseSerializer]) -> serializers.Serializer:
    """Describes what `Call.paged` answers."""
    fields: dict[str, serializers.Field] = {
        "count": serializers.IntegerField(),
        "next": serializers.CharField(allow_null=True),
        "previous": serializers.CharField(allow_null=True),
        "results": serializer(many=True),
    }
    return inline_serializer(f"PageOf{serializer.__name__}", fields)
