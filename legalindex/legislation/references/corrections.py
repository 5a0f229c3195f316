"""What experts say about links. It is kept apart from the references, which are derived and may be made again."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.citations.marked import place_of, surroundings
from legalindex.citations.numbers import number_key
from legalindex.citations.titles import title_words
from legalindex.legislation.models import Alias, Code, LinkCorrection, Placement
from legalindex.legislation.references.library import Library
from legalindex.legislation.references.linking import link_by_new_names, link_own_text
from legalindex.legislation.services import lock_library

LONGEST_WORDS = 400
LONGEST_ALIAS = 300


def corrections_of(placement: Placement) -> QuerySet[LinkCorrection]:
    orphaned = Q(article=None, article_key=placement.key)
    corrections = LinkCorrection.objects.filter(Q(article=placement.article_id) | orphaned, code_key=placement.code.key)
    return corrections.select_related("created_by").order_by("pk")


def start_of(correction: LinkCorrection, text: str) -> int | None:
    """Where a correction applies in a wording; None once an amendment has taken its words away."""
    return place_of(correction.words, correction.before, correction.after, text)


@transaction.atomic
def correct_link(
    *,
    placement: Placement,
    words: str,
    start: int | None = None,
    target: Code | None,
    number: str = "",
    paragraph: str = "",
    by: User,
) -> LinkCorrection:
    """Link `words` to an act or one of its articles, or with no `target` to nothing.

    `start` is needed only where the article has those words more than once.
    """
    lock_library()
    code, text = Code.objects.get(pk=placement.code_id), placement.wording.text
    if start is None:
        if text.count(words) > 1:
            raise ValidationError(_("The article has these words more than once. Take in a few more words."))
        start = text.find(words)
    if not words.strip() or start < 0 or not text.startswith(words, start):
        raise ValidationError(_("The article does not have these words. Copy them exactly as they stand."))
    if target and number and not Library().contents(target.pk).article(number):
        message = _("%(code)s has no article %(number)s, or has more than one.")
        raise ValidationError(message % {"code": target, "number": number})
    end = start + len(words)
    for earlier in corrections_of(placement):
        if (at := start_of(earlier, text)) is not None and at < end and start < at + len(earlier.words):
            earlier.delete()
    before, after = surroundings(text, start, end)
    correction = LinkCorrection.objects.create(
        article_id=placement.article_id,
        code_key=code.key,
        article_key=placement.key,
        words=words,
        before=before,
        after=after,
        target_key=target.key if target else "",
        target_number=number if target else "",
        paragraph=number_key(paragraph) if target and number else "",
        created_by=by,
    )
    link_own_text(code)
    log_action(by=by, action=gettext_noop("corrected a link"), subject=f"{code.key}, {placement.key}: {words}")
    return correction


@transaction.atomic
def withdraw_correction(*, correction: LinkCorrection, by: User) -> None:
    lock_library()
    code = Code.objects.get(key=correction.code_key)
    correction.delete()
    link_own_text(code)
    subject = f"{code.key}, {correction.article_key}: {correction.words}"
    log_action(by=by, action=gettext_noop("withdrew the correction of a link"), subject=subject)


def aliases_of(code: Code) -> QuerySet[Alias]:
    return Alias.objects.filter(code_key=code.key).select_related("created_by").order_by("name")


@transaction.atomic
def add_alias(*, code: Code, name: str, by: User) -> Alias:
    name = " ".join(name.split())
    if not title_words(name):
        raise ValidationError(_("A name needs letters or digits."))
    lock_library()
    alias, created = Alias.objects.get_or_create(code_key=code.key, name=name, defaults={"created_by": by})
    if created:
        link_by_new_names(code)
        log_action(by=by, action=gettext_noop("added a name to a code"), subject=f"{code.key}: {name}")
    return alias


@transaction.atomic
def remove_alias(*, alias: Alias, by: User) -> None:
    lock_library()
    code = Code.objects.get(key=alias.code_key)
    alias.delete()
    link_by_new_names(code)
    log_action(by=by, action=gettext_noop("removed a name from a code"), subject=f"{code.key}: {alias.name}")
