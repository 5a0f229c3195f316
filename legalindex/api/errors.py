"""Every error is {"code", "detail"}, with "fields" where the body or query string is at fault."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from legalindex.legislation.reading import NoTextOnDay


def explain(fault: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(fault, ValidationError) and getattr(fault, "code", None) == "hourly_limit":
        fault = exceptions.Throttled(detail=" ".join(fault.messages))
    elif isinstance(fault, ValidationError):
        fault = exceptions.ParseError(" ".join(fault.messages), "refused")
    elif isinstance(fault, NoTextOnDay):
        fault = exceptions.NotFound(str(fault))
    elif isinstance(fault, RecursionError):
        fault = exceptions.ParseError("The body is nested too deeply.")
    response = exception_handler(fault, context)
    if response is None:
        return None
    if isinstance(fault, exceptions.ValidationError):
        fields = response.data if isinstance(response.data, dict) else {"non_field_errors": response.data}
        response.data = {"code": "invalid", "detail": " ".join(_sentences(fields)), "fields": fields}
    else:
        response.data = {"code": response.data["detail"].code, "detail": response.data["detail"]}
    return response


def _sentences(problems: Any, place: str = "") -> list[str]:
    if isinstance(problems, dict):
        return [
            sentence
            for name, inner in problems.items()
            for sentence in _sentences(inner, place if name == "non_field_errors" else f"{place}{name}: ")
        ]
    if isinstance(problems, list):
        return [sentence for inner in problems for sentence in _sentences(inner, place)]
    return [f"{place}{problems}"]
