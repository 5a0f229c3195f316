"""Who follows what by mail. Only what visitors can see may be followed, whoever asks."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.jobs.kinds import QUICK, JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.legislation.access import codes_open_to, editions_open_to
from legalindex.legislation.models import Edition
from legalindex.publishing.changes import Subject
from legalindex.publishing.limits import HourlyLimit
from legalindex.publishing.mail import compose
from legalindex.publishing.models import Follow, Frequency, SignUp, Subscriber
from legalindex.topics.access import indexes_open_to
from legalindex.topics.tree import tree_of

MAIL_CONFIRMATION = JobKind("mail-confirmation", gettext_lazy("Asking a follower to confirm their address"), QUICK)
VISITOR = AnonymousUser()
PERIODS: dict[str, timedelta] = {Frequency.DAILY: timedelta(days=1), Frequency.WEEKLY: timedelta(days=7)}
TIME_TO_CONFIRM = timedelta(days=3)
# The second keeps one mailbox from being flooded from many places, and the third protects the site's good name.
BY_CALLER, BY_EMAIL, BY_ALL = (
    HourlyLimit("sign-ups by caller", 20),
    HourlyLimit("sign-ups by email", 5),
    HourlyLimit("sign-ups", 1000),
)


def sign_up(*, subject: Subject, email: str, frequency: str, caller: str) -> None:
    """Mails a link to confirm. It answers alike whether or not the address is known."""
    if not settings.SENDS_MAIL:
        raise ValidationError(_("This site sends no mail. Use the feed instead."))
    if not is_public(subject):
        raise ValidationError(_("Only what is published can be followed by mail."))
    if subject.code and subject.index:
        raise ValidationError(_("Follow either an act, or an index or one of its topics."))
    email = email.lower()
    for limit, whom in ((BY_CALLER, caller), (BY_EMAIL, email), (BY_ALL, "")):
        limit.count(whom)
    with transaction.atomic():
        request = SignUp.objects.create(
            email=email,
            frequency=frequency,
            language=translation.get_language() or settings.LANGUAGE_CODE,
            index=subject.index,
            topic=subject.topic,
            code_key=subject.code.key if subject.code else "",
        )
        request_job(MAIL_CONFIRMATION, sign_up_id=request.pk)


@MAIL_CONFIRMATION.handler
def mail_confirmation(progress: Progress, *, sign_up_id: int) -> None:
    request = SignUp.objects.filter(pk=sign_up_id).first()
    if request and (subject := subject_of(request)):
        context = {"subject": subject, "link": settings.SITE_URL + reverse("confirm-following", args=[request.secret])}
        with translation.override(request.language):
            compose(to=request.email, subject=_("Confirm your address"), template="confirm", context=context).send()


def sign_up_with(secret: UUID) -> SignUp | None:
    return SignUp.objects.filter(secret=secret, created_at__gt=timezone.now() - TIME_TO_CONFIRM).first()


@transaction.atomic
def confirm(request: SignUp) -> Subscriber:
    """Safe to do twice. The latest choice of frequency and language holds for all that the address follows."""
    first = {"frequency": request.frequency, "due_at": timezone.now() + PERIODS[request.frequency]}
    subscriber, _created = Subscriber.objects.select_for_update().get_or_create(email=request.email, defaults=first)
    named = {"index_id": request.index_id, "topic_id": request.topic_id, "code_key": request.code_key}
    if not subscriber.follows.filter(**named).exists():
        private = Edition.objects.exclude(follows=None).exclude(pk__in=editions_open_to(VISITOR))
        subscriber.follows.create(private_editions=list(private.values_list("pk", flat=True)), **named)
        Subscriber.objects.filter(pk=subscriber.pk).update(language=request.language)
        set_frequency(subscriber=subscriber, frequency=request.frequency)
    return subscriber


def subscriber_with(secret: UUID) -> Subscriber | None:
    return Subscriber.objects.filter(secret=secret).first()


def follows_of(subscriber: Subscriber) -> list[tuple[Follow, Subject | None]]:
    return [(follow, subject_of(follow)) for follow in subscriber.follows.order_by("pk")]


def set_frequency(*, subscriber: Subscriber, frequency: str) -> None:
    due_at = min(subscriber.due_at, timezone.now() + PERIODS[frequency])
    Subscriber.objects.filter(pk=subscriber.pk).update(frequency=frequency, due_at=due_at)


@transaction.atomic
def stop_following(*, subscriber: Subscriber, follow_id: int) -> None:
    subscriber.follows.filter(pk=follow_id).delete()
    if not subscriber.follows.exists():
        leave(subscriber)


@transaction.atomic
def leave(subscriber: Subscriber) -> None:
    """Nothing is kept of the address."""
    SignUp.objects.filter(email=subscriber.email).delete()
    Subscriber.objects.filter(pk=subscriber.pk).delete()


def subject_of(record: SignUp | Follow) -> Subject | None:
    """As it stands today, with merges followed. None while it is private, and for a retired topic."""
    if record.index_id is None:
        code = codes_open_to(VISITOR).filter(key=record.code_key).first()
        return Subject(code=code) if code else None
    if (index := indexes_open_to(VISITOR).filter(pk=record.index_id).first()) is None:
        return None
    if record.topic_id is None:
        return Subject(index)
    tree = tree_of(index)
    topic = tree.successor(tree.by_id[record.topic_id])
    return Subject(index, topic) if topic else None


def is_public(subject: Subject) -> bool:
    if subject.code:
        return codes_open_to(VISITOR).filter(pk=subject.code.pk).exists()
    return subject.index is not None and indexes_open_to(VISITOR).filter(pk=subject.index.pk).exists()


def forget_old_sign_ups() -> None:
    SignUp.objects.filter(created_at__lt=timezone.now() - TIME_TO_CONFIRM).delete()
