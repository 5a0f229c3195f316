from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.formats.parsed import ParsedTree
from legalindex.topics.locks import editing_tree
from legalindex.topics.models import Index, Topic, TopicEdit


def create_index(*, slug: str, title: str, unit: str = Index.UnitKind.ARTICLE, description: str = "") -> Index:
    index = Index(slug=slug, title=title, unit=unit, description=description)
    index.full_clean()
    index.save()
    return index


def update_index(*, index: Index, **fields: Any) -> None:
    # As a tree edit, because each cached tree carries its index's settings.
    with editing_tree(index):
        Index.objects.filter(pk=index.pk).update(**fields)
        index.refresh_from_db()


def add_topic(*, index: Index, label: str, parent: Topic | None, description: str = "", by: User | None) -> Topic:
    with editing_tree(index) as tree:
        stem = slugify(label)[:50] or "topic"
        keys = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(tree.by_key) + 2))
        topic = Topic.objects.create(
            index=index,
            key=next(key for key in keys if key not in tree.by_key),
            parent=parent,
            position=len(tree.by_id),
            label=label,
            description=description,
        )
        changes = {topic.key: {"before": None, "after": {"label": label, "parent_id": topic.parent_id}}}
        TopicEdit.objects.create(index=index, action="add", changes=changes, made_by=by)
    return topic


def change_topic(*, topic: Topic, label: str, description: str, parent: Topic | None, by: User | None) -> None:
    with editing_tree(topic.index) as tree:
        topic = tree.by_id[topic.pk]
        if parent and topic in [*tree.ancestors(tree.by_id[parent.pk]), parent]:
            raise ValidationError(
                _('"%(topic)s" cannot go under "%(parent)s", which is part of it.') % {"topic": topic, "parent": parent}
            )
        after = {"label": label, "description": description, "parent_id": parent.pk if parent else None}
        before = {field: getattr(topic, field) for field in after}
        Topic.objects.filter(pk=topic.pk).update(**after)
        changes = {topic.key: {"before": before, "after": after}}
        TopicEdit.objects.create(index=topic.index, action="change", changes=changes, made_by=by)


def load_tree(*, index: Index, parsed: ParsedTree, by: User | None) -> int:
    """Add the file's new topics and update the known ones; topics that it lacks stay. Returns how many changed."""
    with editing_tree(index) as tree:
        ids = {key: topic.pk for key, topic in tree.by_key.items()}
        new = [Topic(index=index, key=row.key) for row in parsed.topics if row.key not in ids]
        ids |= {topic.key: topic.pk for topic in Topic.objects.bulk_create(new)}
        changed, changes = [], {}
        for position, row in enumerate(parsed.topics):
            after = {"label": row.label, "description": row.description, "parent_id": ids.get(row.parent or "")}
            known = tree.by_key.get(row.key)
            before = {field: getattr(known, field) for field in after} if known else None
            if before != after:
                changed.append(Topic(index=index, key=row.key, position=position, **after))
                changes[row.key] = {"before": before, "after": after}
        Topic.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["index", "key"],
            update_fields=["label", "description", "parent", "position"],
        )
        if changes:
            TopicEdit.objects.create(index=index, action="import", changes=changes, made_by=by)
    return len(changes)
