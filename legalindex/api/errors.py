from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler


def explain(fault: Exception, context: dict[str, Any]) -> Response | None:
    """A service's refusal is a 400 with its message."""
    if isinstance(fault, ValidationError):
        fault = ParseError(" ".join(fault.messages), "refused")
    return exception_handler(fault, context)
