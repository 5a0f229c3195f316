from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html_join
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.formats.writing import xml_safe
from legalindex.indexing.models import Origin
from legalindex.indexing.reading.counts import Filings, units_by_id
from legalindex.publishing.changes import Subject
from legalindex.publishing.identity import site_identity
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, for_index
from legalindex.web.reader.feed_entries import add_changes
from legalindex.web.reader.topics import opening_of, unit_address

LENGTH = 50


@for_index(Role.VISITOR)
def topic_feed(request: Request, index: Index, key: str) -> HttpResponse:
    """What most recently changed, or was filed, under a topic and its subtopics."""
    tree = tree_of(index)
    if (topic := tree.standing_for(key)) is None:
        raise Http404
    if topic.key != key:
        return redirect("topic-feed", index.slug, topic.key)
    filings = Filings(request.user, tree)
    newest = filings.newest(topic, LENGTH)
    units = units_by_id(newest)
    identity = site_identity()
    feed = Atom1Feed(
        title=xml_safe(f"{topic} · {index}"),
        link=request.build_absolute_uri(topic.get_absolute_url()),
        description=None,
        author_name=xml_safe(identity.name if identity.is_named else index.title),
        subtitle=_("Changed or newly filed under this topic"),
        language=get_language(),
        feed_url=request.build_absolute_uri(request.path),
    )
    add_changes(feed, request, Subject(index, topic))
    for pk, filed_at in newest.items():
        if (unit := units.get(pk)) is None:
            continue
        notes = [str(Origin.MACHINE.label)] if pk in filings.provisional else []
        notes += [_("Not yet rechecked")] if unit.recheck else []
        title = f"{unit} · {unit.code}" if unit.placement else str(unit)
        feed.add_item(
            title=xml_safe(title + "".join(f" [{note}]" for note in notes)),
            link=request.build_absolute_uri(unit_address(unit)),
            description=format_html_join("", "<p>{}</p>", [(xml_safe(opening_of(unit)),)]),
            unique_id=request.build_absolute_uri(f"{index.get_absolute_url()}#unit-{pk}"),
            updateddate=filed_at,
        )
    feed.items.sort(key=lambda item: item["updateddate"], reverse=True)
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)
