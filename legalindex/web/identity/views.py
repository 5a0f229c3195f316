from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.publishing.accent import dark_shade, light_shade
from legalindex.publishing.identity import FOOTER_PAGES, change_identity, set_logo, site_identity
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_site
from legalindex.web.forms import refusals_into
from legalindex.web.identity.forms import IdentityForm

# A style sheet of its own, since the content security policy allows no inline style.
ACCENT_STYLES = """\
:root { --link: %(light)s; }
.masthead { border-top: 4px solid %(accent)s; }
@media screen and (prefers-color-scheme: dark) { :root { --link: %(dark)s; } }
"""


@for_site(Role.ADMIN)
def edit_identity(request: SignedInRequest) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = IdentityForm(*sent, identity=site_identity())
    if form.is_valid():
        with refusals_into(form):
            change_identity(by=request.user, seen=form.seen(), **form.typed())
            if form.cleaned_data["logo"] or form.cleaned_data.get("remove_logo"):
                set_logo(png=form.cleaned_data["logo"], by=request.user)
            messages.success(request, _("Saved. Visitors see it from now on."))
            return redirect("identity")
    if form.is_bound and form.cleaned_data.get("logo"):
        # A browser empties a file field when the form comes back.
        form.add_error("logo", _("Nothing was saved, so choose the logo again."))
    return render(request, "identity/edit.html", {"form": form})


@for_anyone
def footer_page(request: Request, notice: str) -> HttpResponse:
    if notice not in FOOTER_PAGES or not (text := getattr(site_identity(), notice)):
        raise Http404
    return render(request, "identity/footer_page.html", {"heading": FOOTER_PAGES[notice], "text": text})


@for_anyone
def logo(request: Request) -> HttpResponse:
    identity = site_identity()
    if not identity.logo_digest:
        raise Http404
    return _versioned(request, bytes(identity.logo), "image/png", identity.logo_digest)


@for_anyone
def accent(request: Request) -> HttpResponse:
    if not (colour := site_identity().accent):
        raise Http404
    styles = ACCENT_STYLES % {"accent": colour, "light": light_shade(colour), "dark": dark_shade(colour)}
    return _versioned(request, styles.encode(), "text/css", colour.removeprefix("#"))


def _versioned(request: Request, content: bytes, content_type: str, version: str) -> HttpResponse:
    """Pages put the version in the address, so a browser may keep what it finds there."""
    headers = {"Cache-Control": "max-age=604800, immutable"} if request.GET.get("v") == version else {}
    return HttpResponse(content, content_type, headers=headers)
