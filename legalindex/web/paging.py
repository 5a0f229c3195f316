from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page that `?page=` asks for; `_pages.html` draws the links to the others."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
