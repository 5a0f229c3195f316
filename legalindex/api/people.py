from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from legalindex.accounts.models import Role, Token, User
from legalindex.accounts.queries import all_users, tokens_managed_by
from legalindex.administration.accounts import change_password, issue_token, revoke_token
from legalindex.administration.invitations import issue_password_link
from legalindex.administration.people import invite, send_for_second_look, set_role_in_index, update_person
from legalindex.api.access import Call, IndexAdminView, SignedInView, SiteView, Valid
from legalindex.api.responses import Created, NoContent, Ok, Page
from legalindex.audit.log import audit_entries
from legalindex.audit.models import AuditEntry
from legalindex.topics.models import Index


class RoleField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class Person(serializers.Serializer):
    name = serializers.CharField(source="username", read_only=True)
    full_name = serializers.CharField(source="first_name", max_length=150, allow_blank=True)
    email = serializers.EmailField(allow_blank=True)
    role = RoleField(help_text='On the whole site; "visitor" leaves only the roles that single indexes give.')
    active = serializers.BooleanField(source="is_active")
    invited = serializers.BooleanField(source="is_invited", read_only=True, help_text="Has not signed in yet.")
    mail_error = serializers.CharField(read_only=True, help_text="Why their last link could not be mailed.")


class Invitation(serializers.Serializer):
    name = serializers.CharField(max_length=150)
    full_name = serializers.CharField(max_length=150, allow_blank=True, default="")
    email = serializers.EmailField(allow_blank=True, default="")
    role = RoleField()


class PasswordLink(serializers.Serializer):
    link = serializers.CharField(allow_null=True, help_text="Null where the site mails it.")


class NewPassword(serializers.Serializer):
    current = serializers.CharField(trim_whitespace=False, max_length=1000)
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


class Member(serializers.Serializer):
    name = serializers.CharField(source="user.username", read_only=True)
    role = RoleField(help_text='"visitor" takes the person out of the index.')
    invited = serializers.BooleanField(source="user.is_invited", read_only=True, help_text="Has not signed in yet.")


class SentBack(serializers.Serializer):
    units = serializers.IntegerField()


class ApiToken(serializers.ModelSerializer):
    key = serializers.CharField(read_only=True, required=False, help_text="Given once, when the token is made.")

    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "last_used_on", "key"]
        read_only_fields = ["last_used_on"]


class AuditLine(serializers.ModelSerializer):
    by = serializers.CharField(source="made_by.username", allow_null=True)

    class Meta:
        model = AuditEntry
        fields = ["made_at", "by", "action", "subject"]


class AuditFilter(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="A user name, or words in the entry.")


def _link(call: Call, path: str | None) -> Created[PasswordLink]:
    return Created(PasswordLink({"link": path and call.request.build_absolute_uri(path)}))


def _invite(call: Call, index: Index | None, invitation: Valid[Invitation]) -> Created[PasswordLink]:
    _user, link = invite(by=call.user, index=index, **invitation)
    return _link(call, link)


class People(SiteView):
    def get(self, request: Request) -> Page[Person]:
        """Everyone who has an account."""
        return self.paged(all_users().order_by("username"), Person)

    def post(self, request: Request, body: Valid[Invitation]) -> Created[PasswordLink]:
        """Invite someone."""
        return _invite(self, None, body)


class OnePerson(SiteView):
    def get(self, request: Request, name: str) -> Ok[Person]:
        """One person's account."""
        return Ok(Person(get_object_or_404(User, username=name)))

    @extend_schema(request=Person)
    def patch(self, request: Request, name: str) -> Ok[Person]:
        """Change someone's name, address or role, or deactivate them."""
        user = get_object_or_404(User, username=name)
        update_person(user=user, by=self.user, **self.valid(Person, partial=True))
        return Ok(Person(user))


class NewPasswordLink(SiteView):
    def post(self, request: Request, name: str) -> Created[PasswordLink]:
        """Make a link at which this person chooses a new password."""
        return _link(self, issue_password_link(user=get_object_or_404(User, username=name), by=self.user))


class OwnPassword(SignedInView):
    def put(self, request: Request, body: Valid[NewPassword]) -> NoContent:
        """Change your password. This ends your sign-ins, but not your tokens."""
        change_password(user=self.user, address=BaseThrottle().get_ident(request) or "", **body)
        return NoContent()


class Members(IndexAdminView):
    def get(self, request: Request, slug: str) -> Page[Member]:
        """The people who were given a role in this index."""
        return self.paged(self.index.memberships.select_related("user").order_by("pk"), Member)

    def post(self, request: Request, slug: str, body: Valid[Invitation]) -> Created[PasswordLink]:
        """Invite someone new, to this index only."""
        return _invite(self, self.index, body)


class InviteAgain(IndexAdminView):
    def post(self, request: Request, slug: str, name: str) -> Created[PasswordLink]:
        """Make a new link for someone who was invited to this index, and has not signed in yet."""
        return _link(self, issue_password_link(user=get_object_or_404(User, username=name), by=self.user))


class OneMember(IndexAdminView):
    @extend_schema(request=Member)
    def put(self, request: Request, slug: str, name: str) -> NoContent:
        """Set someone's role in this index."""
        user = get_object_or_404(User, username=name)
        set_role_in_index(index=self.index, user=user, by=self.user, **self.valid(Member))
        return NoContent()


class SecondLook(IndexAdminView):
    def post(self, request: Request, slug: str, name: str) -> Ok[SentBack]:
        """Send all that this person decided back to the queue."""
        expert = get_object_or_404(User, username=name)
        return Ok(SentBack({"units": send_for_second_look(index=self.index, expert=expert, by=self.user)}))


class Tokens(SignedInView):
    def get(self, request: Request) -> Page[ApiToken]:
        """Your own tokens."""
        return self.paged(self.user.tokens.order_by("pk"), ApiToken)

    @extend_schema(responses={201: ApiToken})
    def post(self, request: Request, body: Valid[ApiToken]) -> Response:
        """Make a token for yourself. Its key is given only this once."""
        key = issue_token(user=self.user, **body)
        return Response({**ApiToken(self.user.tokens.latest("pk")).data, "key": key}, status=201)


class OneToken(SignedInView):
    def delete(self, request: Request, token_id: int) -> NoContent:
        """Revoke a token of your own or, as an admin of the site, anyone's."""
        revoke_token(token=get_object_or_404(tokens_managed_by(self.user), pk=token_id), by=self.user)
        return NoContent()


class PersonTokens(SiteView):
    def get(self, request: Request, name: str) -> Page[ApiToken]:
        """This person's tokens, without their keys."""
        return self.paged(get_object_or_404(User, username=name).tokens.order_by("pk"), ApiToken)


class AuditLog(SiteView):
    def get(self, request: Request, query: Valid[AuditFilter]) -> Page[AuditLine]:
        """Who did what to people, access and the library; newest first."""
        return self.paged(audit_entries(query["q"]), AuditLine)


urlpatterns = [
    path("api/people/", People.as_view()),
    path("api/people/<str:name>/", OnePerson.as_view()),
    path("api/people/<str:name>/password-link/", NewPasswordLink.as_view()),
    path("api/indexes/<slug:slug>/people/", Members.as_view()),
    path("api/indexes/<slug:slug>/people/<str:name>/", OneMember.as_view()),
    path("api/indexes/<slug:slug>/people/<str:name>/second-look/", SecondLook.as_view()),
    path("api/indexes/<slug:slug>/people/<str:name>/password-link/", InviteAgain.as_view()),
    path("api/people/<str:name>/tokens/", PersonTokens.as_view()),
    path("api/password/", OwnPassword.as_view()),
    path("api/tokens/", Tokens.as_view()),
    path("api/tokens/<int:token_id>/", OneToken.as_view()),
    path("api/audit-log/", AuditLog.as_view()),
]
