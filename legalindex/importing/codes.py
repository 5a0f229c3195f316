"""Bringing codes and trees in, all or nothing."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.bulk import in_batches
from legalindex.formats.jsonl import code_line
from legalindex.formats.parsed import FormatError, ParsedCode, Provision
from legalindex.importing.editions import Filings, align_indexes, file_editions, follow_up
from legalindex.importing.identity import as_corrected_before
from legalindex.importing.records import Outcome, allow_branches, finish_import, start_import
from legalindex.indexing.filing.alignment import join_index
from legalindex.indexing.filing.imported import Provenance
from legalindex.indexing.filing.locks import lock_codes
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.legislation.access import codes_managed_by, codes_open_to
from legalindex.legislation.details import says_more, stated_in
from legalindex.legislation.memberships import withheld_notes
from legalindex.legislation.models import Code, Content, Edition, Import, Placement
from legalindex.legislation.planning import Matches, Plan, plan_editions, same_wording, still_hold
from legalindex.legislation.references.linking import Prepared, prepare
from legalindex.legislation.services import lock_library, store_editions
from legalindex.publishing.coming import request_reminder
from legalindex.search.services import Terms, prepare_terms
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of


class LargeRepeal(FormatError):
    """The file lacks much of a code that the library has, and nobody has confirmed that this is meant."""


class LikelyEarlier(FormatError):
    """The file may be older than the undated text that it would replace, and nobody has said which is newer."""


class LikelyMisread(FormatError):
    """The self-check doubts how a file was read, and nobody has said to import it all the same."""


def misreading_in(parsed: ParsedCode) -> str:
    """Empty if the self-check found nothing."""
    opening = _("%s was probably misread.") % parsed.place
    return "\n".join([opening, *map(str, parsed.doubts)]) if parsed.doubts else ""


class CodeImport:
    """Making one does the reading and computing; `carry_out` writes, in one short transaction."""

    def __init__(
        self,
        codes: Sequence[ParsedCode],
        *,
        index: Index | None,
        by: User | None,
        confirmed: bool = False,
        matches: Mapping[int, Matches] | None = None,
        excerpts_only: bool = False,
        accept_misreading: bool = False,
        progress: Progress = ignore_progress,
    ) -> None:
        if not accept_misreading and (misread := list(filter(None, map(misreading_in, codes)))):
            raise LikelyMisread("\n".join(misread))
        self.codes, self.index, self.by, self.confirmed, self.progress = codes, index, by, confirmed, progress
        self.matches, self.excerpts_only = matches or {}, excerpts_only
        if index:
            index.refresh_from_db()
        self.rounds = _rounds(codes)
        # Codes that this import itself brings in, and of which it may hold further editions.
        self.new_keys: set[str] = set()
        self.plans = self._plan(self.rounds[0])
        self.prepared: Prepared = {}
        self.terms: Terms = {}
        unknown = [plan for plan in self.plans if not plan.known]
        for done, plan in enumerate(unknown):
            progress(0.4 * done / len(unknown))
            self.prepared.update(prepare([plan.parsed]))
            self.terms.update(prepare_terms(_new_wordings(plan)))

    @transaction.atomic
    def carry_out(self, file_name: str, *, private: bool = True) -> Outcome:
        """Unless `private` is False, editions that are not yet in force are kept from visitors."""
        lock_library()
        index, messages = self.index, []
        source = start_import(Content.CODES, file_name, index, self.by)
        if index:
            used = {pk for parsed in self.codes for pk in _topics_in_use(parsed, tree_of(index))}
            messages += allow_branches(index, used, source)
        lock_codes(_stored_ids(self.codes), joining=index)
        stored: list[tuple[Plan, Edition]] = []
        changed: set[int] = set()
        for number, positions in enumerate(self.rounds):
            if number == 0 and still_hold(self.plans):
                plans = self.plans
            else:
                self.new_keys = {plan.parsed.key for plan, _edition in stored if plan.code is None}
                plans = self._plan(positions)
            changed |= {plan.known.code_id for plan in plans if plan.known and _states_more(plan)}
            stored += zip(plans, store_editions(plans, source), strict=True)
        source.repeated_editions.add(*(e for _plan, e in stored if e.source_id != source.pk))
        if not private:
            source.editions.filter(embargoed=True).update(embargoed=False, published=True)
        request_reminder()
        self.progress(0.55)
        changed |= {edition.code_id for plan, edition in stored if not plan.known}
        touched = align_indexes(changed)
        if index and self._file(index, stored, source, messages):
            touched.add(index)
        self.progress(0.75)
        follow_up(changed, touched, self.prepared, self.terms)
        counts = {"read": len(self.codes), "new": len(changed)}
        messages.insert(0, _("Codes read: %(read)d. New or changed: %(new)d.") % counts)
        for plan, _edition in stored:
            warnings = [*plan.parsed.warnings, *(doubt.message for doubt in plan.parsed.doubts)]
            messages += [*(f"{plan.parsed.place}: {warning}" for warning in warnings), *_account(plan)]
        for title, day in source.editions.filter(embargoed=True, code__published=True).values_list(
            "title", "in_force_from"
        ):
            note = _('"%(title)s" is private until you publish it, or until it takes force on %(date)s.')
            messages.append(note % {"title": title, "date": day})
        return finish_import(source, messages, changed=bool(changed or touched))

    def _plan(self, positions: list[int]) -> list[Plan]:
        matches = {at: self.matches.get(position, {}) for at, position in enumerate(positions)}
        plans = plan_editions([self.codes[position] for position in positions], matches)
        for plan in plans:
            if plan.code is None:
                self.new_keys.add(plan.parsed.key)
            elif plan.parsed.key not in self.new_keys:
                check_rights(plan, self.by)
            if self.index:
                filings_in(plan.parsed, tree_of(self.index))
            if plan.seems_earlier:
                raise LikelyEarlier(f"{plan.parsed.place}: {order_warning(plan.parsed.title)}")
            if plan.repeals_much and not self.confirmed:
                raise LargeRepeal(f"{plan.parsed.place}: {repeal_warning(plan)}")
        return plans

    def _file(self, index: Index, stored: list[tuple[Plan, Edition]], source: Import, messages: list[str]) -> bool:
        """The codes join the index, with their topics. True if that changed anything."""
        tree = hold_tree(index)
        known = [plan.code for plan, _edition in stored if plan.code and plan.code.key not in self.new_keys]
        foreign = {code.pk for code in known if not _manages(self.by, code)}
        changed = False
        for only in (False, True):
            ids = {e.code_id for plan, e in stored if only == (self.excerpts_only or plan.parsed.excerpts_only)}
            join = partial(join_index, index=index, source=source, excerpts_only=only)
            changed |= bool(join(code_ids=ids & foreign) | join(code_ids=ids, managed=True))
        messages += withheld_notes(index) if changed else []
        in_force = set(Code.objects.filter(indexes=index).values_list("edition", flat=True))
        filings = {}
        told: dict[tuple[int, str], Provenance] = {}
        for plan, edition in stored:
            if not (given := filings_in(plan.parsed, tree)):
                continue
            if edition.pk in in_force:
                filings[edition.pk] = given
                told |= {(edition.pk, key): each for key, each in _provenance_in(plan.parsed).items()}
            elif edition.in_force_from <= timezone.localdate():
                messages.append(_('"%s": the topics of an edition that is not in force were left out.') % edition.title)
            else:
                edition.coming_filings.append([source.pk, index.pk, given])
                edition.save(update_fields=["coming_filings"])
                changed = True
        if filings:
            outcome = file_editions(index, filings, source, told)
            messages.append(_("Filings added: %d.") % outcome.added)
            conflict = _("%(code)s, %(unit)s: an expert chose other topics than the file, and those stay.")
            messages += [conflict % {"code": unit.code, "unit": unit} for unit in outcome.conflicts]
            changed |= bool(outcome.recorded)
        return changed


def import_codes(
    *,
    codes: Sequence[ParsedCode],
    file_name: str,
    index: Index | None = None,
    by: User | None = None,
    confirmed: bool = False,
    accept_misreading: bool = False,
    private: bool = True,
    progress: Progress = ignore_progress,
) -> Outcome:
    """Raises `LargeRepeal` where a file would repeal much of a code, unless that is `confirmed`."""
    codes = list(as_corrected_before(codes, by))
    prepared = CodeImport(
        codes, index=index, by=by, confirmed=confirmed, accept_misreading=accept_misreading, progress=progress
    )
    return prepared.carry_out(file_name, private=private)


def check_rights(plan: Plan, by: User | None) -> None:
    """The admin of one index can neither amend another's code, nor get to read it by naming its id."""
    if by is None or plan.code is None or _manages(by, plan.code):
        return
    if not plan.known or not codes_open_to(by).filter(pk=plan.code.pk).exists():
        raise FormatError(
            _(
                '%(place)s: the id "%(key)s" belongs to a code that you do not manage. '
                "Give this one another id, or ask an admin of the site to import it."
            )
            % {"place": plan.parsed.place, "key": plan.parsed.key}
        )
    plan.parsed.aliases, plan.parsed.jurisdiction, plan.parsed.repealed_on = (), "", None
    plan.parsed.catalogue = {}


def repeal_warning(plan: Plan) -> str:
    return _(
        'This would repeal %(lost)d of the %(all)d provisions of "%(title)s". '
        "Check that the file is the whole code, and not only a part of it."
    ) % {"lost": len(plan.lost), "all": len(plan.before), "title": plan.code}


def order_warning(title: str) -> str:
    message = _('The library has "%s" in a text of unknown day, which may be newer than this one. Say which is newer.')
    return message % title


def filings_in(parsed: ParsedCode, tree: Tree) -> Filings:
    """The topic ids that a code's file gives. Refuses a topic that the tree lacks."""
    whole = {} if parsed.topics is None else {"": parsed.topics}
    articles = {p.key: p.topics for p in parsed.provisions if p.topics is not None}
    given, other = (whole, articles) if tree.index.unit == Index.UnitKind.CODE else (articles, whole)
    if other and not given:
        message = (
            _(
                '%(place)s: "%(title)s" is filed as a whole, but the index "%(index)s" files by article. '
                "Import it into an index that files by code."
            )
            if whole
            else _(
                '%(place)s: "%(title)s" is filed article by article, but the index "%(index)s" files by code. '
                "Import it into an index that files by article."
            )
        )
        raise FormatError(message % {"place": parsed.place, "title": parsed.title, "index": tree.index})
    filings = given | other
    for article, keys in filings.items():
        for key in keys:
            if key not in tree.by_key:
                raise FormatError(
                    _(
                        '%(place)s: "%(unit)s" has topic "%(key)s", but the index "%(index)s" has '
                        "no such topic. Add it to the tree or correct the id, then import again."
                    )
                    % {"place": parsed.place, "unit": article or parsed.key, "key": key, "index": tree.index}
                )
    return {article: sorted({tree.by_key[key].pk for key in keys}) for article, keys in filings.items()}


def _provenance_in(parsed: ParsedCode) -> dict[str, Provenance]:
    stated = {"": parsed.filed} | {provision.key: provision.filed for provision in parsed.provisions}
    return {key: Provenance.stated(**filed) for key, filed in stated.items() if filed}


def _topics_in_use(parsed: ParsedCode, tree: Tree) -> set[int]:
    outgrown = {key for key, told in _provenance_in(parsed).items() if told.may_be_outgrown}
    return {pk for key, ids in filings_in(parsed, tree).items() if key not in outgrown for pk in ids}


def _stored_ids(codes: Sequence[ParsedCode]) -> list[int]:
    """The library's codes that these may be editions or translations of."""
    keys = {key for parsed in codes for key in (parsed.key, f"{parsed.key}/{parsed.language}")}
    return [pk for batch in in_batches(keys) for pk in Code.objects.filter(key__in=batch).values_list("pk", flat=True)]


def _new_wordings(plan: Plan) -> Iterator[tuple[str, str, str]]:
    for at, provision in enumerate(plan.parsed.provisions):
        if at not in plan.earlier or not same_wording(provision, plan.earlier[at]):
            yield provision.heading, provision.text, plan.parsed.language


def _states_more(plan: Plan) -> bool:
    """Whether a file with a text that the library has brings another name, a repeal or other details of the act."""
    assert plan.code and plan.known
    earlier = plan.known.statements.filter(source__reversed_at=None)
    return says_more(stated_in(plan.parsed), plan.code, earlier)


def _manages(by: User | None, code: Code | None) -> bool:
    return by is None or code is None or codes_managed_by(by).filter(pk=code.pk).exists()


def _rounds(codes: Sequence[ParsedCode]) -> list[list[int]]:
    """Positions in `codes`. Editions of one code go in successive rounds, oldest first, so that each sees the last."""
    firsts: dict[tuple[str, str, datetime.date | None], int] = {}
    for position, parsed in enumerate(codes):
        first = codes[firsts.setdefault((parsed.key, parsed.language, parsed.date), position)]
        if first is not parsed and code_line(first) != code_line(parsed):
            raise FormatError(
                _(
                    '%(place)s: the id "%(key)s" is also used at %(other)s, for other content. '
                    "Give each code its own id, or each edition its own date."
                )
                % {"place": parsed.place, "key": parsed.key, "other": first.place}
            )
    editions = defaultdict(list)
    for position in firsts.values():
        editions[codes[position].key].append(position)
    rounds: list[list[int]] = [[] for _round in range(max(map(len, editions.values()), default=1))]
    for positions in editions.values():
        for number, position in enumerate(sorted(positions, key=lambda at: codes[at].date or timezone.localdate())):
            rounds[number].append(position)
    return rounds


def _account(plan: Plan) -> list[str]:
    """What to tell about a further edition of a known code."""
    facts = {"title": plan.parsed.title, "date": plan.date}
    if plan.known and plan.code and plan.known.pk != plan.code.edition_id and plan.date <= timezone.localdate():
        return [
            _('"%(title)s" equals an edition that is not in force. To bring it back, give it a later date.') % facts
        ]
    if plan.base is None:
        return []
    if plan.is_old:
        return [_('"%(title)s": kept as the earlier edition of %(date)s. A later one stays in force.') % facts]
    assumed = _('"%(title)s" was taken to be newer than its text of unknown day. If it is not, reverse this import.')
    return [
        _(
            '"%(title)s": a new edition, in force from %(date)s. Unchanged: %(unchanged)d. Renumbered: %(renumbered)d. '
            "Changed: %(changed)d. New: %(new)d. Repealed: %(repealed)d."
        )
        % (facts | plan.counts()),
        *([assumed % facts] if plan.undated and plan.parsed.newer is None else []),
        *(_doubt_note(plan.parsed.provisions[at], earlier) for at, earlier in plan.doubts.items()),
    ]


def _doubt_note(provision: Provision, earlier: Placement) -> str:
    note = _('"%(new)s" may continue "%(old)s". It is treated as new, and the desk offers the old topics.')
    new = " ".join(filter(None, [provision.number or provision.key, provision.heading]))
    return note % {"new": new, "old": earlier}
