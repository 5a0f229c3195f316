import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.bulk import in_batches
from legalindex.formats.judgments import ParsedJudgment
from legalindex.judgments.extraction import Extracted, extract, provisions_typed
from legalindex.judgments.models import CourtDecision, Judgment, RuledProvision
from legalindex.judgments.queries import judgments_managed_by

Prepared = tuple[Judgment, Extracted]


@dataclass
class Stored:
    # Every judgment of the file, known ones too.
    ids: list[int] = field(default_factory=list)
    changed: list[Judgment] = field(default_factory=list)
    # The file differs, but an expert has checked these, and they stay.
    kept: list[Judgment] = field(default_factory=list)
    # The file differs, and they are not the sender's to change. They are not among `ids`.
    foreign: list[Judgment] = field(default_factory=list)


@dataclass(frozen=True)
class Correction:
    """What an expert says of one decision. No type removes it; no id adds it."""

    decision_id: int | None
    type: str
    objects: Sequence[str]
    parameters: Sequence[str]


def prepare(parsed: ParsedJudgment) -> Prepared:
    digest = hashlib.sha256(repr((parsed.decided, parsed.ruling, parsed.text)).encode()).hexdigest()
    judgment = Judgment(key=parsed.key, year=parsed.year, number=parsed.number, decided=parsed.decided, digest=digest)
    judgment.kind, judgment.ruling, judgment.text = parsed.kind, parsed.ruling, parsed.text
    return judgment, extract(judgment)


def store_judgments(prepared: Sequence[Prepared], by: User | None) -> Stored:
    """Call it in a transaction. Of a judgment that comes twice, the last counts."""
    _use_known_keys([judgment for judgment, _extracted in prepared])
    latest = {judgment.key: (judgment, extracted) for judgment, extracted in prepared}
    known = Judgment.objects.in_bulk(list(latest), field_name="key")
    stored, fresh = Stored(), []
    managed = judgments_managed_by(by) if by else Judgment.objects.all()
    for key, (judgment, extracted) in list(latest.items()):
        if (earlier := known.get(key)) is None:
            fresh.append((judgment, extracted))
        elif earlier.digest != judgment.digest and not managed.filter(pk=earlier.pk).exists():
            stored.foreign.append(latest.pop(key)[0])
        elif earlier.digest != judgment.digest and earlier.checked_by_id:
            stored.kept.append(earlier)
        elif earlier.digest != judgment.digest:
            judgment.pk, judgment.text, judgment.revision = (
                earlier.pk,
                judgment.text or earlier.text,
                earlier.revision + 1,
            )
            # A new text has not been seen by whoever published the old one.
            judgment.published = earlier.published and judgment.ruling == earlier.ruling
            judgment.kind = judgment.kind or earlier.kind
            judgment.save()
            fresh.append((judgment, extracted))
        elif judgment.kind and judgment.kind != earlier.kind:
            Judgment.objects.filter(pk=earlier.pk).update(kind=judgment.kind)
    stored.changed = [judgment for judgment, _extracted in fresh]
    for batch in in_batches(judgment.pk for judgment in stored.changed if judgment.pk):
        CourtDecision.objects.filter(judgment__in=batch).delete()
    Judgment.objects.bulk_create([judgment for judgment in stored.changed if judgment.pk is None], batch_size=200)
    _add_decisions(fresh)
    stored.ids = [(known.get(key) or judgment).pk for key, (judgment, _extracted) in latest.items()]
    return stored


def correct_decisions(*, judgment: Judgment, corrections: Sequence[Correction], revision: int, by: User) -> None:
    """Call it in a transaction. A citation that is left as it was keeps its row, and so its place in the passage."""
    _claim(judgment, revision, by)
    decisions = {decision.pk: decision for decision in judgment.decisions.prefetch_related("provisions")}
    for correction in corrections:
        if correction.decision_id and correction.decision_id not in decisions:
            raise ValidationError(_("This judgment has no such decision. Nothing was saved."))
        decision = decisions.get(correction.decision_id or 0) or CourtDecision(judgment=judgment, start=0, end=0)
        if not correction.type:
            if decision.pk is None and (correction.objects or correction.parameters):
                raise ValidationError(_("Choose the outcome of the new decision. Nothing was saved."))
            judgment.decisions.filter(pk=decision.pk).delete()
            continue
        rows = list(decision.provisions.all()) if decision.pk else []
        decision.type = correction.type
        decision.save()
        for role, citations in zip(RuledProvision.Role, (correction.objects, correction.parameters), strict=True):
            before = [row for row in rows if row.role == role]
            RuledProvision.objects.filter(pk__in=[row.pk for row in before if str(row) not in citations]).delete()
            for citation in dict.fromkeys(citations).keys() - set(map(str, before)):
                decision.provisions.add(*provisions_typed(citation, role), bulk=False)
    judgment.problem = ""
    judgment.save()


def replace_ruling(*, judgment: Judgment, ruling: str, revision: int, by: User) -> None:
    """Call it in a transaction. The decisions are read afresh from the passage that an expert says is the ruling."""
    _claim(judgment, revision, by)
    judgment.text, judgment.ruling, judgment.published = judgment.text or judgment.ruling, ruling, False
    extracted = extract(judgment)
    judgment.save()
    judgment.decisions.all().delete()
    _add_decisions([(judgment, extracted)])


def _use_known_keys(judgments: Sequence[Judgment]) -> None:
    """The Court's year and number name a judgment, whatever id a file gives it. It keeps the id that it had first."""
    stored = Judgment.objects.filter(year__in={judgment.year for judgment in judgments}).order_by("-pk")
    rows = list(stored.values_list("year", "number", "key"))
    keys, known = {(year, number): key for year, number, key in rows}, {key for *_name, key in rows}
    for judgment in judgments:
        if judgment.key not in known:
            judgment.key = keys.setdefault((judgment.year, judgment.number), judgment.key)


def _claim(judgment: Judgment, revision: int, by: User) -> None:
    judgment.refresh_from_db(from_queryset=Judgment.objects.select_for_update(no_key=True))
    if judgment.revision != revision:
        raise ValidationError(_("Someone changed this judgment after you opened it. Reload it. Nothing was saved."))
    judgment.revision, judgment.checked_by = revision + 1, by


def _add_decisions(prepared: Sequence[Prepared]) -> None:
    for judgment, extracted in prepared:
        for decision, provisions in extracted:
            decision.judgment = judgment
            for provision in provisions:
                provision.decision = decision
    CourtDecision.objects.bulk_create(decision for _judgment, extracted in prepared for decision, _rows in extracted)
    RuledProvision.objects.bulk_create(
        (row for _judgment, extracted in prepared for _decision, rows in extracted for row in rows), batch_size=2000
    )
