"""What changed, two editions compared, and following by mail."""

from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from legalindex.accounts.models import Viewer
from legalindex.api.access import OpenView, Valid
from legalindex.api.callers import network_of
from legalindex.api.responses import NEVER_CACHED, NoContent, Ok, Page
from legalindex.api.texts import ArticleText
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.changes import compare_editions, with_texts
from legalindex.legislation.models import Change
from legalindex.legislation.queries import placements_by_id
from legalindex.legislation.reading import editions_of
from legalindex.publishing import following
from legalindex.publishing.changes import ReportedChange, Subject, changes_about, report_changes
from legalindex.publishing.models import Frequency, Subscriber
from legalindex.topics.access import indexes_open_to
from legalindex.topics.tree import tree_of


class NamedSubject(serializers.Serializer):
    index = serializers.CharField(default="", help_text="An index's slug.")
    topic = serializers.CharField(default="", help_text="A topic's id in that index; its subtopics count too.")
    code = serializers.CharField(default="", trim_whitespace=False)


class ChangeFilter(NamedSubject):
    since = serializers.DateField(default=None)
    until = serializers.DateField(default=None, help_text="Included. Changes not yet in force are never listed.")


class ArticleChange(serializers.Serializer):
    id = serializers.IntegerField(source="change.pk")
    code = serializers.CharField(source="change.code.key")
    article = serializers.CharField(source="change.placement.key")
    article_id = serializers.IntegerField(source="change.article_id", help_text="Holds through renumbering.")
    kind = serializers.CharField(source="change.kind", help_text="new, amended or repealed.")
    may_be_rewritten = serializers.BooleanField(
        source="change.may_be_rewritten", help_text="It counts as new or repealed, but its match was in doubt."
    )
    date = serializers.DateField(source="change.in_force_from")
    dated = serializers.BooleanField(source="change.dated", help_text="If false, `date` is only the latest it can be.")
    with_act = serializers.BooleanField(source="change.with_act", help_text="The whole act was repealed.")
    topics = serializers.SerializerMethodField(help_text="Those that a person chose; for a repealed article, its last.")
    before = serializers.SerializerMethodField(help_text="Heading and text. Null if that edition is withdrawn.")
    after = serializers.SerializerMethodField()

    def get_topics(self, row: ReportedChange) -> list[str]:
        return [topic.key for topic in row.topics]

    def get_before(self, row: ReportedChange) -> str | None:
        return None if row.hides_earlier_text else row.texts[0]

    def get_after(self, row: ReportedChange) -> str:
        return row.texts[1]


class TwoEditions(serializers.Serializer):
    code = serializers.CharField(trim_whitespace=False)
    first = serializers.IntegerField(min_value=1, max_value=2**62, help_text="An edition's id.")
    second = serializers.IntegerField(min_value=1, max_value=2**62)


class ArticleDifference(serializers.Serializer):
    kind = serializers.CharField(help_text=", ".join(Change.Kind.values))
    before = ArticleText(allow_null=True)
    after = ArticleText(allow_null=True)


class ChosenFrequency(serializers.Serializer):
    frequency = serializers.ChoiceField(Frequency.values)


class NewSignUp(NamedSubject, ChosenFrequency):
    email = serializers.EmailField(max_length=254)


class Followed(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField(allow_null=True, help_text="Null while it is not published.")


class Subscription(ChosenFrequency):
    email = serializers.EmailField()
    secret = serializers.UUIDField(help_text="For the calls that change or end it.")
    follows = Followed(many=True)


class Changes(OpenView):
    def get(self, request: Request, query: Valid[ChangeFilter]) -> Page[ArticleChange]:
        """New, amended and repealed articles, the latest first."""
        subject = subject_named(request.user, query)
        found = with_texts(changes_about(request.user, subject, since=query["since"], until=query["until"]))
        return self.paged(found, ArticleChange, lambda rows: report_changes(request.user, rows, subject.index))


class EditionDifferences(OpenView):
    def get(self, request: Request, query: Valid[TwoEditions]) -> Page[ArticleDifference]:
        """The articles that differ between any two editions of a code."""
        editions = editions_of(request.user, get_object_or_404(codes_open_to(request.user), key=query["code"]))
        first, second = (get_object_or_404(editions, pk=query[name]) for name in ("first", "second"))
        return self.paged(compare_editions(first, second), ArticleDifference, _with_placements)


class SignUps(OpenView):
    def post(self, request: Request, body: Valid[NewSignUp]) -> NoContent:
        """Ask to follow a published index, topic or code. The address gets a link with which to confirm."""
        subject, caller = subject_named(request.user, body), network_of(request)
        following.sign_up(subject=subject, email=body["email"], frequency=body["frequency"], caller=caller)
        return NoContent()


class Confirmation(OpenView):
    def post(self, request: Request, secret: UUID) -> Ok[Subscription]:
        """Confirm an address, with the secret in the link that it was sent."""
        if (sign_up := following.sign_up_with(secret)) is None:
            raise Http404("This link has expired.")
        return _described(following.confirm(sign_up).secret)


class OneSubscription(OpenView):
    def get(self, request: Request, secret: UUID) -> Ok[Subscription]:
        """What an address follows. The secret is in the links of its digests."""
        return _described(secret)

    def put(self, request: Request, secret: UUID, body: Valid[ChosenFrequency]) -> Ok[Subscription]:
        """Choose how often digests come."""
        following.set_frequency(subscriber=_subscriber(secret), **body)
        return _described(secret)

    def delete(self, request: Request, secret: UUID) -> NoContent:
        """Stop all digests, and forget the address."""
        following.leave(_subscriber(secret))
        return NoContent()


class OneFollow(OpenView):
    def delete(self, request: Request, secret: UUID, follow_id: int) -> NoContent:
        """Stop following one thing."""
        following.stop_following(subscriber=_subscriber(secret), follow_id=follow_id)
        return NoContent()


def subject_named(viewer: Viewer, named: dict[str, Any]) -> Subject:
    if named["topic"] and not named["index"]:
        raise exceptions.ValidationError({"index": "Name the index that has this topic."})
    index = get_object_or_404(indexes_open_to(viewer), slug=named["index"]) if named["index"] else None
    topic = tree_of(index).standing_for(named["topic"]) if index else None
    if named["topic"] and not topic:
        raise Http404("This index has no such topic.")
    code = get_object_or_404(codes_open_to(viewer), key=named["code"]) if named["code"] else None
    return Subject(index, topic, code)


def _with_placements(rows: list[tuple[int, str, int | None, int | None]]) -> list[dict[str, Any]]:
    placements = placements_by_id([pk for *_, before, after in rows for pk in (before, after) if pk])
    return [
        {"kind": kind, "before": placements.get(before or 0), "after": placements.get(after or 0)}
        for _article, kind, before, after in rows
    ]


def _subscriber(secret: UUID) -> Subscriber:
    if (subscriber := following.subscriber_with(secret)) is None:
        raise Http404("This address follows nothing here.")
    return subscriber


def _described(secret: UUID) -> Ok[Subscription]:
    subscriber = _subscriber(secret)
    follows = [{"id": each.pk, "title": subject and str(subject)} for each, subject in following.follows_of(subscriber)]
    return Ok(Subscription(vars(subscriber) | {"follows": follows}), NEVER_CACHED)


urlpatterns = [
    path("api/changes/", Changes.as_view()),
    path("api/edition-differences/", EditionDifferences.as_view()),
    path("api/sign-ups/", SignUps.as_view()),
    path("api/sign-ups/<uuid:secret>/confirm/", Confirmation.as_view()),
    path("api/subscriptions/<uuid:secret>/", OneSubscription.as_view()),
    path("api/subscriptions/<uuid:secret>/follows/<int:follow_id>/", OneFollow.as_view()),
]
