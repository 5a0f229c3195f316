"""Drafting a topic tree, starter trees, and teaching by topic."""

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import IndexAdminView, IndexView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Ok, Page
from legalindex.api.review_types import topic_named, units_at
from legalindex.api.search import AddedUnits, ShownUnit
from legalindex.importing.proposed_trees import (
    TopicChoice,
    drafted_tree,
    import_proposed,
    starter_language,
    starter_tree,
)
from legalindex.indexing.queue.next_unit import MOST_UNITS
from legalindex.jobs.models import Job
from legalindex.jobs.queries import jobs_of
from legalindex.learning.drafting import DRAFT_TREE, MOST_REVIEWED, request_draft
from legalindex.learning.teaching import key_words_for, likely_units, teach_topic
from legalindex.topics.starters import LANGUAGES, STARTERS, starter
from legalindex.topics.tree import tree_of


class DraftWanted(serializers.Serializer):
    topics = serializers.IntegerField(
        min_value=1, max_value=MOST_REVIEWED, required=False, help_text="The most leaves."
    )


class StarterLanguage(serializers.Serializer):
    language = serializers.ChoiceField(LANGUAGES, required=False, help_text="By default, that of the index's acts.")


class StarterTree(serializers.Serializer):
    name = serializers.CharField()
    language = serializers.CharField()
    title = serializers.CharField()
    topics = serializers.ListField(
        child=serializers.DictField(), help_text="Model-written; no lawyer has checked them."
    )


class ProposedTopicChoice(serializers.Serializer):
    id = serializers.CharField()
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    description = serializers.CharField(required=False, allow_blank=True)
    drop = serializers.BooleanField(required=False)
    merge_into = serializers.CharField(required=False, help_text="The id of a proposed topic of the same level.")


class ReviewedTree(StarterLanguage):
    draft = serializers.IntegerField(min_value=1, max_value=2**31, required=False, help_text="The job that drafted it.")
    starter = serializers.ChoiceField(STARTERS, required=False)
    changes = serializers.ListField(child=ProposedTopicChoice(), default=list, help_text="Other topics are kept.")

    def validate(self, attrs: dict) -> dict:
        if ("draft" in attrs) == ("starter" in attrs):
            raise serializers.ValidationError('Give either "draft" or "starter".')
        return attrs


class ImportedTree(serializers.Serializer):
    import_id = serializers.IntegerField(allow_null=True, help_text="To reverse it by. Null if nothing changed.")
    messages = serializers.ListField(child=serializers.CharField())


class LikelyUnits(serializers.Serializer):
    units = serializers.ListField(child=serializers.DictField(), help_text="Each with its code, article and revision.")
    key_words = serializers.ListField(child=serializers.CharField())


class Teaching(serializers.Serializer):
    token = serializers.UUIDField(help_text="Yours to choose. It also names the batch for an undo.")
    units = serializers.ListField(child=ShownUnit(), default=list, max_length=MOST_UNITS)
    key_words = serializers.ListField(child=serializers.CharField(), default=list, help_text="For admins only.")


class TaughtTopic(AddedUnits):
    edit = serializers.IntegerField(allow_null=True, help_text="The change to the scope note, in the tree's log.")


class Drafts(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[DraftWanted]) -> Accepted[JobState]:
        """Draft a tree from the index's acts. The job's result has its topics, of which none is stored."""
        return job_answer(request_draft(index=self.index, leaves=body.get("topics"), by=self.user))


class Starters(IndexAdminView):
    def get(self, request: Request, slug: str, query: Valid[StarterLanguage]) -> Page[StarterTree]:
        """Small trees to start from."""
        language = query.get("language") or starter_language(self.index)
        return self.paged([starter(name, language) for name in STARTERS], StarterTree)


class Adoption(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[ReviewedTree]) -> Ok[ImportedTree]:
        """Add the topics of a draft or a starter tree, with your changes, as one import that can be reversed."""
        if "draft" in body:
            job = get_object_or_404(jobs_of(DRAFT_TREE, self.index.pk), pk=body["draft"], state=Job.State.DONE)
            proposed = drafted_tree(self.index, job)
        else:
            proposed = starter_tree(body["starter"], body.get("language") or starter_language(self.index))
        choices = {change.pop("id"): TopicChoice(**change) for change in body["changes"]}
        outcome = import_proposed(index=self.index, proposed=proposed, choices=choices, by=self.user)
        return Ok(ImportedTree({"import_id": outcome.source and outcome.source.pk, "messages": outcome.messages}))


class TeachTopic(IndexView):
    def get(self, request: Request, slug: str, key: str) -> Ok[LikelyUnits]:
        """A few units that may belong to the topic, the likeliest first, and key words for its scope note."""
        tree, topic = tree_of(self.index), topic_named(self.index, key)
        units = likely_units(tree, topic)
        shown = [unit.address | {"revision": unit.revision} for unit in units]
        return Ok(LikelyUnits({"units": shown, "key_words": key_words_for(tree, topic, units) if units else []}))

    def post(self, request: Request, slug: str, key: str, body: Valid[Teaching]) -> Ok[TaughtTopic]:
        """File units under the topic. Each stays in the queue until it has been decided as a whole."""
        units = units_at(self.index, body["units"])
        seen = {unit.pk: row.get("revision") for unit, row in zip(units, body["units"], strict=True)}
        taught = teach_topic(
            index=self.index, key=key, seen=seen, words=body["key_words"], expert=self.user, token=body["token"]
        )
        filed = sum(decision.binding for decision in taught.decisions)
        waiting = len(taught.decisions) - filed
        return Ok(TaughtTopic({"filed": filed, "in_double_review": waiting, "edit": taught.edit and taught.edit.pk}))


INDEX = "api/indexes/<slug:slug>/"
urlpatterns = [
    path(f"{INDEX}tree/drafts/", Drafts.as_view()),
    path(f"{INDEX}tree/starters/", Starters.as_view()),
    path(f"{INDEX}tree/adopt/", Adoption.as_view()),
    path(f"{INDEX}topics/<key:key>/teach/", TeachTopic.as_view()),
]
