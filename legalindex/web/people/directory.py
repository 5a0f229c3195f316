"""What admins set for other people."""

from copy import copy

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role, User
from legalindex.accounts.queries import all_users, find_user
from legalindex.accounts.sent_forms import is_first_sending, secret_for
from legalindex.administration.directory import indexes_worked_in_by, members_and_others, units_decided_by
from legalindex.administration.invitations import issue_password_link, path_if_valid
from legalindex.administration.people import invite, send_for_second_look, set_role_in_index, update_person
from legalindex.audit.log import audit_entries
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index, for_site
from legalindex.web.forms import refusals_as_messages, refusals_into
from legalindex.web.paging import page_of
from legalindex.web.people.forms import EditPersonForm, IndexInvitationForm, OnceForm, SiteInvitationForm


class MemberForm(forms.Form):
    user = forms.ModelChoiceField(all_users())
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda number: Role(int(number)))
    seen = forms.IntegerField(required=False)


@for_site(Role.ADMIN)
def people(request: SignedInRequest) -> HttpResponse:
    everyone = all_users().prefetch_related("memberships__index")
    return render(request, "people/people.html", {"page": page_of(request, everyone)})


@for_site(Role.ADMIN)
def person(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    initial = {"full_name": person.first_name, "email": person.email, "role": person.role}
    seen = {"first_name": person.first_name, "email": person.email, "role": person.role}
    form = EditPersonForm(request.POST or None, initial=initial | {"seen": seen})
    if form.is_valid():
        fields = {"first_name": form.cleaned_data.pop("full_name"), **form.cleaned_data}
        if "active" in request.POST:
            fields["is_active"] = request.POST["active"] == "yes"
        with refusals_into(form):
            # A copy, so that a refused change does not show on the page.
            update_person(user=copy(person), by=request.user, **fields)
            messages.success(request, _("The changes are saved."))
            return redirect("person", user_id)
    context = {
        "form": form,
        "person": person,
        "link_form": OnceForm(auto_id=False),
        "tokens": person.tokens.order_by("pk"),
        "indexes": indexes_worked_in_by(person),
    }
    return render(request, "people/person.html", context)


@for_site(Role.ADMIN)
@require_POST
def password_link(request: SignedInRequest, user_id: int) -> HttpResponse:
    return _hand_over_link(request, get_object_or_404(User, pk=user_id, is_active=True))


@for_index(Role.ADMIN)
@require_POST
def invite_again(request: SignedInRequest, index: Index, user_id: int) -> HttpResponse:
    return _hand_over_link(request, get_object_or_404(User, pk=user_id, is_active=True))


@for_site(Role.ADMIN)
def invite_to_site(request: SignedInRequest) -> HttpResponse:
    return _invite(request, SiteInvitationForm(request.POST or None, initial={"role": Role.EXPERT}), None)


@for_index(Role.ADMIN)
def invite_to_index(request: SignedInRequest, index: Index) -> HttpResponse:
    return _invite(request, IndexInvitationForm(request.POST or None, initial={"role": Role.EXPERT}), index)


@for_index(Role.ADMIN)
def members(request: SignedInRequest, index: Index) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        member, role = form.cleaned_data["user"], form.cleaned_data["role"]
        with refusals_as_messages(request):
            set_role_in_index(index=index, by=request.user, **form.cleaned_data)
            if role < member.role:
                kept = _("%(name)s has no separate role here, but keeps the role %(role)s in every index.")
                messages.warning(request, kept % {"name": member, "role": member.get_role_display()})
            else:
                messages.success(request, _("The role is saved."))
        return redirect("home") if member == request.user else redirect("members", index.slug)
    rows, others = members_and_others(index, request.user)
    context = {
        "index": index,
        "page": page_of(request, rows),
        "others": others,
        "roles": Role.choices[1:],
        "link_form": OnceForm(auto_id=False),
    }
    return render(request, "people/members.html", context)


@for_index(Role.ADMIN)
def second_look(request: SignedInRequest, index: Index, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    if request.method == "POST":
        sent = send_for_second_look(index=index, expert=person, by=request.user)
        messages.success(request, _("Sent back to the queue: %(count)d.") % {"count": sent})
        return redirect("members", index.slug)
    count = units_decided_by(person).filter(index=index).count()
    return render(request, "people/second_look.html", {"index": index, "person": person, "count": count})


@for_site(Role.ADMIN)
def audit_log(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, audit_entries(request.GET.get("q", "")))
    rows = [(entry, _(entry.action), entry.index) for entry in page]
    return render(request, "people/audit_log.html", {"page": page, "rows": rows})


def _invite(request: SignedInRequest, form: forms.Form, index: Index | None) -> HttpResponse:
    if form.is_valid():
        fields = dict(form.cleaned_data)
        secret = secret_for(request.user, fields.pop("token"), fields["name"])
        with refusals_into(form), transaction.atomic():
            if is_first_sending(secret):
                invite(by=request.user, index=index, secret=secret, **fields)
            person = find_user(fields["name"])
            return _show_link(request, person, secret, mailed=settings.SENDS_MAIL and bool(fields["email"]))
    return render(request, "people/invite.html", {"form": form})


@transaction.atomic
def _hand_over_link(request: SignedInRequest, person: User) -> HttpResponse:
    form = OnceForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    secret = secret_for(request.user, form.cleaned_data["token"], person.username)
    if is_first_sending(secret):
        issue_password_link(user=person, by=request.user, secret=secret)
    return _show_link(request, person, secret)


def _show_link(request: SignedInRequest, person: User | None, secret: str, *, mailed: bool = False) -> HttpResponse:
    path = path_if_valid(secret)
    context = {"person": person, "link": path and request.build_absolute_uri(path), "mailed": mailed}
    return render(request, "people/link.html", context)
