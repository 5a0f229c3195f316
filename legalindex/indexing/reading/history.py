"""Past decisions, as far as a person may see them."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.lookups import Exact

from legalindex.accounts.models import User
from legalindex.hints import Last
from legalindex.indexing.filing.blindness import is_secret
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.models import Decision, Part, Referral, SecondLook, Unit, Waiver
from legalindex.topics.models import Index

Event = Decision | Referral | SecondLook | Waiver


def decisions_open_to(viewer: User, index: Index) -> QuerySet[Decision]:
    """Newest first."""
    return (
        Decision.objects.filter(Exact(Last("unit__index"), index.pk))
        .exclude(is_secret(viewer))
        .select_related("expert", "source", "undone_by", "waiver__made_by", "unit__code", "unit__placement")
        .prefetch_related("unit__placement__wording")
        .order_by("-pk")
    )


def history_of(unit: Unit, viewer: User) -> list[Event]:
    """Newest first."""
    decisions = decisions_open_to(viewer, unit.index).filter(unit=unit)
    referrals = unit.referrals.select_related("made_by", "resolved_by", "proposal")
    waivers = [decision.waiver for decision in decisions if hasattr(decision, "waiver")]
    events: list[Event] = [*decisions, *referrals, *waivers, *unit.second_looks.select_related("made_by")]
    return sorted(events, key=lambda event: event.made_at, reverse=True)


def decisions_in_batches(batches: Collection[UUID]) -> QuerySet[Decision]:
    """Those that are still in effect, with what `undo_obstacles` reads of their units."""
    decisions = decisions_in_effect().filter(batch__in=batches).defer("shortlist")
    return decisions.select_related("unit__code", "unit__placement").prefetch_related("unit__placement__wording")


def decisions_matching(decisions: QuerySet[Decision], **wanted: str) -> QuerySet[Decision]:
    """Narrowed by any of `code`, `article`, `part` and `expert`, each as a unit's address or a user name gives it."""
    lookups = {"code": "unit__code__key", "article": "unit__placement__key", "expert": "expert__username"}
    filters = {lookup: wanted[name] for name, lookup in lookups.items() if name in wanted}
    if "part" in wanted:
        filters |= {f"unit__{name}": value for name, value in Part.parse(wanted["part"])._asdict().items()}
    return decisions.filter(**filters)
