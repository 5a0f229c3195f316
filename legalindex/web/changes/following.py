"""Signing up for digests, confirming the address, and leaving. The secret in a link is all that these need."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from legalindex.api.callers import network_of
from legalindex.publishing import following
from legalindex.publishing.changes import Subject
from legalindex.publishing.models import Frequency
from legalindex.web.access import Request, for_anyone
from legalindex.web.forms import refusals_into


class FrequencyForm(forms.Form):
    frequency = forms.ChoiceField(
        label=gettext_lazy("How often"),
        help_text=gettext_lazy("You get no message when nothing has changed."),
        choices=Frequency.choices,
        initial=Frequency.WEEKLY,
        widget=forms.RadioSelect,
    )


class SignUpForm(FrequencyForm):
    email = forms.EmailField(
        label=gettext_lazy("Your e-mail address"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )
    field_order = ["email"]


@never_cache
def follow(request: Request, subject: Subject) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            following.sign_up(subject=subject, caller=network_of(request), **form.cleaned_data)
            messages.success(request, _("A message is on its way. Open the link in it to confirm your address."))
            return redirect(subject.address())
    context = {"subject": subject, "form": form, "feed": request.build_absolute_uri(subject.address("feed"))}
    context |= {"sends_mail": settings.SENDS_MAIL, "public": following.is_public(subject)}
    return render(request, "changes/follow.html", context)


@for_anyone
@never_cache
def confirm(request: Request, secret: UUID) -> HttpResponse:
    """It takes a POST, because mail filters open the links in a message."""
    if (sign_up := following.sign_up_with(secret)) is None:
        return render(request, "changes/left.html", {"expired": True}, status=410)
    if request.method != "POST":
        return render(request, "changes/confirm.html", {"sign_up": sign_up, "subject": following.subject_of(sign_up)})
    subscriber = following.confirm(sign_up)
    messages.success(request, _("Your address is confirmed. You will hear of changes from now on."))
    return redirect("following", subscriber.secret)


@for_anyone
@never_cache
def manage(request: Request, secret: UUID) -> HttpResponse:
    if (subscriber := following.subscriber_with(secret)) is None:
        return render(request, "changes/left.html")
    form = FrequencyForm(request.POST or None, initial={"frequency": subscriber.frequency})
    if (stopped := request.POST.get("stop", "")).isdecimal():
        following.stop_following(subscriber=subscriber, follow_id=int(stopped[:17]))
        return redirect("following", secret)
    if form.is_valid():
        following.set_frequency(subscriber=subscriber, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("following", secret)
    context = {"subscriber": subscriber, "form": form, "follows": following.follows_of(subscriber)}
    return render(request, "changes/following.html", context)


# Mail programs send this POST themselves, with no cookie (RFC 8058).
@csrf_exempt
@for_anyone
@never_cache
def leave(request: Request, secret: UUID) -> HttpResponse:
    """In a browser the page sends the POST as it opens, so that one click is enough."""
    subscriber = following.subscriber_with(secret)
    if subscriber and request.method != "POST":
        return render(request, "changes/leave.html")
    if subscriber:
        following.leave(subscriber)
    return render(request, "changes/left.html")
