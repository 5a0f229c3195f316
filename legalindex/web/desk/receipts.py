"""A receipt is a signed form field that records the revision and the shortlist that an expert saw of a unit.

The stored shortlist may change before they answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core import signing
from django.core.exceptions import BadRequest

from legalindex.indexing.models import Shortlist, Unit
from legalindex.indexing.queue.shortlists import Offer


@dataclass(frozen=True)
class Receipt:
    revision: str
    # None in a spot check. Signed data can be read, so the hidden shortlist must stay on the server.
    shown: Shortlist | None


def write_receipt(unit: Unit, shortlist: Sequence[Offer] | None) -> str:
    stored = getattr(unit, "shortlist", None)
    # A model has learnt from a decided unit, so its suggestions for one say nothing of how often it is right.
    rows = [[offer.topic.key, offer.score, offer.ticked] for offer in shortlist or () if not unit.decision_id]
    content = [unit.revision, None if shortlist is None else rows, stored.model_number if stored else 0]
    return _signer(unit).sign_object(content)


def read_receipt(unit: Unit, signed: str) -> Receipt:
    try:
        revision, rows, number = _signer(unit).unsign_object(signed)
    except signing.BadSignature as fault:
        raise BadRequest from fault
    if rows is None:
        return Receipt(revision, None)
    suggestions = [{"id": key, "score": score, "ticked": ticked} for key, score, ticked in rows]
    return Receipt(revision, Shortlist(suggestions=suggestions, model_number=number))


def _signer(unit: Unit) -> signing.Signer:
    return signing.Signer(salt=f"receipt:{unit.pk}")
