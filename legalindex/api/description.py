"""Describes each call in the OpenAPI schema, from its handler's docstring and type annotations."""

import inspect
from functools import cache
from typing import Any, get_args, get_origin

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

from legalindex.api.access import input_serializers
from legalindex.api.responses import NoContent, Page

ERROR = {
    "type": "object",
    "properties": {"code": {"type": "string"}, "detail": {"type": "string"}, "fields": {"type": "object"}},
    "required": ["detail"],
}
PAGING = {"page": "From 1.", "page_size": "100 unless given; at most 1,000."}
# The reference page's sections in order, each with its modules. They are not tags, which name generated clients.
SECTIONS = {
    "Reading and searching": ["entries", "texts", "search", "comparison", "exports"],
    "Suggestions": ["suggestions", "annif"],
    "Reviewing": ["review", "teamwork", "review_progress"],
    "Topics": ["topics", "tree"],
    "Importing": ["imports", "sources"],
    "References": ["references"],
    "Judgments": ["judgments", "wanted_acts"],
    "Learning": ["learning", "support"],
    "Settings and publishing": ["index_settings", "identity", "publishing"],
    "People and tokens": ["people", "tokens"],
}
OTHER_SECTION = "Running the site"


@cache
def _page_of(serializer: type[serializers.BaseSerializer]) -> serializers.Serializer:
    fields: dict[str, serializers.Field] = {
        "count": serializers.IntegerField(),
        "next": serializers.CharField(allow_null=True),
        "previous": serializers.CharField(allow_null=True),
        "results": serializer(many=True),
    }
    return inline_serializer(f"PageOf{serializer.__name__}", fields)


class Operation(AutoSchema):
    @property
    def handler(self) -> Any:
        return getattr(self.view, self.method.lower())

    def get_override_parameters(self) -> list[Any]:
        query = input_serializers(self.handler).get("query")
        return [query] if query else []

    def get_request_serializer(self) -> Any:
        return input_serializers(self.handler).get("body")

    def get_response_serializers(self) -> Any:
        """A handler that returns none of the types in `responses.py` needs `@extend_schema(responses=...)`."""
        returned = self.handler.__annotations__["return"]
        if returned is NoContent:
            return {204: None}
        response, (serializer,) = get_origin(returned), get_args(returned)
        return {response.status_code: _page_of(serializer) if response is Page else serializer}

    def get_operation(self, *arguments: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*arguments):
            if "/PageOf" in str(operation["responses"]):
                operation["parameters"] = operation.get("parameters", []) + [
                    {"name": name, "in": "query", "description": text, "schema": {"type": "integer", "minimum": 1}}
                    for name, text in PAGING.items()
                ]
            error = {"description": "An error.", "content": {"application/json": {"schema": ERROR}}}
            operation["responses"].setdefault("default", error)
            # Never the class's docstring, which is written for maintainers.
            operation["description"] = inspect.getdoc(self.handler) or ""
            module = type(self.view).__module__.rpartition(".")[2]
            operation["x-section"] = next((name for name in SECTIONS if module in SECTIONS[name]), OTHER_SECTION)
        return operation

    def get_operation_id(self) -> str:
        """Made from the whole path, so that a list and its items never share one."""
        return "_".join([self.method.lower(), *self.path.translate(str.maketrans("{}/-.", "     ")).split()])
