from django.contrib.auth.views import LogoutView
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt
from django.views.i18n import set_language

from legalindex.accounts.models import Role
from legalindex.web.access import for_anyone
from legalindex.web.navigation import Link, Menu
from legalindex.web.people import account, directory, oidc, signing_in

urlpatterns = [
    path("sign-in/", for_anyone(signing_in.SignIn.as_view()), name="sign-in"),
    path("sign-in/organisation/", oidc.start, name="oidc-start"),
    path("sign-in/organisation/back/", oidc.finish, name="oidc-finish"),
    path("sign-in/<str:secret>/", signing_in.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", for_anyone(LogoutView.as_view()), name="sign-out"),
    path("first-admin/<str:secret>/", signing_in.first_admin, name="first-admin"),
    path("password/", signing_in.forgotten_password, name="forgotten-password"),
    path("password/<str:secret>/", signing_in.new_password, name="choose-password"),
    # A CSRF token in the footer would keep every page out of the cache, and a forged choice of language harms nobody.
    path("language/", csrf_exempt(for_anyone(set_language)), name="set-language"),
    path("password/<str:secret>/organisation/", oidc.start, name="oidc-accept"),
    path("account/password/", account.password, name="change-password"),
    path("account/tokens/", account.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke, name="revoke-token"),
    path("admin/people/", directory.people, name="people"),
    path("admin/people/invite/", directory.invite_to_site, name="invite"),
    path("admin/people/<int:user_id>/", directory.person, name="person"),
    path("admin/people/<int:user_id>/password-link/", directory.password_link, name="password-link"),
    path("admin/log/", directory.audit_log, name="audit-log"),
    path("indexes/<slug:slug>/manage/people/", directory.members, name="members"),
    path("indexes/<slug:slug>/manage/people/invite/", directory.invite_to_index, name="invite-member"),
    path("indexes/<slug:slug>/manage/people/<int:user_id>/invite/", directory.invite_again, name="invite-again"),
    path("indexes/<slug:slug>/manage/people/<int:user_id>/second-look/", directory.second_look, name="second-look"),
]
links = [
    Link(Menu.ACCOUNT, 10, _("Change password"), "change-password"),
    Link(Menu.ACCOUNT, 20, _("API tokens"), "tokens"),
    Link(Menu.ADMIN, 20, _("People"), "people", Role.ADMIN, _("Invite people, set their roles, or end their access.")),
    Link(Menu.ADMIN, 80, _("Audit log"), "audit-log", Role.ADMIN, _("Who did what to people, access and the library.")),
    Link(Menu.MANAGE, 70, _("People"), "members", Role.ADMIN, _("Choose who reads, reviews and manages this index.")),
]
