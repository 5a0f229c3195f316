"""Mailing each subscriber the public changes that they have not yet been told of.

What was sent is recorded change by change, because a change can become news late: when its edition is published, or
when a new article is filed under the topic. SMTP cannot say whether a message arrived if the process dies just as the
server accepts it. That one message is then sent again under the same Message-ID, by which mailboxes drop the copy.
"""

import hashlib
import logging
from collections.abc import Collection
from itertools import groupby
from smtplib import SMTPDataError, SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy, ngettext

from legalindex.hints import listed
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.legislation.changes import changes_in_force, with_texts
from legalindex.legislation.models import Change
from legalindex.publishing.changes import changes_about, is_news_since, report_changes
from legalindex.publishing.following import PERIODS, VISITOR, follows_of
from legalindex.publishing.mail import compose
from legalindex.publishing.models import Digest, Subscriber

logger = logging.getLogger(__name__)
SEND_DIGESTS = JobKind("send-digests", gettext_lazy("Mailing what changed"))
# Beyond this many, a digest gives their number and a link to the rest.
MOST_LISTED = 100


def request_digests() -> None:
    if settings.SENDS_MAIL and Subscriber.objects.filter(due_at__lte=timezone.now()).exists():
        request_job(SEND_DIGESTS)


@SEND_DIGESTS.handler
def send_digests(progress: Progress) -> None:
    """While the mail server is away this fails, and the next run takes up where it stopped."""
    due = list(Subscriber.objects.filter(due_at__lte=timezone.now()).order_by("due_at"))
    for done, subscriber in enumerate(due):
        progress(done / len(due))
        try:
            _send_digest(subscriber)
        except (SMTPRecipientsRefused, SMTPDataError) as refusal:
            # One full or closed mailbox must not hold up the others. Its changes wait for its next digest.
            logger.warning("A digest for subscriber %s was refused: %s", subscriber.pk, type(refusal).__name__)
            subscriber.digests.filter(sent_at=None).delete()
            _schedule_next(subscriber)


def _send_digest(subscriber: Subscriber) -> None:
    news = _news_for(subscriber)
    if not news:
        _schedule_next(subscriber)
        return
    # Opened first, so that nothing is stored during an outage, and the digest after it has all that came meanwhile.
    with get_connection() as connection:
        if (digest := _digest_of(subscriber, news)) is None:
            return
        with translation.override(subscriber.language):
            connection.send_messages([_message(subscriber, digest)])
        with transaction.atomic():
            Digest.objects.filter(pk=digest.pk).update(sent_at=timezone.now())
            _schedule_next(subscriber)


def _news_for(subscriber: Subscriber) -> dict[int, str]:
    """The changes that are public now, and that no digest has carried: their fingerprints by their ids."""
    found: set[int] = set()
    for follow, subject in follows_of(subscriber):
        if subject:
            is_news = is_news_since(follow.created_at) | Q(edition__in=listed(follow.private_editions))
            found.update(changes_about(VISITOR, subject).filter(is_news).values_list("pk", flat=True))
    sent = subscriber.digests.exclude(sent_at=None)
    news = _fingerprints(found.difference(*sent.values_list("changes", flat=True)))
    told = set().union(*sent.values_list("fingerprints", flat=True)) if news else set()
    return {pk: fingerprint for pk, fingerprint in news.items() if fingerprint not in told}


def _fingerprints(change_ids: Collection[int]) -> dict[int, str]:
    said = ["code__key", "kind", "in_force_from", "before__key", "after__key", "after__wording__heading"]
    rows = Change.objects.filter(pk__in=listed(change_ids)).values_list("pk", *said, "after__wording__text")
    return {pk: hashlib.blake2s(repr(row).encode(), digest_size=8).hexdigest() for pk, *row in rows.iterator()}


@transaction.atomic
def _digest_of(subscriber: Subscriber, news: dict[int, str]) -> Digest | None:
    """One that was cut off goes again, less what has been withdrawn since. None if the subscriber has just left."""
    if not Subscriber.objects.select_for_update().filter(pk=subscriber.pk).first():
        return None
    digest = subscriber.digests.filter(sent_at=None).first() or Digest(subscriber=subscriber, changes=[])
    if still_news := news.keys() & digest.changes:
        digest.changes = sorted(still_news)
    else:
        subscriber.digests.filter(sent_at=None).delete()
        digest = Digest(subscriber=subscriber, changes=sorted(news))
    digest.fingerprints = [news[pk] for pk in digest.changes]
    digest.save()
    return digest


def _schedule_next(subscriber: Subscriber) -> None:
    """At the same hour as before, however late this one was."""
    period = PERIODS[subscriber.frequency]
    missed = (timezone.now() - subscriber.due_at) // period
    Subscriber.objects.filter(pk=subscriber.pk).update(due_at=subscriber.due_at + (missed + 1) * period)


def _message(subscriber: Subscriber, digest: Digest) -> EmailMessage:
    count = len(digest.changes)
    leave = settings.SITE_URL + reverse("stop-following", args=[subscriber.secret])
    context = {
        "acts": _by_act(digest.changes),
        "more": max(count - MOST_LISTED, 0),
        "subjects": [subject for _follow, subject in follows_of(subscriber) if subject],
        "manage": settings.SITE_URL + reverse("following", args=[subscriber.secret]),
        "leave": leave,
    }
    subject = ngettext(
        "%(count)d change in the law that you follow", "%(count)d changes in the law that you follow", count
    )
    message = compose(to=subscriber.email, subject=subject % {"count": count}, template="digest", context=context)
    message.extra_headers |= {
        "Message-ID": f"<{digest.message_id}@{urlsplit(settings.SITE_URL).hostname}>",
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    return message


def _by_act(change_ids: Collection[int]) -> list[tuple[str, str, list]]:
    """Each act's title and day, with its changes."""
    changes = changes_in_force(VISITOR).filter(pk__in=listed(change_ids)).order_by("-in_force_from", "code", "pk")
    rows = report_changes(VISITOR, with_texts(changes)[:MOST_LISTED])
    return [
        (code.title, when, list(own)) for (code, when), own in groupby(rows, lambda row: (row.change.code, row.when))
    ]
