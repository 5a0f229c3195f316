"""Texts that an admin attaches to a topic, only for the model to learn from."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.formats.parsed import FormatError
from legalindex.indexing.filing.retraining import request_training
from legalindex.learning.models import SupportDocument
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of

# The largest in the 2013 paper has half a million.
LONGEST_DOCUMENT = 2_000_000


def documents_of(index: Index) -> QuerySet[SupportDocument]:
    """With their `length`, and without their text."""
    documents = SupportDocument.objects.filter(topic__index=index).select_related("topic").defer("text")
    return documents.annotate(length=Length("text")).order_by("topic", "pk")


def taught_topic(tree: Tree, document: SupportDocument) -> Topic | None:
    """A document follows a merge. It is idle while its topic is retired or closed to filing."""
    topic = tree.successor(tree.by_id[document.topic_id]) if document.topic_id in tree.by_id else None
    return topic if topic and tree.is_fileable(topic) else None


def text_in(data: bytes, name: str) -> str:
    """The words of a file in any format that codes are read from."""
    from legalindex.formats.codes import read_plain_text

    try:
        return read_plain_text(data, name)
    except FormatError as fault:
        raise ValidationError(str(fault)) from fault


@transaction.atomic
def add_document(*, index: Index, topic_key: str, text: str, title: str = "", by: User | None) -> SupportDocument:
    """Adding the same text to a topic twice adds it once."""
    tree, text = tree_of(index), text.replace("\r\n", "\n").strip()
    if (topic := tree.by_key.get(topic_key)) is None:
        raise ValidationError(_('This index has no topic "%s". Nothing was saved.') % topic_key)
    if not tree.is_fileable(topic):
        raise ValidationError(_('Nothing can be filed under "%s", so it is never suggested. Choose another.') % topic)
    if not any(map(str.isalpha, text)):
        raise ValidationError(_("The document has no text. Nothing was saved."))
    if len(text) > LONGEST_DOCUMENT:
        raise ValidationError(_("The document has more than two million characters. Add the parts that matter."))
    if same := SupportDocument.objects.filter(topic=topic, text=text).first():
        return same
    title = title or Truncator(" ".join(text[:200].split())).chars(70)
    document = SupportDocument.objects.create(topic=topic, title=title, text=text, created_by=by)
    log_action(by=by, action=gettext_noop("added a support document"), subject=title, index_id=index.pk)
    request_training(index)
    return document


@transaction.atomic
def remove_document(*, document: SupportDocument, by: User | None) -> None:
    index = document.topic.index
    log_action(by=by, action=gettext_noop("removed a support document"), subject=document.title, index_id=index.pk)
    document.delete()
    request_training(index)
