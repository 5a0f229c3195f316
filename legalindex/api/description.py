"""What the OpenAPI schema says of every call alike."""

import inspect
from typing import Any

from drf_spectacular.openapi import AutoSchema

ERROR = {
    "type": "object",
    "properties": {"code": {"type": "string"}, "detail": {"type": "string"}, "fields": {"type": "object"}},
    "required": ["detail"],
}
PAGING = {"page": "From 1.", "page_size": "100 unless given; at most 1,000."}
# The reference page's sections in order, each with its modules. Tags stay apart, since generated clients go by them.
SECTIONS = {
    "Reading and searching": ["entries", "texts", "search", "comparison", "exports"],
    "Suggestions": ["suggestions", "annif"],
    "Reviewing": ["review", "teamwork", "review_progress"],
    "Topics": ["topics", "tree"],
    "Importing": ["imports", "sources"],
    "References": ["references"],
    "Judgments": ["judgments", "wanted_acts"],
    "Learning": ["learning", "support"],
    "Settings and publishing": ["index_settings", "publishing"],
    "People and tokens": ["people", "tokens"],
}
OTHER_SECTION = "Running the site"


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
            # The handler's alone. A class's docstring is for maintainers, and is inherited by calls that it belies.
            operation["description"] = inspect.getdoc(getattr(self.view, self.method.lower())) or ""
            module = type(self.view).__module__.rpartition(".")[2]
            operation["x-section"] = next((name for name in SECTIONS if module in SECTIONS[name]), OTHER_SECTION)
        return operation

    def get_operation_id(self) -> str:
        """From the whole path, so that a list and its items never share one."""
        return "_".join([self.method.lower(), *self.path.translate(str.maketrans("{}/-.", "     ")).split()])
