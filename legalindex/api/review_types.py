"""Serializers and lookups that the calls for reviewing share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, serializers

from legalindex.api.suggestions import ScoredTopic
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.units import find_units
from legalindex.indexing.models import Decision, Unit
from legalindex.indexing.queue.shortlists import SHOWN, offers, scored
from legalindex.legislation.models import Code
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

STAGES = [stage.name.lower() for stage in Unit.Stage]


def key_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, **options)


def unit_at(index: Index, address: dict[str, Any]) -> Unit:
    return units_at(index, [address])[0]


def units_at(index: Index, addresses: list[dict[str, Any]]) -> list[Unit]:
    units = []
    for unit in find_units(index, [(each["code"], each["article"], each["part"] or "") for each in addresses]):
        if unit is None:
            raise exceptions.ValidationError({"article": "This index has no such code and article."})
        units.append(unit)
    return units


def code_named(index: Index, key: str) -> Code:
    if (code := index.codes.filter(key=key).first()) is None:
        raise exceptions.ValidationError({"code": "This index has no such code."})
    return code


def topic_named(index: Index, key: str) -> Topic:
    if (topic := tree_of(index).standing_for(key)) is None:
        raise exceptions.ValidationError({"topic": "This index has no such topic."})
    return topic


@extend_schema_field(serializers.ListField(child=serializers.CharField()))
class TopicKeys(serializers.ReadOnlyField):
    """A decision's topics as they stand today."""

    def to_representation(self, ids: list[int]) -> list[str]:
        return [topic.key for topic in current_topics(tree_of(self.context["view"].index), ids)]


@extend_schema_field(ScoredTopic(many=True))
class StoredSuggestions(serializers.ReadOnlyField):
    def to_representation(self, suggestions: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return scored(offers(tree_of(self.context["view"].index), suggestions)[:SHOWN])


class UnitAddress(serializers.Serializer):
    code = key_field()
    article = key_field(allow_null=True, default=None, help_text="Null for a whole code.")
    part = serializers.CharField(allow_blank=True, allow_null=True, default="", help_text="A paragraph, such as 2.")


class AtUnit(serializers.Serializer):
    """Names the unit of a record that has one."""

    code = serializers.CharField(source="unit.code.key")
    article = serializers.CharField(source="unit.placement.key", allow_null=True)
    part = serializers.CharField(source="unit.part")


class PastDecision(AtUnit):
    id = serializers.IntegerField()
    token = serializers.UUIDField()
    topics = TopicKeys()
    origin = serializers.CharField()
    mode = serializers.ChoiceField(Decision.Mode.values, allow_blank=True)
    expert = serializers.CharField(source="expert.username", allow_null=True)
    author = serializers.CharField()
    note = serializers.CharField()
    made_at = serializers.DateTimeField()
    binding = serializers.BooleanField(help_text="False for an answer in double review that does not enter the index.")
    batch = serializers.UUIDField(allow_null=True)
    undoes = serializers.IntegerField(source="undoes_id", allow_null=True, help_text="Set where this row is an undo.")
    undone_by = serializers.IntegerField(source="undone_by.pk", allow_null=True)


class ReviewUnit(serializers.Serializer):
    code = serializers.CharField(source="code.key")
    article = serializers.CharField(source="placement.key", allow_null=True)
    part = serializers.CharField()
    title = serializers.CharField(source="__str__")
    stage = serializers.SerializerMethodField()
    recheck = serializers.ChoiceField(Unit.Recheck.values, allow_blank=True)
    revision = serializers.CharField()
    topics = TopicKeys(source="decision.topics", allow_null=True, help_text="Null while undecided.")
    shortlist = StoredSuggestions(source="shortlist.suggestions", allow_null=True)

    @extend_schema_field(serializers.ChoiceField(STAGES))
    def get_stage(self, unit: Unit) -> str:
        return STAGES[unit.stage]

    def to_representation(self, unit: Unit) -> dict[str, Any]:
        described = super().to_representation(unit)
        if unit.leased_for_audit:
            # A spot check must be decided without seeing the suggestions.
            described["shortlist"] = None
        return described
