from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render

from legalindex.accounts.models import Role
from legalindex.indexing.models import Unit
from legalindex.topics.access import indexes_open_to
from legalindex.web.access import Request, for_anyone, for_site


@for_anyone
def home(request: Request) -> HttpResponse:
    reviewed = list(indexes_open_to(request.user, Role.EXPERT))
    units = Unit.objects.filter(Q(decision=None) | ~Q(recheck=""), index__in=reviewed, live=True)
    waiting = dict(units.values_list("index").annotate(Count("pk")))
    indexes = [(index, waiting.get(index.pk, 0)) for index in indexes_open_to(request.user).order_by("title")]
    return render(request, "home/home.html", {"indexes": indexes})


@for_site(Role.ADMIN)
def administration(request: Request) -> HttpResponse:
    return render(request, "home/administration.html")
