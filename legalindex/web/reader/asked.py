"""Reading a code, an edition, a topic or a parameter from an address. What the viewer may not see gives a 404."""

import datetime

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code
from legalindex.legislation.reading import Editions, read_editions
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree
from legalindex.web.access import Request

MAX_PARAMETER_LENGTH = 1000


class UnreadableDay(Http404):
    """The address has a day that does not exist, or is not written with the year first."""


def parameter(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "")[:MAX_PARAMETER_LENGTH]


def code_asked(request: HttpRequest, key: str) -> Code:
    return get_object_or_404(codes_open_to(request.user), key=key)


def day_asked(request: HttpRequest, name: str = "on") -> datetime.date | None:
    """A day that cannot be read is refused, so that today's text never passes for that day's."""
    typed = parameter(request, name).strip()
    try:
        return datetime.date.fromisoformat(typed) if typed else None
    except ValueError:
        raise UnreadableDay from None


def editions_asked(request: HttpRequest, code: Code) -> Editions:
    if (editions := read_editions(request.user, code, parameter(request, "edition"), day_asked(request))) is None:
        raise Http404
    return editions


def topic_or_404(tree: Tree, key: str) -> Topic:
    if key not in tree.by_key:
        raise Http404
    return tree.by_key[key]


def number_in(request: Request, name: str, default: int = 0) -> int:
    given = request.GET.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 18 else default
