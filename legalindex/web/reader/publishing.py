from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.legislation.services import set_published
from legalindex.topics.models import Index
from legalindex.topics.services import update_index
from legalindex.web.access import Request, for_index


@for_index(Role.ADMIN)
def publish(request: Request, index: Index) -> HttpResponse:
    codes = index.codes.order_by("title")
    if request.method == "POST":
        chosen = set(request.POST.getlist("code"))
        with transaction.atomic():
            update_index(index=index, published="index" in request.POST)
            set_published(codes=[code for code in codes if code.key in chosen], published=True)
            set_published(codes=[code for code in codes if code.key not in chosen], published=False)
        messages.success(request, _("What visitors can see is saved."))
        return redirect("publish", index.slug)
    return render(request, "reader/publish.html", {"index": index, "codes": codes})
