"""Finds the act, the provisions and the topics that a row of filings names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.accounts.models import User
from legalindex.formats.cells import joined, listed
from legalindex.formats.filings import ParsedFiling
from legalindex.formats.parsed import Unmatched
from legalindex.importing.renumbering import Renumberings
from legalindex.indexing.filing.fingerprints import Doubtful, ExportedTexts, Found
from legalindex.indexing.filing.parts import named_paragraph
from legalindex.indexing.models import Part
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Code
from legalindex.legislation.naming import Provisions
from legalindex.legislation.references.lookup import look_up
from legalindex.topics.models import Index
from legalindex.topics.naming import TopicNames
from legalindex.topics.tree import tree_of


@dataclass
class Match:
    row: ParsedFiling
    digest: str
    problem: str = ""
    # True where the problem is only that the id may now stand for another text.
    doubtful: bool = False
    # The ids of the experts' decisions that it disagrees with.
    conflicts: list[int] = field(default_factory=list)
    code: Code | None = None
    # Empty for the whole act.
    provisions: Sequence[Found] = ()
    topics: Sequence[int] = ()


class Matcher:
    def __init__(self, index: Index, by: User | None) -> None:
        self.index, self.topics = index, TopicNames(tree_of(index))
        self.library = codes_open_to(by) if by else Code.objects.all()
        self.by_key = {code.key: code for code in self.library}
        self.members = set(index.indexed_codes.values_list("code", flat=True))
        self.by_name = defaultdict(list)
        for code in self.by_key.values():
            for name in {" ".join(fold(name).split()) for name in (code.key, code.title, *code.aliases)}:
                self.by_name[name].append(code)
        self.provisions_of, self.look_up = cache(Provisions), cache(lambda name: look_up(name, among=self.library))
        self.texts_of = cache(lambda code: ExportedTexts(self.provisions_of(code)))
        self.renumberings_of = cache(lambda code: Renumberings(code, index))
        self.topics_named = cache(self.topics.named)

    def match(self, row: ParsedFiling, digest: str) -> Match:
        try:
            code = self.code_named(row.code)
            provisions = self._provisions(code, row)
            if row.no_topic and row.topics:
                raise Unmatched(_('This row has topics, and is also marked "no topic".'))
            if not (topics := [topic.pk for topic in self.topics_named(live_topics(row))]) and not row.no_topic:
                raise Unmatched(_("This row names no topic."))
        except Unmatched as problem:
            return Match(row, digest, str(problem), doubtful=isinstance(problem, Doubtful))
        return Match(row, digest, code=code, provisions=provisions, topics=topics)

    def doubt_renumbered(self, matches: Sequence[Match]) -> None:
        """Rows that name a number which has passed to another article wait, if the file may be older than that."""
        shifted, older = [], set()
        for match in matches:
            row = match.row
            if match.code and row.article and not (row.fingerprint or row.excerpt or self._edition(match.code, row)):
                renumberings = self.renumberings_of(match.code)
                if holders := {
                    pk for each in match.provisions for pk in renumberings.former_holders(row, each.placement)
                }:
                    shifted.append(match)
                    if renumberings.may_be_older(row, holders, match.topics):
                        older.add(match.code)
        message = _(
            '"%(name)s" stood for another article in an earlier edition of %(act)s. '
            "Say which edition's numbers the file uses."
        )
        for match in shifted:
            if match.code in older:
                match.code, match.problem = None, message % {"name": match.row.article, "act": match.code}

    def _edition(self, code: Code, row: ParsedFiling) -> int | None:
        editions = self.renumberings_of(code).editions if row.edition else ()
        return next((each.pk for each in editions if str(each.pk) == row.edition), None)

    def code_named(self, name: str) -> Code:
        found = [self.by_key[name]] if name in self.by_key else self.by_name.get(" ".join(fold(name).split()), [])
        found = [code for code in found if code.pk in self.members] or found
        if len(found) > 1:
            keys = ", ".join(code.key for code in found[:5])
            raise Unmatched(_('Several acts are called "%(name)s". Use an id: %(ids)s.') % {"name": name, "ids": keys})
        if not found and name and (cited := self.look_up(name[:300])) and not cited.placement:
            return cited.code
        if not found:
            raise Unmatched(_('The library has no act "%s".') % name)
        return found[0]

    def _provisions(self, code: Code, row: ParsedFiling) -> list[Found]:
        if not (row.article or row.chapter or row.annex or row.part):
            return []
        if self.index.unit == Index.UnitKind.CODE and not row.by_id:
            raise Unmatched(_("This index files whole acts, but the row names a part of one."))
        earlier = edition if (edition := self._edition(code, row)) != code.edition_id else None
        provisions = self.provisions_of(code, earlier) if earlier else self.provisions_of(code)
        if row.by_id and row.article and not (row.confirmed or earlier):
            found = [self.texts_of(code).find(row)]
        else:
            if row.by_id and row.article in provisions.by_key:
                named = [(provisions.by_key[row.article], "")]
            else:
                named = provisions.named(row.article, chapter=row.chapter)
            named += [(placement, "") for placement in (provisions.annex(row.annex) if row.annex else ())]
            if not named or (row.part and len(named) > 1):
                raise Unmatched(_("Name one article for this paragraph."))
            # An admin may confirm the article, but its fingerprint showed that nobody has filed today's words.
            amended = bool(row.fingerprint)
            found = [
                Found(placement, Part.parse(row.part).paragraph or label, amended=amended) for placement, label in named
            ]
        if earlier:
            found = list(map(self.renumberings_of(code).today, found))
        for placement, label, *_rest in found:
            if label and not named_paragraph(placement.wording.text, label):
                raise Unmatched(_("%(article)s has no paragraph %(part)s.") % {"article": placement, "part": label})
        return found


def live_topics(row: ParsedFiling) -> str:
    """The row's topics, without those that its export says were retired."""
    retired = listed(row.retired_topics)
    return joined([key for key in listed(row.topics) if key not in retired]) if retired else row.topics
