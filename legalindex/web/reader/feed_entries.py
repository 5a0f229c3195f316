from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from legalindex.formats.writing import xml_safe
from legalindex.indexing.models import Origin
from legalindex.publishing.changes import Subject, latest_news
from legalindex.web.access import Request
from legalindex.web.difference import brief_difference

CHANGES_IN_A_FEED = 200


def add_changes(feed: Atom1Feed, request: Request, subject: Subject) -> None:
    """An entry for each recent change, with its redline."""
    for row in latest_news(request.user, subject, CHANGES_IN_A_FEED):
        address = request.build_absolute_uri(row.get_absolute_url())
        redline = mark_safe(brief_difference(*row.texts).replace("\n", "<br>"))
        note = f" [{Origin.MACHINE.label}]" if subject.topic and row.provisional_topics else ""
        feed.add_item(
            title=xml_safe(f"{row.title} · {row.change.code}{note}"),
            link=address,
            description=xml_safe(format_html("<p>{}</p><p>{}</p>", row.when, redline)),
            unique_id=address,
            updateddate=row.known_at,
            categories=[xml_safe(str(topic)) for topic in row.topics],
        )
