"""An index in the classifier's terms."""

import re
from collections import defaultdict
from dataclasses import replace

from django.db.models import Case, F, QuerySet, When

from classifier import corpus
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Unit
from legalindex.learning.models import SupportDocument
from legalindex.learning.support import taught_topic
from legalindex.legislation.models import Chapter, Placement, Wording
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree

# Only the opening of a unit is read, so a long support document is learned in passages that end at a space.
PASSAGE = re.compile(r"\S.{0,7999}(?=\s|$)|\S{1,8000}", re.DOTALL)


def classifier_topics(tree: Tree) -> list[corpus.Topic]:
    return [
        corpus.Topic(
            key=topic.key,
            parent=tree.by_id[topic.parent_id].key if topic.parent_id else None,
            label=topic.label,
            description=topic.description,
            synonyms=(*topic.synonyms, *topic.labels.values()),
            fileable=tree.is_fileable(topic),
        )
        for topic in tree.below()
    ]


def units_to_file(index: Index) -> QuerySet[Unit]:
    return index.units.exclude(stage=Unit.Stage.OUT)


def classifier_units(tree: Tree, units: QuerySet[Unit]) -> dict[int, corpus.Unit]:
    """By unit id, in reading order. A unit that was sent back to the queue counts as undecided."""
    rows = units.order_by("code", "position", F("start").asc(nulls_first=True), "pk").values_list(
        "pk",
        "code__key",
        "code__title",
        "code__language",
        "code__edition",
        "placement",
        "placement__wording__heading",
        "placement__wording",
        Case(When(start=None, then="placement__wording__text")),
        "placement__chapter__path",
        "decision__topics",
        "recheck",
        "start",
        "end",
    )
    found = {}
    whole = _whole_texts(units.filter(article=None))
    # Read apart from the rows, since a join would copy an article's whole text for each of its paragraphs.
    with_parts = Wording.objects.filter(pk__in=units.exclude(start=None).values("placement__wording"))
    article_texts = dict(with_parts.values_list("pk", "text"))
    for (
        pk,
        code,
        title,
        language,
        edition,
        placement,
        heading,
        wording,
        text,
        path,
        decided,
        recheck,
        start,
        end,
    ) in rows.iterator():
        if placement is None:
            text, path = whole[edition]
        elif text is None:
            # An article that was split or amended in the meantime is read now.
            if wording not in article_texts:
                article_texts[wording] = Wording.objects.get(pk=wording).text
            text = article_texts[wording]
        # A decision may name a topic that was added after the tree was read.
        unusable = decided is None or recheck or any(topic not in tree.by_id for topic in decided)
        topics = None if unusable else frozenset(t.key for t in current_topics(tree, decided))
        found[pk] = corpus.Unit(
            code=code,
            text=text[start:end],
            heading=heading or "",
            chapters=tuple(path or ()),
            code_title=title,
            language=language,
            whole_code=placement is None,
            topics=topics,
            key=str(pk),
        )
    return found


def partial_examples(tree: Tree, units: QuerySet[Unit]) -> list[corpus.Unit]:
    """What was ticked for a topic teaches it, like a support document. The unit itself still counts as undecided."""
    partial = units.filter(stage=Unit.Stage.SENT_BACK, recheck=Unit.Recheck.PARTIAL)
    ticked = {
        pk: frozenset(topic.key for topic in current_topics(tree, filter(tree.by_id.__contains__, ids)))
        for pk, ids in partial.values_list("pk", "decision__topics")
    }
    return [
        replace(unit, code=f"partial:{pk}", key="", topics=ticked[pk], support=True)
        for pk, unit in (classifier_units(tree, partial) if ticked else {}).items()
        if ticked.get(pk)
    ]


def support_units(tree: Tree) -> list[corpus.Unit]:
    return [
        corpus.Unit(f"support:{document.pk}", passage, topics=frozenset([topic.key]), support=True)
        for document in SupportDocument.objects.filter(topic__index=tree.index).order_by("pk")
        if (topic := taught_topic(tree, document))
        for passage in PASSAGE.findall(document.text)
    ]


def _whole_texts(units: QuerySet[Unit]) -> dict[int, tuple[str, list[str]]]:
    """The text and chapter titles of whole-code units, by edition."""
    editions = list(units.values_list("code__edition", flat=True))
    lines: defaultdict[int, list[str]] = defaultdict(list)
    titles = defaultdict(list)
    placements = Placement.objects.filter(edition__in=editions).order_by("edition", "position")
    for edition, *wording in placements.values_list("edition", "wording__heading", "wording__text").iterator():
        lines[edition] += filter(None, wording)
    for edition, path in (
        Chapter.objects.filter(edition__in=editions).order_by("position").values_list("edition", "path")
    ):
        titles[edition].append(path[-1])
    return {edition: ("\n".join(lines[edition]), titles[edition]) for edition in editions}
