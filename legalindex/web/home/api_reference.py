"""The OpenAPI schema as a page: plain HTML, with nothing from another host."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from legalindex.api.description import OTHER_SECTION, SECTIONS
from legalindex.api.schema import openapi_schema
from legalindex.web.access import Request, for_anyone


@for_anyone
def api_reference(request: Request) -> HttpResponse:
    schema = openapi_schema()
    groups: dict[str, list] = {name: [] for name in [*SECTIONS, OTHER_SECTION]}
    for address, operations in schema["paths"].items():
        for method, operation in operations.items():
            groups[operation["x-section"]].append(_call(method, address, operation))
    shapes = {name: _shape(shape) for name, shape in schema["components"]["schemas"].items()}
    return render(request, "home/api.html", {"groups": groups.items(), "shapes": sorted(shapes.items())})


def _call(method: str, address: str, operation: dict[str, Any]) -> dict[str, Any]:
    answers = {status: answer for status, answer in operation["responses"].items() if status != "default"}
    summary, _, rest = operation.get("description", "").partition("\n\n")
    return {
        "method": method.upper(),
        "address": address,
        "summary": summary,
        "description": rest,
        "query": [parameter for parameter in operation.get("parameters", []) if parameter["in"] == "query"],
        "body": _content(operation.get("requestBody", {})),
        "answers": [(status, _content(answer)) for status, answer in answers.items()],
    }


def _content(message: dict[str, Any]) -> dict[str, Any] | None:
    return next(
        (_type(form.get("schema", {})) | {"media": media} for media, form in message.get("content", {}).items()), None
    )


def _shape(shape: dict[str, Any]) -> dict[str, Any]:
    fields = [
        {
            "name": name,
            "type": _type(field),
            "required": name in shape.get("required", []),
            "help": field.get("description", ""),
        }
        for name, field in shape.get("properties", {}).items()
    ]
    return {"fields": fields, "values": shape.get("enum", [])}


def _type(field: dict[str, Any]) -> dict[str, Any]:
    if inner := field.get("allOf") or field.get("oneOf"):
        return _type(inner[0])
    if "items" in field:
        return _type(field["items"]) | {"many": True}
    if "$ref" in field:
        return {"shape": field["$ref"].rsplit("/", 1)[1]}
    return {"plain": field.get("format") or field.get("type", "any")}
