"""What experts say about links. It is kept apart from the references, which are derived and may be made again."""

import re

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.citations.marked import mark
from legalindex.citations.numbers import number_key
from legalindex.citations.titles import title_words
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Alias, Code, LinkCorrection, Placement
from legalindex.legislation.paragraphs import paragraphs_of
from legalindex.legislation.references.library import Library
from legalindex.legislation.references.linking import link_article, link_by_new_names
from legalindex.legislation.references.names import other_code_named
from legalindex.legislation.references.standing import digest_of, standings_in
from legalindex.legislation.services import changing_library

LONGEST_WORDS = 400
LONGEST_ALIAS = 300


@changing_library()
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
    code, text = Code.objects.get(pk=placement.code_id), placement.wording.text
    if start is None:
        if text.count(words) > 1:
            raise ValidationError(_("The article has these words more than once. Take in a few more words."))
        start = text.find(words)
    if not words.strip() or start < 0 or not text.startswith(words, start):
        raise ValidationError(_("The article does not have these words. Copy them exactly as they stand."))
    cited = _article_of(target, number) if target and number else None
    address = _address_in(cited, paragraph) if target and paragraph else ""
    end = start + len(words)
    for earlier, _placement, _state, at in standings_in(placement):
        # A lost correction of the same words is what the expert is making again.
        if earlier.words == words if at is None else at < end and start < at + len(earlier.words):
            earlier.delete()
    correction = LinkCorrection.objects.create(
        article_id=placement.article_id,
        code_key=code.key,
        article_key=placement.key,
        target_key=target.key if target else "",
        target_article_id=cited.article_id if cited else None,
        target_number=cited.number if cited else "",
        target_digest=digest_of(cited.wording.text) if cited else "",
        paragraph=address,
        created_by=by,
        **mark(text, start, end)._asdict(),
    )
    link_article(code, placement.article_id)
    log_action(by=by, action=gettext_noop("corrected a link"), subject=f"{code.key}, {placement.key}: {words}")
    return correction


def _article_of(code: Code, number: str) -> Placement:
    if not (found := Library().contents(code.pk).article(number)):
        message = _("%(code)s has no article %(number)s, or has more than one.")
        raise ValidationError(message % {"code": code, "number": number})
    return Placement.objects.select_related("wording").get(article=found[0], current=True)


def _address_in(cited: Placement | None, paragraph: str) -> str:
    """The address of what was typed as "2", "2-bis", "(2)(b)" or "2-b"."""
    if cited is None:
        raise ValidationError(_("Give the number of the article that has this paragraph."))
    addresses = {each.address for each in paragraphs_of(cited.wording.text) if each.address}
    spellings = number_key(paragraph), "-".join(re.findall(r"[0-9a-z]+", paragraph.lower()))
    if address := next((spelling for spelling in spellings if spelling in addresses), ""):
        return address
    raise ValidationError(_("%(article)s has no paragraph %(number)s.") % {"article": cited.label, "number": paragraph})


@changing_library()
def withdraw_correction(*, correction: LinkCorrection, by: User) -> None:
    code = Code.objects.get(key=correction.code_key)
    correction.delete()
    if correction.article_id:
        link_article(code, correction.article_id)
    subject = f"{code.key}, {correction.article_key}: {correction.words}"
    log_action(by=by, action=gettext_noop("withdrew the correction of a link"), subject=subject)


def aliases_of(code: Code) -> QuerySet[Alias]:
    return Alias.objects.filter(code_key=code.key).select_related("created_by").order_by("name")


@changing_library()
def add_alias(*, code: Code, name: str, by: User) -> Alias:
    name = " ".join(name.split())
    if not title_words(name):
        raise ValidationError(_("A name needs letters or digits."))
    if other := other_code_named(name, code):
        if codes_open_to(by).filter(pk=other.pk).exists():
            message = _('"%(name)s" already names %(code)s, whose links it would undo. Choose another name.')
        else:
            message = _('"%(name)s" cannot be a name of this act. Choose another, or ask an admin.')
        raise ValidationError(message % {"name": name, "code": other})
    alias, created = Alias.objects.get_or_create(code_key=code.key, name=name, defaults={"created_by": by})
    if created:
        link_by_new_names(code)
        log_action(by=by, action=gettext_noop("added a name to a code"), subject=f"{code.key}: {name}")
    return alias


@changing_library()
def remove_alias(*, alias: Alias, by: User) -> None:
    code = Code.objects.get(key=alias.code_key)
    alias.delete()
    link_by_new_names(code)
    log_action(by=by, action=gettext_noop("removed a name from a code"), subject=f"{code.key}: {alias.name}")
