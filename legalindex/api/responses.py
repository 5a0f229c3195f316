"""What a handler returns. The OpenAPI schema takes the status and the serializer from the handler's return type."""

from types import GenericAlias
from typing import Any, Generic, TypeVar

from rest_framework.pagination import PageNumberPagination
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

S = TypeVar("S", bound=BaseSerializer)
# Headers for an answer that needs no token, and yet is one caller's own.
NEVER_CACHED = {"Cache-Control": "private, no-store"}


class Ok(Response, Generic[S]):
    status_code = 200

    def __init__(self, serializer: S, headers: dict[str, str] | None = None) -> None:
        super().__init__(serializer.data, headers=headers)

    def __class_getitem__(cls, serializer: Any) -> Any:
        # Response's own would forget the serializer.
        return GenericAlias(cls, serializer)


class Created(Ok[S]):
    status_code = 201


class Accepted(Ok[S]):
    status_code = 202


class Page(Ok[S]):
    def __init__(self, serializer: S, paginator: PageNumberPagination) -> None:
        Response.__init__(self, paginator.get_paginated_response(serializer.data).data)


class NoContent(Response):
    status_code = 204
