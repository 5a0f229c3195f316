"""Each area of the site lists its `links` in its urls.py, and the menus are gathered from those."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from legalindex.accounts.models import Role
from legalindex.discovery import modules_in
from legalindex.web.access import Request

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Menu(StrEnum):
    SITE = auto()  # The top bar.
    ACCOUNT = auto()  # Under the user's name.
    ADMIN = auto()  # The "Administration" page.
    # The addresses in these three take the index's slug.
    INDEX = auto()  # An index's tabs.
    REVIEW = auto()  # The tabs of the review's pages.
    MANAGE = auto()  # An index's "Manage" page.


@dataclass(frozen=True)
class Link:
    menu: Menu
    order: int
    label: "StrOrPromise"
    view: str
    role: Role = Role.VISITOR
    # One sentence, shown on the "Administration" and "Manage" pages.
    summary: "StrOrPromise" = ""
    # A condition for showing the link, where its page is often empty. On the page itself the link always shows.
    shown: Callable[[Request], bool] | None = None


def areas() -> list[ModuleType]:
    packages = [module for module in modules_in("legalindex.web") if hasattr(module, "__path__")]
    return [import_module(f"{package.__name__}.urls") for package in packages]


@cache
def links_in(menu: Menu) -> list[Link]:
    links = [link for area in areas() for link in getattr(area, "links", []) if link.menu == menu]
    return sorted(links, key=lambda link: link.order)
