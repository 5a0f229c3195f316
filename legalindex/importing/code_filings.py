"""The codes of an import join an index, with the topics that their files give."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.hints import listed
from legalindex.importing.editions import Filings, file_editions
from legalindex.indexing.filing.alignment import join_index
from legalindex.indexing.filing.imported import Provenance
from legalindex.legislation.memberships import withheld_notes
from legalindex.legislation.models import Code, Edition, Import
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree


@dataclass
class Joining:
    """It adds up what it did, since a large import comes in parts."""

    index: Index
    excerpts_only: bool
    joined: bool = False
    filed: bool = False
    # None unless a file had topics for an edition in force.
    added: int | None = None
    notes: list[str] = field(default_factory=list)

    def add(self, stored: Sequence[tuple[ParsedCode, Edition]], source: Import, foreign: Collection[int]) -> None:
        """`foreign` are the ids of the codes that the index's admins get no say over."""
        index, tree = self.index, hold_tree(self.index)
        for only in (False, True):
            ids = {e.code_id for parsed, e in stored if only == (self.excerpts_only or parsed.excerpts_only)}
            join = partial(join_index, index=index, source=source, excerpts_only=only)
            self.joined |= bool(join(code_ids=ids.intersection(foreign)) | join(code_ids=ids, managed=True))
        codes = Code.objects.filter(pk__in=listed([edition.code_id for _parsed, edition in stored]))
        in_force = set(codes.values_list("edition", flat=True))
        filings = {}
        told: dict[tuple[int, str], Provenance] = {}
        for parsed, edition in stored:
            if not (given := filings_in(parsed, tree)):
                continue
            if edition.pk in in_force:
                filings[edition.pk] = given
                told |= {(edition.pk, key): each for key, each in _provenance_in(parsed).items()}
            elif edition.in_force_from <= timezone.localdate():
                left_out = _('"%s": the topics of an edition that is not in force were left out.')
                self.notes.append(left_out % edition.title)
            else:
                edition.coming_filings.append([source.pk, index.pk, given])
                edition.save(update_fields=["coming_filings"])
                self.filed = True
        if filings:
            outcome = file_editions(index, filings, source, told)
            self.added = (self.added or 0) + outcome.added
            conflict = _("%(code)s, %(unit)s: an expert chose other topics than the file, and those stay.")
            self.notes += [conflict % {"code": unit.code, "unit": unit} for unit in outcome.conflicts]
            self.filed |= bool(outcome.recorded)

    def messages(self) -> list[str]:
        withheld = withheld_notes(self.index) if self.joined else []
        return [*withheld, *([] if self.added is None else [_("Filings added: %d.") % self.added]), *self.notes]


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


def topics_in_use(parsed: ParsedCode, tree: Tree) -> set[int]:
    outgrown = {key for key, told in _provenance_in(parsed).items() if told.may_be_outgrown}
    return {pk for key, ids in filings_in(parsed, tree).items() if key not in outgrown for pk in ids}
