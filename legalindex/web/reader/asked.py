"""Reading the code, edition and parameters from an address. What the viewer may not see gives a 404."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code
from legalindex.legislation.reading import Editions, read_editions

MAX_PARAMETER_LENGTH = 1000


def parameter(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "")[:MAX_PARAMETER_LENGTH]


def code_asked(request: HttpRequest, key: str) -> Code:
    return get_object_or_404(codes_open_to(request.user), key=key)


def editions_asked(request: HttpRequest, code: Code) -> Editions:
    if (editions := read_editions(request.user, code, parameter(request, "edition"))) is None:
        raise Http404
    return editions
