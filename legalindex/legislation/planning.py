"""What storing a code would change. Plans only read, so they are made before the transaction and for previews."""

import datetime
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from legalindex.bulk import in_batches
from legalindex.citations.numbers import leading_number, number_key
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.legislation.changes import ArticleText, kind_of_change
from legalindex.legislation.matching import match, match_by_text
from legalindex.legislation.models import Change, Code, Edition, Placement, Wording
from legalindex.legislation.queries import placements_in, provision_at
from legalindex.legislation.repeal_notes import is_repeal_note

# For a provision's key, the id of the article that an admin says it continues; None for a new article.
Matches = Mapping[str, int | None]


@dataclass
class Plan:
    parsed: ParsedCode
    digest: str
    # None for a code that is new to the library.
    code: Code | None = None
    editions: list[Edition] = field(default_factory=list)
    # The library's edition with this very content, in which case nothing is stored.
    known: Edition | None = None
    # The edition that this one amends, or for one older than all others, the first.
    base: Edition | None = None
    before: list[Placement] = field(default_factory=list)
    # By position in the new edition, the placement that a provision continues.
    earlier: dict[int, Placement] = field(default_factory=dict)
    # Likewise, the placement that it may continue. Unless an admin confirms that, it is a new article.
    doubts: dict[int, Placement] = field(default_factory=dict)

    @property
    def date(self) -> datetime.date:
        return self.parsed.date or timezone.localdate()

    @cached_property
    def unordered(self) -> list[Edition]:
        """Editions that are later only by the day of their import, so that either text may be the newer one."""
        later = [edition for edition in self.editions if edition.in_force_from > self.date]
        return later[
            : next((at for at, edition in enumerate(later) if edition.dated or edition.applied_then), len(later))
        ]

    @property
    def undated(self) -> list[Edition]:
        """Those of `unordered` that go before this one."""
        return [] if self.parsed.newer is False else self.unordered

    @cached_property
    def seems_earlier(self) -> bool:
        """It would replace an undated text on nobody's word, though there are signs that that one is newer."""
        if self.parsed.newer is not None or not (self.code and self.base) or self.base not in self.unordered:
            return False
        ours = _years_in(self.parsed.title, *(each.text for each in self.parsed.provisions))
        theirs = _years_in(self.base.title, *(each.wording.text for each in self.before))
        names_later_year = any(self.date.year < year <= self.base.in_force_from.year for year in theirs - ours)
        standing = {each.number for at, each in enumerate(self.parsed.provisions) if not self.is_repealed(at)}
        has_later_repeal = any(
            each.repealed and each.status != "pending" and each.number in standing for each in self.before
        )
        is_original = self.code.act_date is not None and self.date <= self.code.act_date
        return names_later_year or has_later_repeal or is_original or (self.parsed.partial and not self.base.partial)

    @property
    def is_old(self) -> bool:
        """A later edition is in force already."""
        today = timezone.localdate()
        return any(self.date < each.in_force_from <= today and each not in self.undated for each in self.editions)

    def is_repealed(self, position: int) -> bool:
        """Or not yet in force."""
        provision = self.parsed.provisions[position]
        return bool(provision.status) or is_repeal_note(provision)

    @cached_property
    def lost(self) -> list[Placement]:
        kept = {placement.article_id for at, placement in self.earlier.items() if not self.is_repealed(at)}
        return [placement for placement in self.before if placement.article_id not in kept and not placement.repealed]

    @property
    def repeals_much(self) -> bool:
        """All of the code, or over a third of it, or over a tenth where that is twenty articles or more."""
        lost, standing = len(self.lost), sum(not placement.repealed for placement in self.before)
        # An article that has a repeal note, or may have been rewritten, is no sign that a part of the file is missing.
        accounted_for = {placement.article_id for placement in (*self.earlier.values(), *self.doubts.values())}
        absent = sum(placement.article_id not in accounted_for for placement in self.lost)
        much = (absent > 1 and absent * 3 > standing) or (absent >= 20 and absent * 10 > standing)
        much = much or (lost == standing and not self._is_rewritten_throughout)
        return lost > 0 and much and not self.is_old

    @property
    def _is_rewritten_throughout(self) -> bool:
        """It has the title and the numbers of the edition before, and no headings to compare."""
        provisions = self.parsed.provisions
        same_outline = len(provisions) == len(self.before) and all(
            new.number == old.number and not (new.heading and old.wording.heading)
            for new, old in zip(provisions, self.before, strict=True)
        )
        return bool(self.doubts and same_outline and self.base and self.base.title == self.parsed.title)

    def fate(self, position: int) -> str:
        """One of "new", "repealed", "changed", "renumbered" and "unchanged"."""
        provision, earlier = self.parsed.provisions[position], self.earlier.get(position)
        before = after = None
        if earlier and not earlier.repealed:
            before = ArticleText(earlier.number, f"{earlier.wording.heading} {earlier.wording.text}")
        if not self.is_repealed(position):
            after = ArticleText(provision.number, f"{provision.heading} {provision.text}")
        kind = kind_of_change(before, after)
        return "changed" if kind == Change.Kind.AMENDED else str(kind or "unchanged")

    def counts(self) -> dict[str, int]:
        fates = [self.fate(position) for position in range(len(self.parsed.provisions))]
        counts = {fate: fates.count(fate) for fate in ("unchanged", "renumbered", "changed", "new")}
        return counts | {"repealed": len(self.lost)}


def plan_editions(codes: Sequence[ParsedCode], matches: Mapping[int, Matches] | None = None) -> list[Plan]:
    """Each against the library as it stands. `matches` are by position in `codes`."""
    stored = _stored([key for parsed in codes for key in (parsed.key, f"{parsed.key}/{parsed.language}")])
    plans = []
    for position, parsed in enumerate(map(with_act_date_apart, codes)):
        digest = _digest(parsed)
        code, editions = stored.get(parsed.key, (None, []))
        is_translation = code and code.language and parsed.language not in ("", code.language)
        if is_translation and all(edition.digest != digest for edition in editions):
            parsed = replace(parsed, key=f"{parsed.key}/{parsed.language}")
            code, editions = stored.get(parsed.key, (None, []))
        plan = Plan(parsed, digest, code, editions)
        same = (each for each in reversed(editions) if each.digest == digest)
        plan.known = next((each for each in same if parsed.date in (None, each.in_force_from)), None)
        if editions and not plan.known:
            _match(plan, (matches or {}).get(position, {}))
        plans.append(plan)
    return plans


def with_act_date_apart(parsed: ParsedCode) -> ParsedCode:
    """A date in the title is the act's own. Every amended text repeats it, so it does not say when this one applies."""
    if parsed.title_date is None:
        return parsed
    catalogue = {"act_date": parsed.title_date.isoformat()} | parsed.catalogue
    date = None if parsed.date == parsed.title_date else parsed.date
    return replace(parsed, date=date, title_date=None, catalogue=catalogue)


def file_digest(parsed: ParsedCode) -> str:
    """Of all that an admin can correct in a preview."""
    content = [parsed.key, parsed.language, str(parsed.date), parsed.partial, _digest(parsed)]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def resembled_code(parsed: ParsedCode, *, among: QuerySet[Code]) -> Code | None:
    """A code that has this one's title, or much of its very text, under another id."""
    among = among.filter(Q(language=parsed.language) | Q(language=""))
    if named := among.filter(title__iexact=parsed.title).first():
        return named
    texts = [provision.text for provision in parsed.provisions if len(provision.text) > 100]
    sample = texts[:: len(texts) // 20 + 1]
    shared = Wording.objects.filter(text__in=sample, article__code__in=among).values("article__code")
    most = shared.annotate(count=Count("article", distinct=True)).order_by("-count").first()
    return among.get(pk=most["article__code"]) if most and most["count"] * 2 > len(sample) else None


def whole_of(parsed: ParsedCode) -> Code | None:
    """For a new text that names no act: the code that has much of it, or its first article under the same titles."""
    if not parsed.anonymous or Code.objects.filter(key=parsed.key).exists():
        return None
    # Its title, if any, is one such as "Document 1", which says nothing.
    if like := resembled_code(parsed, among=Code.objects.exclude(title__iexact=parsed.title)):
        return like
    first = next((each for each in parsed.provisions if each.kind == "article"), None)
    if first is None or leading_number(first.number) <= 1:
        return None
    for placed in Placement.objects.filter(current=True, number=first.number).select_related("wording", "chapter"):
        same_chapter = first.path and placed.path[-1:] == [first.path[-1]]
        if same_chapter or (first.heading and first.heading == placed.wording.heading):
            return placed.code
    return None


def still_hold(plans: Sequence[Plan]) -> bool:
    """False if another import or a reversal has touched one of these codes since they were planned."""
    stored = _stored([plan.parsed.key for plan in plans])
    return all(stored.get(plan.parsed.key, (None, [])) == (plan.code, plan.editions) for plan in plans)


def _years_in(*texts: str) -> set[int]:
    return {int(year) for text in texts for year in re.findall(r"\b(?:19|20)\d\d\b", text)}


def _stored(keys: list[str]) -> dict[str, tuple[Code | None, list[Edition]]]:
    stored: dict[str, tuple[Code | None, list[Edition]]] = {}
    for batch in in_batches(keys):
        editions = defaultdict(list)
        for edition in Edition.objects.filter(code__key__in=batch).order_by("in_force_from", "pk"):
            editions[edition.code_id].append(edition)
        stored |= {code.key: (code, editions[code.pk]) for code in Code.objects.filter(key__in=batch)}
    return stored


def _digest(parsed: ParsedCode) -> str:
    content = [parsed.title, [[p.key, p.number, p.heading, p.path, p.kind, p.text] for p in parsed.provisions]]
    # Only where there are any, so that the digests of stored editions still hold.
    content += [[p.key, p.status] for p in parsed.provisions if p.status]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _match(plan: Plan, chosen: Matches) -> None:
    provisions = plan.parsed.provisions
    preceding = [each for each in plan.editions if each.in_force_from <= plan.date or each in plan.undated]
    plan.base = preceding[-1] if preceding else plan.editions[0]
    plan.before = list(placements_in(plan.base.pk))
    places = {placement.article_id: at for at, placement in enumerate(plan.before)}
    settled = {at: places.get(chosen[p.key] or 0) for at, p in enumerate(provisions) if p.key in chosen}
    if not (plan.parsed.partial and plan.base.partial):
        before = [provision_at(placement) for placement in plan.before]
        pairs, doubts = match(provisions, before, settled=settled, same_title=plan.parsed.title == plan.base.title)
    else:
        pairs, doubts = _by_number(provisions, plan.before, settled), {}
    plan.earlier = {here: plan.before[there] for here, there in pairs.items() if there is not None}
    if preceding and (following := plan.editions[len(preceding) :]):
        plan.earlier |= _found_in(following[0], plan, left=set(range(len(provisions))) - pairs.keys())
    if unmatched := [at for at in range(len(provisions)) if at not in pairs and at not in plan.earlier]:
        # An article may come back after a gap, or be known only from a much later edition.
        taken = {placement.article_id for placement in plan.earlier.values()}
        absent = [placement for placement in _outside(plan.base) if placement.article_id not in taken]
        found = match_by_text([provisions[at] for at in unmatched], [provision_at(each) for each in absent])
        for here, there in found.items():
            if absent[there].article_id not in taken:
                taken.add(absent[there].article_id)
                plan.earlier[unmatched[here]] = absent[there]
    plan.doubts = {here: plan.before[there] for here, there in doubts.items() if here not in plan.earlier}


def _found_in(following: Edition, plan: Plan, *, left: set[int]) -> dict[int, Placement]:
    """For an edition that arrives between two others: the articles that it brought in, and that the next one has."""
    if not left or following.partial:
        return {}
    positions = {placement.article_id: at for at, placement in plan.earlier.items()}
    gone = {placement.article_id for placement in plan.before} - positions.keys()
    later = [placement for placement in placements_in(following.pk) if placement.article_id not in gone]
    provisions = plan.parsed.provisions
    # The later edition is the new one here, as if the two had come in order.
    settled = {at: positions[each.article_id] for at, each in enumerate(later) if each.article_id in positions}
    pairs = match([provision_at(each) for each in later], provisions, settled=settled).pairs
    return {here: later[there] for there, here in pairs.items() if here is not None and here in left}


def _by_number(
    provisions: Sequence[Provision], before: Sequence[Placement], settled: dict[int, int | None]
) -> dict[int, int | None]:
    """Loose articles of an act are asked for and supplied by their numbers, and their order says nothing."""
    taken = set(settled.values())
    free = {(each.kind, number_key(each.number)): at for at, each in enumerate(before) if at not in taken}
    numbers = {at: (each.kind, number_key(each.number)) for at, each in enumerate(provisions) if at not in settled}
    return {**{at: free.pop(number) for at, number in numbers.items() if number in free}, **settled}


def _outside(edition: Edition) -> list[Placement]:
    """Each wording of the articles that this edition lacks, or has only a repeal note for."""
    texts = Placement.objects.filter(code=edition.code_id, repealed=False)
    others = texts.exclude(edition=edition).exclude(article__in=texts.filter(edition=edition).values("article"))
    placements = others.select_related("wording", "chapter").order_by("edition", "position")
    return list({placement.wording_id: placement for placement in placements}.values())


def same_wording(provision: Provision, placement: Placement) -> bool:
    return (placement.wording.heading, placement.wording.text) == (provision.heading, provision.text)
