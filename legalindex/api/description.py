"""What the OpenAPI schema says of every call alike."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

ERROR = {
    "type": "object",
    "properties": {"code": {"type": "string"}, "detail": {"type": "string"}, "fields": {"type": "object"}},
    "required": ["detail"],
}
PAGING = {"page": "From 1.", "page_size": "100 unless given; at most 1,000."}


class Operation(AutoSchema):
    def get_operation(self, *arguments: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*arguments):
            if "/PageOf" in str(operation["responses"]):
                given = {parameter["name"] for parameter in operation.setdefault("parameters", [])}
                operation["parameters"] += [
                    {"name": name, "in": "query", "description": text, "schema": {"type": "integer", "minimum": 1}}
                    for name, text in PAGING.items()
                    if name not in given
                ]
            error = {"description": "An error.", "content": {"application/json": {"schema": ERROR}}}
            operation["responses"].setdefault("default", error)
        return operation

    def get_operation_id(self) -> str:
        """From the whole path, so that a list and its items never share one."""
        return "_".join([self.method.lower(), *self.path.translate(str.maketrans("{}/-.", "     ")).split()])
