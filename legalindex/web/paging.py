from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

# Enough for the articles of a civil code.
MOST_ON_ONE_PAGE = 4000


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page that `?page=` asks for; `_pages.html` draws the links to the others."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def may_have_on_one_page(request: HttpRequest, articles: float) -> bool:
    """Whether `?page=all` is granted. Time and memory grow with the page, so visitors have a limit."""
    return articles <= MOST_ON_ONE_PAGE or request.user.is_authenticated
