from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from legalindex.accounts.models import Role, Token, User
from legalindex.administration.accounts import change_password, issue_password_link, issue_token, revoke_token
from legalindex.administration.people import invite, send_for_second_look, set_role_in_index, update_person
from legalindex.api.access import Call, IndexView, SiteView
from legalindex.api.paging import paged_schema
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


def _link(call: Call, path: str | None) -> Response:
    return Response({"link": path and call.request.build_absolute_uri(path)}, status=201)


def _invite(call: Call, index: Index | None) -> Response:
    return _link(call, invite(by=call.user, index=index, **call.valid(Invitation))[1])


class People(SiteView):
    @extend_schema(responses=paged_schema(Person))
    def get(self, request: Request) -> Response:
        """Everyone who has an account."""
        return self.paged(User.objects.order_by("username"), Person)

    @extend_schema(request=Invitation, responses={201: PasswordLink})
    def post(self, request: Request) -> Response:
        """Invite someone."""
        return _invite(self, None)


class OnePerson(SiteView):
    @extend_schema(responses=Person)
    def get(self, request: Request, name: str) -> Response:
        """One person's account."""
        return Response(Person(get_object_or_404(User, username=name)).data)

    @extend_schema(request=Person, responses=Person)
    def patch(self, request: Request, name: str) -> Response:
        """Change someone's name, address or role, or deactivate them."""
        user = get_object_or_404(User, username=name)
        update_person(user=user, by=self.user, **self.valid(Person, partial=True))
        return Response(Person(user).data)


class NewPasswordLink(SiteView):
    @extend_schema(request=None, responses={201: PasswordLink})
    def post(self, request: Request, name: str) -> Response:
        """Make a link at which this person chooses a new password."""
        return _link(self, issue_password_link(user=get_object_or_404(User, username=name), by=self.user))


class OwnPassword(SiteView):
    role = Role.VISITOR

    @extend_schema(request=NewPassword, responses={204: None})
    def put(self, request: Request) -> Response:
        """Change your password. This ends your sign-ins, but not your tokens."""
        change_password(user=self.user, address=BaseThrottle().get_ident(request) or "", **self.valid(NewPassword))
        return Response(status=204)


class Members(IndexView):
    role = Role.ADMIN

    @extend_schema(responses=paged_schema(Member))
    def get(self, request: Request, slug: str) -> Response:
        """The people who were given a role in this index."""
        return self.paged(self.index.memberships.select_related("user").order_by("pk"), Member)

    @extend_schema(request=Invitation, responses={201: PasswordLink})
    def post(self, request: Request, slug: str) -> Response:
        """Invite someone new, to this index only."""
        return _invite(self, self.index)


class OneMember(IndexView):
    role = Role.ADMIN

    @extend_schema(request=Member, responses={204: None})
    def put(self, request: Request, slug: str, name: str) -> Response:
        """Set someone's role in this index."""
        user = get_object_or_404(User, username=name)
        set_role_in_index(index=self.index, user=user, by=self.user, **self.valid(Member))
        return Response(status=204)


class SecondLook(IndexView):
    role = Role.ADMIN

    @extend_schema(request=None, responses=SentBack)
    def post(self, request: Request, slug: str, name: str) -> Response:
        """Send all that this person decided back to the queue."""
        expert = get_object_or_404(User, username=name)
        return Response({"units": send_for_second_look(index=self.index, expert=expert, by=self.user)})


class Tokens(SiteView):
    role = Role.VISITOR

    @extend_schema(responses=paged_schema(ApiToken))
    def get(self, request: Request) -> Response:
        """Your own tokens."""
        return self.paged(self.user.tokens.order_by("pk"), ApiToken)

    @extend_schema(request=ApiToken, responses={201: ApiToken})
    def post(self, request: Request) -> Response:
        """Make a token for yourself. Its key is given only this once."""
        key = issue_token(user=self.user, **self.valid(ApiToken))
        return Response({**ApiToken(self.user.tokens.latest("pk")).data, "key": key}, status=201)


class OneToken(SiteView):
    role = Role.VISITOR

    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token of your own or, as an admin of the site, anyone's."""
        among = Token.objects if self.user.role == Role.ADMIN else self.user.tokens
        revoke_token(token=get_object_or_404(among, pk=token_id), by=self.user)
        return Response(status=204)


class PersonTokens(SiteView):
    @extend_schema(responses=paged_schema(ApiToken))
    def get(self, request: Request, name: str) -> Response:
        """This person's tokens, without their keys."""
        return self.paged(get_object_or_404(User, username=name).tokens.order_by("pk"), ApiToken)


class AuditLog(SiteView):
    @extend_schema(parameters=[AuditFilter], responses=paged_schema(AuditLine))
    def get(self, request: Request) -> Response:
        """Who did what to people, access and the library; newest first."""
        return self.paged(audit_entries(self.valid(AuditFilter)["q"]), AuditLine)


urlpatterns = [
    path("api/people/", People.as_view()),
    path("api/people/<str:name>/", OnePerson.as_view()),
    path("api/people/<str:name>/password-link/", NewPasswordLink.as_view()),
    path("api/indexes/<slug:slug>/people/", Members.as_view()),
    path("api/indexes/<slug:slug>/people/<str:name>/", OneMember.as_view()),
    path("api/indexes/<slug:slug>/people/<str:name>/second-look/", SecondLook.as_view()),
    path("api/people/<str:name>/tokens/", PersonTokens.as_view()),
    path("api/password/", OwnPassword.as_view()),
    path("api/tokens/", Tokens.as_view()),
    path("api/tokens/<int:token_id>/", OneToken.as_view()),
    path("api/audit-log/", AuditLog.as_view()),
]
