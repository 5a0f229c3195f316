"""Teaching by topic: for each topic in turn, an expert ticks which of a few likely units belong to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from classifier.words import words_of
from legalindex.accounts.models import Role, User
from legalindex.indexing.filing.adding import add_topic, has
from legalindex.indexing.filing.tree_edits import edit_tree, undo_edit
from legalindex.indexing.filing.undoing import undo_batch
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.models import Decision, IndexEntry, Origin, Shortlist, Unit
from legalindex.indexing.queue.shortlists import offers
from legalindex.learning.examples import classifier_units, units_to_file
from legalindex.topics import edits
from legalindex.topics.access import role_in
from legalindex.topics.changes import Change
from legalindex.topics.models import Index, Topic, TopicEdit
from legalindex.topics.tree import Tree

UNITS_OFFERED = 6
# A unit far less likely than the best would only fill the list, and spoil the key words.
LEAST_RELATIVE_CHANCE = 0.15
# For a topic that is seldom the first suggestion, this many shortlists are searched for it further down.
SHORTLISTS_SEARCHED = 2_000
# Key words tell the likely units from about this many others.
BACKGROUND = 200
MOST_WORDS, LONGEST_WORD = 30, 100


@dataclass(frozen=True)
class Taught:
    decisions: list[Decision]
    # The change to the scope note, if there was one.
    edit: TopicEdit | None


def topics_to_teach(tree: Tree) -> list[Topic]:
    return [topic for topic in tree.below() if tree.is_fileable(topic)]


def untaught_topics(tree: Tree, after: Topic | None = None) -> list[Topic]:
    """Those that no person has filed anything under, in the tree's order."""
    entries = IndexEntry.objects.filter(unit__index=tree.index).exclude(origin=Origin.MACHINE)
    taught, topics = set(entries.values_list("topic", flat=True).distinct()), topics_to_teach(tree)
    later = topics[topics.index(after) + 1 :] if after and after in topics else topics
    return [topic for topic in later if topic.pk not in taught]


def likely_units(tree: Tree, topic: Topic) -> list[Unit]:
    """Of the units that nobody has read whole, those that the model gives the best chance of having this topic."""
    unread = Q(unit__stage=Unit.Stage.UNDECIDED) | Q(
        unit__stage=Unit.Stage.SENT_BACK, unit__recheck=Unit.Recheck.PARTIAL
    )
    shortlists = Shortlist.objects.filter(unread, index=tree.index).exclude(unit__entries__topic=topic)
    # A spot check is decided without knowing what the model thinks.
    rows = shortlists.filter(unit__leased_for_audit=False).values_list("unit", "suggestions")
    found = dict(rows.filter(best=topic.key).order_by("-confidence")[:UNITS_OFFERED])
    if len(found) < UNITS_OFFERED:
        found |= dict(rows.order_by("-priority")[:SHORTLISTS_SEARCHED])
    chances = {pk: offer.score for pk, row in found.items() for offer in offers(tree, row) if offer.topic == topic}
    best = sorted(chances, key=lambda pk: (-chances[pk], pk))[:UNITS_OFFERED]
    best = [pk for pk in best if chances[pk] >= LEAST_RELATIVE_CHANCE * chances[best[0]]]
    units = units_of(tree.index).select_related("decision").in_bulk(best)
    return [units[pk] for pk in best if pk in units and not has(tree, units[pk], topic)]


def key_words_for(tree: Tree, topic: Topic, units: Sequence[Unit]) -> list[str]:
    """Words that mark these units out, and that the topic's name and scope note lack."""
    from classifier.drafting.tree import key_words

    ids = [unit.pk for unit in units]
    likely = classifier_units(tree, Unit.objects.filter(pk__in=ids))
    others = classifier_units(tree, _spread_over(units_to_file(tree.index).exclude(pk__in=ids)))
    return _new_words(topic, key_words(list(likely.values()), list(others.values())))


@transaction.atomic
def teach_topic(
    *, index: Index, key: str, seen: Mapping[int, str | None], words: Sequence[str], expert: User, token: UUID
) -> Taught:
    """File units under a topic and add words to its scope note, all or nothing. `seen` is as for `add_topic`."""
    if not seen and not words:
        raise ValidationError(_("Tick at least one text or key word, or skip this topic. Nothing was saved."))
    if words and role_in(expert, index) < Role.ADMIN:
        raise PermissionDenied(_("Only an admin can change a scope note."))
    # The edit comes first, since its lock on the tree is the stronger one.
    edit = edit_tree(index=index, plan=partial(_add_words, key=key, words=words), by=expert) if words else None
    if not seen:
        return Taught([], edit)
    return Taught(add_topic(index=index, key=key, seen=seen, expert=expert, token=token).decisions, edit)


@transaction.atomic
def undo_teaching(*, index: Index, token: UUID, edit: TopicEdit | None, expert: User) -> None:
    if edit:
        if role_in(expert, index) < Role.ADMIN:
            raise PermissionDenied(_("Only an admin can change a scope note."))
        undo_edit(edit=edit, by=expert)
    undo_batch(index=index, batch=token, expert=expert)


def _add_words(tree: Tree, *, key: str, words: Sequence[str]) -> Change:
    """They join the note as it is now, so a colleague's change to it stays."""
    topic = edits.live_topic(tree, key)
    note, added = topic.description.rstrip(), ", ".join(_new_words(topic, words))
    joint = "" if not note or not added else " " if re.search(r"[.,;:]$", note) else ", "
    if len(words) > MOST_WORDS or max(map(len, words)) > LONGEST_WORD or len(note + added) > edits.LONGEST_DESCRIPTION:
        raise ValidationError(_("That would make the scope note too long. Nothing was saved."))
    return edits.change(tree, key=key, description=note + joint + added if added else topic.description)


def _new_words(topic: Topic, words: Sequence[str]) -> list[str]:
    known = set(words_of(f"{topic.label} {topic.description}"))
    return [word for word in dict.fromkeys(words) if not known.issuperset(words_of(word))]


def _spread_over(units: QuerySet[Unit]) -> QuerySet[Unit]:
    ids = list(units.values_list("pk", flat=True))
    return Unit.objects.filter(pk__in=ids[:: 1 + len(ids) // BACKGROUND])
