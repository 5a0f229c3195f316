from typing import Any

from django.http import Http404
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.views import APIView

from legalindex.accounts.models import Role, User
from legalindex.topics.access import role_in
from legalindex.topics.models import Index


class IndexView(APIView):
    """A call under /api/indexes/SLUG/, for users with at least `role` in that index. Handlers take `slug`."""

    role = Role.EXPERT
    index: Index
    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.user, User)
        index = Index.objects.filter(slug=kwargs["slug"]).first()
        role = role_in(request.user, index) if index else Role.VISITOR
        if index is None or not (index.published or role >= Role.READER):
            raise Http404("There is no such index.")
        if role < self.role:
            raise exceptions.PermissionDenied(f"This call needs the role {self.role.name.lower()} in the index.")
        self.index, self.user = index, request.user
