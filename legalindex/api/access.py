"""The base classes of the API's views. Each states who may make the call."""

from collections.abc import Callable
from typing import Any, Generic, get_args

from django.http import Http404
from rest_framework import exceptions
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from legalindex.accounts.models import Role, User, site_role
from legalindex.api.responses import Page, S
from legalindex.topics.access import role_in
from legalindex.topics.models import Index
from legalindex.topics.queries import index_with_slug


class Pagination(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Valid(dict[str, Any], Generic[S]):
    """The type of a handler's `query` or `body` argument: the data as the serializer S validated it."""


def input_serializers(handler: Callable | None) -> dict[str, type[BaseSerializer]]:
    annotations = getattr(handler, "__annotations__", {})
    return {name: get_args(annotations[name])[0] for name in ("query", "body") if name in annotations}


class Call(APIView):
    role: Role
    # The role that POST, PUT, PATCH and DELETE need, where that is more than reading needs.
    writing_role: Role = Role.VISITOR

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.check_access()
        method = str(request.method).lower()
        handler = getattr(self, method, None) if method in self.http_method_names else None
        for name, serializer in input_serializers(handler).items():
            # DRF passes these to the handler, with the arguments from the path.
            self.kwargs[name] = self.valid(serializer, partial=method == "patch")

    def check_access(self) -> None:
        raise NotImplementedError

    @property
    def user(self) -> User:
        """The caller, in calls that need a token."""
        assert isinstance(self.request.user, User)
        return self.request.user

    def valid(self, serializer: type[BaseSerializer], **options: Any) -> dict[str, Any]:
        """The validated body, or query string of a GET. Call it where a 404 must come before a 400."""
        data = self.request.query_params if self.request.method in ("GET", "HEAD") else self.request.data
        given = serializer(data=data, **options)
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def paged(self, rows: Any, serializer: type[S], load: Callable[[list], Any] = list, **context: Any) -> Page[S]:
        """The requested page of `rows`. `load` turns that page's rows into what the serializer takes."""
        paginator = Pagination()
        page: Any = paginator.paginate_queryset(rows, self.request, self)
        return Page(serializer(load(page), many=True, context=context | {"view": self}), paginator)

    def check_role(self, held: Role) -> None:
        needed = self.role if self.request.method in SAFE_METHODS else max(self.role, self.writing_role)
        if held < needed:
            self.permission_denied(self.request, f"This call needs the role {needed.name.lower()}.")


class SiteView(Call):
    """For users with a token and at least `role` on the whole site."""

    role = Role.ADMIN

    def check_access(self) -> None:
        self.check_role(site_role(self.request.user))


class SignedInView(SiteView):
    """For any user with a token. The handler limits them to the records that are theirs to see or change."""

    role = Role.VISITOR


class OpenView(SiteView):
    """For anyone, with a token or without. The handler shows only what `topics.access` opens to `request.user`."""

    role = Role.VISITOR
    permission_classes = [AllowAny]


class IndexView(Call):
    """A call under /api/indexes/SLUG/, for at least `role` in that index. Handlers take `slug`.

    With the role VISITOR, a published index can be read without a token.
    """

    role = Role.EXPERT
    permission_classes = [AllowAny]
    index: Index
    index_role: Role

    def check_access(self) -> None:
        viewer = self.request.user
        index = index_with_slug(self.kwargs["slug"])
        role = role_in(viewer, index) if index else Role.VISITOR
        # A private index answers like one that does not exist.
        if index is None or not (index.published or role >= Role.READER):
            raise Http404("There is no such index.") if viewer.is_authenticated else exceptions.NotAuthenticated()
        self.check_role(role)
        self.index, self.index_role = index, role


class IndexAdminView(IndexView):
    role = Role.ADMIN
