"""Readers' selections. A link to one gives no right to read: each viewer sees only the items that are open to them."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import User, Viewer
from legalindex.hints import listed
from legalindex.indexing.models import IndexEntry
from legalindex.legislation.access import codes_open_to, placements_open_to
from legalindex.legislation.changes import changes_in_force
from legalindex.legislation.models import Change, Code, Placement
from legalindex.legislation.queries import placements_by_id
from legalindex.publishing.changes import Subject, is_about, is_news_since
from legalindex.publishing.limits import HourlyLimit
from legalindex.publishing.models import Selection, SelectionItem
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

MOST_ITEMS, LONGEST_NOTE, LONGEST_NAME = 500, 1000, 120
# Each takes a query of its own to count, and to find its changes.
MOST_TOPICS = 50
MOST_SELECTIONS = 200
# For those who are not signed in.
NEW_SELECTIONS, EDITS = HourlyLimit("new selections", 20), HourlyLimit("edits of selections", 600)


class Target(NamedTuple):
    """What is selected. Forms send it as text, such as "article:12"."""

    # "topic", "code" or "article".
    kind: str
    pk: int

    def __str__(self) -> str:
        return f"{self.kind}:{self.pk}"


@dataclass(frozen=True)
class Selected:
    """A target as it stands today. An article's `placement` is its text in force, or else the nearest to that."""

    target: Target
    index: Index | None = None
    topic: Topic | None = None
    code: Code | None = None
    placement: Placement | None = None

    def __str__(self) -> str:
        return f"{self.placement}, {self.placement.code}" if self.placement else str(self.topic or self.code)

    def get_absolute_url(self) -> str:
        if self.placement:
            return reverse("article-page", args=[self.placement.article_id])
        named = self.topic or self.code
        assert named is not None
        return named.get_absolute_url()

    @property
    def is_over(self) -> bool:
        """A retired topic, or an act or article that is not in force."""
        if self.placement:
            return not self.placement.current or self.placement.repealed or self.placement.code.repealed
        return not self.topic.is_live if self.topic else bool(self.code and self.code.repealed)


def read_targets(texts: Iterable[str]) -> list[Target]:
    """Whatever names no target is left out."""
    parts = (text.partition(":") for text in texts)
    kinds = ("topic", "code", "article")
    found = (Target(kind, int(pk)) for kind, _colon, pk in parts if kind in kinds and pk.isdecimal() and len(pk) < 18)
    return list(dict.fromkeys(found))


def target_of(item: SelectionItem) -> Target | None:
    """None once it has been removed from the site, as by the reversal of its import."""
    ids = {"topic": item.topic_id, "code": item.code_id, "article": item.article_id}
    return next((Target(kind, pk) for kind, pk in ids.items() if pk), None)


def look_up(viewer: Viewer, targets: Sequence[Target]) -> dict[Target, Selected]:
    """Those that are open to the viewer, in the order given."""
    if len(targets) > MOST_ITEMS:
        raise ValidationError(_("A selection holds at most %(most)d items. Nothing was added.") % {"most": MOST_ITEMS})
    topics, codes, articles = ([t.pk for t in targets if t.kind == kind] for kind in ("topic", "code", "article"))
    found = [Selected(Target("code", code.pk), code=code) for code in codes_open_to(viewer).filter(pk__in=codes)]
    for index in indexes_open_to(viewer).filter(topics__in=topics).distinct():
        tree = tree_of(index)
        own = (tree.by_id[pk] for pk in topics if pk in tree.by_id)
        found += [Selected(Target("topic", topic.pk), index, tree.successor(topic) or topic) for topic in own]
    found += [Selected(Target("article", each.article_id), placement=each) for each in _placements(viewer, articles)]
    by_target = {each.target: each for each in found}
    return {target: by_target[target] for target in targets if target in by_target}


def items_of(viewer: Viewer, selection: Selection) -> list[tuple[SelectionItem, Selected | None]]:
    """Topics, then acts, then articles act by act. Last, with None, come those that are closed or gone."""
    targets = {item: target_of(item) for item in selection.items.order_by("pk")}
    found = look_up(viewer, list(filter(None, targets.values())))
    rows = [(item, found.get(target) if target else None) for item, target in targets.items()]
    return sorted(rows, key=lambda row: _order(row[1]))


def changes_since(
    viewer: Viewer,
    selection: Selection,
    rows: Iterable[tuple[SelectionItem, Selected | None]],
    day: datetime.date | None = None,
) -> QuerySet[Change]:
    """From a day on. Without one, those that have not been marked as checked. `rows` are from `items_of`.

    What was checked is recorded change by change, because a change can become news late: when a new article is filed
    under the topic, or when an act is published again.
    """
    groups = defaultdict(list)
    for item, selected in rows:
        if selected:
            groups[None if day else item.watched_since].append(selected)
    condition = Q(pk__in=[])
    for since, group in groups.items():
        condition |= _is_about_any(viewer, group) & (is_news_since(since) if since else Q())
    changes = changes_in_force(viewer, since=day).filter(condition)
    return changes if day else changes.exclude(pk__in=listed(selection.checked_changes))


def selection_with(token: UUID) -> Selection | None:
    return Selection.objects.filter(token=token).first()


def selection_with_key(key: UUID) -> Selection | None:
    return Selection.objects.filter(key=key).first()


def own_selections(viewer: Viewer, keys: Collection[UUID] = ()) -> QuerySet[Selection]:
    """The viewer's own, and those whose key they hold. Each has its number of items as `size`."""
    own = Q(key__in=keys) | Q(owner=viewer) if isinstance(viewer, User) else Q(key__in=keys)
    return Selection.objects.filter(own).annotate(size=Count("items")).order_by("name", "pk")


def may_edit(viewer: Viewer, selection: Selection, keys: Collection[UUID] = ()) -> bool:
    return selection.key in keys or (isinstance(viewer, User) and selection.owner_id == viewer.pk)


def count_use(viewer: Viewer, caller: str, *, creates: bool = False) -> None:
    """Call it before any change. It refuses a visitor who is past a limit."""
    if not isinstance(viewer, User):
        (NEW_SELECTIONS if creates else EDITS).count(caller)


@transaction.atomic
def create_selection(
    *, viewer: Viewer, name: str, targets: Sequence[Target] = (), key: UUID | None = None
) -> Selection:
    """A form brings its own `key`, so that sending it twice makes one selection."""
    owner = viewer if isinstance(viewer, User) else None
    if owner and owner.selections.count() >= MOST_SELECTIONS:
        raise ValidationError(_("You have %(most)d selections. Delete one first.") % {"most": MOST_SELECTIONS})
    fields = {"name": " ".join(name.split()), "owner": owner}
    selection = (
        Selection.objects.get_or_create(key=key, defaults=fields)[0] if key else Selection.objects.create(**fields)
    )
    add_items(viewer=viewer, selection=selection, targets=targets)
    return selection


@transaction.atomic
def add_items(*, viewer: Viewer, selection: Selection, targets: Sequence[Target]) -> None:
    """All or none. What it has already keeps its note."""
    if len(look_up(viewer, targets)) < len(set(targets)):
        raise ValidationError(_("Some of this is no longer on the site. Nothing was added."))
    if (stored := Selection.objects.select_for_update().filter(pk=selection.pk).first()) is None:
        raise ValidationError(_("This selection has been deleted. Nothing was added."))
    public = look_up(AnonymousUser(), targets)
    shared = {"selection": selection, "watched_since": stored.checked_at}
    items = [
        SelectionItem(public_title=str(public.get(each, "")), **shared, **{f"{each.kind}_id": each.pk})
        for each in targets
    ]
    SelectionItem.objects.bulk_create(items, ignore_conflicts=True)
    if selection.items.count() > MOST_ITEMS or selection.items.exclude(topic=None).count() > MOST_TOPICS:
        message = _("A selection holds at most %(most)d items, of which %(topics)d topics. Nothing was added.")
        raise ValidationError(message % {"most": MOST_ITEMS, "topics": MOST_TOPICS})


def set_note(*, selection: Selection, item_id: int, note: str, seen: str | None = None) -> None:
    """`seen` is the note that the form showed. If someone has changed it since, theirs is not overwritten."""
    items = selection.items.filter(pk=item_id)
    if not (items if seen is None else items.filter(note__in=[seen, note])).update(note=note):
        message = _("This item was changed or removed meanwhile, so your note was not saved. It was: %(note)s")
        raise ValidationError(message % {"note": note})


def remove_item(*, selection: Selection, item_id: int, seen: str | None = None) -> None:
    """`seen` is the note that the form showed. An item whose note has changed since stays."""
    items = selection.items.filter(pk=item_id)
    (items if seen is None else items.filter(note=seen)).delete()
    if items.exists():
        raise ValidationError(_("This item’s note was changed meanwhile, so the item was not removed."))


def rename(*, selection: Selection, name: str) -> None:
    Selection.objects.filter(pk=selection.pk).update(name=" ".join(name.split()))


@transaction.atomic
def mark_checked(*, viewer: Viewer, selection: Selection, at: datetime.datetime | None = None) -> None:
    """`at` is when the list of changes was drawn, so that one which came after it is not passed over."""
    at, rows = min(at or timezone.now(), timezone.now()), Selection.objects.filter(pk=selection.pk)
    if stored := rows.select_for_update().filter(checked_at__lt=at).first():
        filed_later = Exists(IndexEntry.objects.filter(unit__article=OuterRef("article"), filed_at__gt=at))
        came_later = is_news_since(at) | Q(filed_later, kind=Change.Kind.NEW)
        seen = changes_since(viewer, stored, items_of(viewer, stored)).exclude(came_later)
        rows.update(checked_at=at, checked_changes=[*stored.checked_changes, *seen.values_list("pk", flat=True)])


def delete_selection(selection: Selection) -> None:
    Selection.objects.filter(pk=selection.pk).delete()


def adopt(*, user: User, keys: Collection[UUID]) -> None:
    """What someone selected before they signed in becomes theirs."""
    Selection.objects.filter(key__in=keys, owner=None).update(owner=user)


def _is_about_any(viewer: Viewer, selected: Collection[Selected]) -> Q:
    condition = Q(code__in=[each.target.pk for each in selected if each.code])
    condition |= Q(article__in=[each.target.pk for each in selected if each.placement])
    for each in selected:
        if each.topic:
            condition |= is_about(viewer, Subject(each.index, each.topic))
    return condition


def _placements(viewer: Viewer, article_ids: Collection[int]) -> Iterable[Placement]:
    rows = placements_open_to(viewer).filter(article__in=article_ids).order_by("edition__in_force_from", "edition")
    today, best = timezone.localdate(), dict[int, int]()
    for article, pk, day in rows.values_list("article", "pk", "edition__in_force_from"):
        if day <= today or article not in best:
            best[article] = pk
    return placements_by_id(list(best.values())).values()


def _order(selected: Selected | None) -> tuple[int, str, int]:
    if selected is None:
        return 3, "", 0
    if selected.placement:
        return 2, selected.placement.code.title, selected.placement.position
    return (0 if selected.topic else 1), str(selected), 0
