"""What changed in the law, by index, topic and act. Pages, feeds, mail, the API and the export all read it here."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from legalindex.accounts.models import Viewer
from legalindex.hints import among, listed
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import IndexEntry, Origin, Unit
from legalindex.indexing.reading.counts import subtree_ids
from legalindex.indexing.reading.visibility import entries_of_open_codes, entries_open_to, repealed_units_in
from legalindex.legislation.access import codes_shown_in
from legalindex.legislation.changes import changes_in_force, with_texts
from legalindex.legislation.models import Change, Code, Wording
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of

# Up to this many, it is quicker to list a topic's entries than to look each change up among them.
_FEW_ENTRIES = 3000
# A field of Change, and its value in the changes that a filing is about.
_Holder = tuple[str, int | None]


@dataclass(frozen=True)
class Subject:
    """What a list of changes is about. With nothing set it is the whole site. A topic comes with its index."""

    index: Index | None = None
    topic: Topic | None = None
    code: Code | None = None

    def __str__(self) -> str:
        return str(self.code or self.topic or self.index or "")

    def address(self, page: str = "changes") -> str:
        """The address of its "changes", their "feed" or the form to "follow" it."""
        if self.code:
            return reverse(f"{page}-of-code", args=[self.code.key])
        if self.index and self.topic:
            return reverse(f"{page}-of-topic", args=[self.index.slug, self.topic.key])
        return reverse(f"{page}-of-index", args=[self.index.slug]) if self.index else reverse(f"{page}-of-site")


@dataclass
class ReportedChange:
    change: Change
    # Those that a person chose. A repealed article has the ones that it last had.
    topics: list[Topic] = field(default_factory=list)
    # Those that the machine filed it under.
    provisional_topics: list[Topic] = field(default_factory=list)

    def get_absolute_url(self) -> str:
        return reverse("change", args=[self.change.pk])

    @property
    def known_at(self) -> datetime.datetime:
        return _known_at(self.change)

    @property
    def title(self) -> str:
        return _("%(kind)s: %(article)s") % {"kind": self.change.label, "article": self.change.placement}

    @property
    def topic_names(self) -> str:
        """As plain text, for mail."""
        unchecked = (f"{topic}: {_('filed by machine, unchecked')}" for topic in self.provisional_topics)
        return "; ".join([*map(str, self.topics), *unchecked])

    @property
    def when(self) -> str:
        if self.change.day is None:
            return _("From an unknown day")
        day = date_format(self.change.day, "j F Y")
        return (_("The whole act was repealed on %(day)s") if self.change.with_act else _("From %(day)s")) % {
            "day": day
        }

    @property
    def hides_earlier_text(self) -> bool:
        """The edition before is closed to the viewer, so there is no redline."""
        return self.change.before_id is not None and not getattr(self.change, "before_is_open", False)

    @property
    def texts(self) -> tuple[str, str]:
        """Before and after. Where the earlier text is hidden, both are the later one."""
        change = self.change
        after = whole_text(change.after.wording) if change.after and change.kind != Change.Kind.REPEALED else ""
        if self.hides_earlier_text:
            return after, after
        return whole_text(change.before.wording) if change.before else "", after

    @property
    def earlier_label(self) -> str:
        """Such as "Article 5", if an amended article had another number."""
        before, after = self.change.before, self.change.after
        return (
            before.label if before and after and before.number != after.number and not self.hides_earlier_text else ""
        )


def whole_text(wording: Wording) -> str:
    return "\n".join(filter(None, [wording.heading, wording.text]))


def changes_about(
    viewer: Viewer, subject: Subject, *, since: datetime.date | None = None, until: datetime.date | None = None
) -> QuerySet[Change]:
    """New, amended and repealed articles up to today, the latest first."""
    changes = changes_in_force(viewer, since=since, until=until).filter(is_about(viewer, subject))
    # One act has few enough to sort those of a day into reading order.
    return changes.order_by("-in_force_from", "-edition", "pk") if subject.code else changes


def recent_changes(viewer: Viewer, count: int = 5) -> list[ReportedChange]:
    """The latest on the whole site, without their topics."""
    return list(map(ReportedChange, with_texts(changes_in_force(viewer))[:count]))


def latest_news(viewer: Viewer, subject: Subject, count: int) -> list[ReportedChange]:
    """For feeds. An amendment that was added today is news even if it took force long ago."""
    changes = changes_about(viewer, subject)
    ids = {pk for rows in (changes, changes.order_by("-pk")) for pk in rows.values_list("pk", flat=True)[:count]}
    found = sorted(changes_in_force(viewer).filter(pk__in=listed(ids)), key=lambda one: (_known_at(one), one.pk))
    newest = changes_in_force(viewer).filter(pk__in=listed([change.pk for change in found[-count:]]))
    return report_changes(viewer, with_texts(newest), subject.index)


def is_about(viewer: Viewer, subject: Subject) -> Q:
    """A condition on changes. The caller has made sure that the viewer may read the subject's index."""
    condition = Q(code=subject.code) if subject.code else Q()
    if subject.index:
        condition &= Q(code__in=codes_shown_in(viewer, subject.index).values("pk"))
        if subject.topic:
            condition &= _is_under(viewer, tree_of(subject.index), subject.topic)
    return condition


def is_news_since(moment: datetime.datetime) -> Q:
    """A condition on changes: the library learned of it since then, or it has taken force since."""
    return Q(recorded_at__gte=moment) | Q(in_force_from__gt=timezone.localdate(moment))


def report_changes(viewer: Viewer, changes: Iterable[Change], index: Index | None = None) -> list[ReportedChange]:
    """A page of changes with their topics, in one index or in all that the viewer may read."""
    rows = list(changes)
    if not rows:
        return []
    codes = {change.code_id for change in rows}
    indexes = [index] if index else indexes_open_to(viewer).filter(codes__in=codes).distinct().order_by("pk")
    reported = list(map(ReportedChange, rows))
    for each in indexes:
        shown = set(codes_shown_in(viewer, each).filter(pk__in=codes).values_list("pk", flat=True))
        add_topics([row for row in reported if row.change.code_id in shown], each, entries_open_to(viewer))
    return reported


def add_topics(reported: Sequence[ReportedChange], index: Index, entries: QuerySet[IndexEntry]) -> None:
    """Give changes of an index's codes their topics in it. The topics of a whole act go for each of its articles."""
    tree = tree_of(index)
    articles, codes = {row.change.article_id for row in reported}, {row.change.code_id for row in reported}
    wanted = Unit.objects.filter(article__in=listed(articles)).values("pk")
    whole = Unit.objects.filter(index=index, code__in=listed(codes), article=None).values("pk")
    units = listed([row["pk"] for row in wanted.union(whole, all=True)])
    filed: defaultdict[_Holder, list[tuple[int, bool]]] = defaultdict(list)
    for code, article, topic, origin in entries.filter(unit__in=units).values_list(
        "unit__code", "unit__article", "topic", "origin"
    ):
        filed[("article", article) if article else ("code", code)].append((topic, origin == Origin.MACHINE))
    for holder, topic_ids in _repealed_filings(repealed_units_in(index).filter(pk__in=units)):
        filed[holder] += [(pk, False) for pk in topic_ids]
    for row in reported:
        holders = [("code", row.change.code_id), ("article", row.change.article_id), ("before", row.change.before_id)]
        found = sorted(pair for holder in holders for pair in filed.get(holder, ()) if pair[0] in tree.by_id)
        row.topics += current_topics(tree, (pk for pk, by_machine in found if not by_machine))
        provisional = current_topics(tree, (pk for pk, by_machine in found if by_machine))
        row.provisional_topics += [topic for topic in provisional if topic not in row.topics]


def _known_at(change: Change) -> datetime.datetime:
    """When it was both in force and in the library."""
    if change.in_force_from <= timezone.localdate(change.recorded_at):
        return change.recorded_at
    return timezone.make_aware(datetime.datetime.combine(change.in_force_from, datetime.time.min))


def _repealed_filings(units: QuerySet[Unit]) -> Iterable[tuple[_Holder, list[int]]]:
    """A paragraph that is gone counts only for the change that removed it, since its article may live on."""
    rows = units.values_list("code", "article", "placement", "paragraph", "decision__topics")
    for code, article, placement, paragraph, topic_ids in rows:
        if paragraph:
            yield ("before", placement), topic_ids
        else:
            yield ("article", article) if article else ("code", code), topic_ids


def _is_under(viewer: Viewer, tree: Tree, topic: Topic) -> Q:
    below = set(subtree_ids(tree, topic))
    entries = entries_of_open_codes(viewer)
    if IndexEntry.objects.filter(topic__in=listed(below))[_FEW_ENTRIES:].exists():
        entries = entries.filter(among("topic", below))
        condition = Q(Exists(entries.filter(unit__article=OuterRef("article"))))
    else:
        entries = entries.filter(topic__in=listed(below))
        condition = Q(article__in=entries.values("unit__article"))
    if tree.index.units.filter(article=None).exists():
        condition |= Q(code__in=entries.filter(unit__article=None).values("unit__code"))
    # Decisions name the topics of their time, which may since have been merged into these.
    merged = {pk for pk, each in tree.by_id.items() if (heir := tree.successor(each)) and heir.id in below}
    repealed: defaultdict[str, set[int]] = defaultdict(set)
    for (name, pk), topic_ids in _repealed_filings(repealed_units_in(tree.index)):
        if pk and not merged.isdisjoint(topic_ids):
            repealed[name].add(pk)
    for name, ids in repealed.items():
        condition |= Q(**{f"{name}__in": listed(ids)})
    return condition
