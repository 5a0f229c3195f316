"""Getting the acts that judgments rule on: fetched as they stood then, or supplied by an admin."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.accounts.models import User
from legalindex.citations.addresses import official_address
from legalindex.citations.cited import Act, Citation
from legalindex.citations.numbers import leading_number, number_key, written
from legalindex.formats.codes import read_codes
from legalindex.formats.keys import slug
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.formats.structure.numbers import numbering_gaps
from legalindex.importing.fetching.services import MOST_ACTS, fetch_codes
from legalindex.importing.kept_files import Kept, keep_files, kept_contents
from legalindex.importing.merging import later_editions_with, with_the_rest
from legalindex.importing.models import Upload
from legalindex.importing.records import refusing_bad_files
from legalindex.importing.uploads import hold_codes
from legalindex.indexing.filing.parts import named_paragraph
from legalindex.jobs.kinds import SOURCES, JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.judgments.fragments import has_cited_text, is_numbered
from legalindex.judgments.models import Judgment, RuledProvision
from legalindex.judgments.queries import missing_acts, missing_objects
from legalindex.judgments.resolving import ITALY, edition_on
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Code
from legalindex.legislation.references.library import Library
from legalindex.topics.models import Index

FETCH_WANTED = JobKind("fetch-wanted", gettext_lazy("Fetching the acts that were judged"), SOURCES)
SUPPLY = JobKind("supply-act", gettext_lazy("Reading an act that was judged"))
# After this many in a row, the source is down rather than the acts absent.
MOST_FAILURES = 5
_HEADED = re.compile(r"^\W*art(?:icolo|\.|\b)\s*(?:\d|unico)", re.I | re.M)


def address_of(provision: RuledProvision) -> str:
    """Where an official source has the act. Empty for regional laws, which none of them has."""
    return official_address(Citation(0, 0, Act(**provision.act)), "it")


def wanted_page(index: Index | None) -> str:
    """Here and below, an index keeps to its own judgments, and its admins can then amend the acts that arrive."""
    return reverse("index-wanted-acts", args=[index.slug]) if index else reverse("wanted-acts")


def judgments_wanting(provision: RuledProvision, index: Index | None) -> QuerySet[Judgment]:
    wanting = missing_objects(index).filter(act_name=provision.act_name).values("decision__judgment")
    return Judgment.objects.filter(pk__in=wanting).defer("text", "ruling").order_by("year", "number")


def request_wanted(*, provision: RuledProvision | None, by: User, index: Index | None = None) -> Job:
    """One object's act, or else the most wanted that a source has."""
    ids = [provision.pk] if provision else [act["absent"] for act in missing_acts(index) if act["absent"]]
    examples = RuledProvision.objects.in_bulk(ids)
    wanted = [examples[pk] for pk in ids if pk in examples]
    ids = [each.pk for each in wanted if address_of(each)][:MOST_ACTS]
    return request_job(FETCH_WANTED, by=by, provision_ids=ids, user_id=by.pk, index_id=index and index.pk)


@FETCH_WANTED.handler
def fetch_wanted(progress: Progress, *, provision_ids: list[int], user_id: int, index_id: int | None = None) -> Result:
    index = Index.with_id(index_id)
    by, messages, fetched, failures = User.objects.get(pk=user_id), [], 0, 0
    for done, provision in enumerate(missing_objects(index).filter(pk__in=provision_ids, code=None)):
        progress(done / len(provision_ids))
        days = [min(judgment.day, timezone.localdate()) for judgment in judgments_wanting(provision, index)]
        try:
            # Today's text too, so that readers never take the judged one for the law in force.
            fetch_codes(
                [address_of(provision)],
                days=[*days, timezone.localdate()],
                language="it",
                index=index,
                by=by,
                confirmed=True,
                excerpts_only=True,
                progress=partial(_part_of, progress, done, len(provision_ids)),
            )
        except ValidationError as fault:
            messages.append(f"{provision.act_name}: {' '.join(fault.messages)}")
            if (failures := failures + 1) == MOST_FAILURES:
                break
        else:
            fetched, failures = fetched + 1, 0
    if messages and not fetched:
        raise ValidationError(messages)
    return {"messages": [_("Acts fetched: %(count)d.") % {"count": fetched}, *messages], "next": wanted_page(index)}


def _part_of(progress: Progress, done: int, count: int, share: float) -> None:
    progress((done + share) / count)


def request_supply(
    *, provision: RuledProvision, uploaded: Sequence[File], on: datetime.date, by: User, index: Index | None = None
) -> Job:
    _check_day(provision, on, index)
    kept = keep_files(uploaded)
    return request_job(
        SUPPLY,
        by=by,
        kept=kept,
        provision_id=provision.pk,
        day=on.isoformat(),
        user_id=by.pk,
        index_id=index and index.pk,
    )


@SUPPLY.handler
def supply(
    progress: Progress, *, kept: Kept, provision_id: int, day: str, user_id: int, index_id: int | None = None
) -> Result:
    index = Index.with_id(index_id)
    with kept_contents(kept) as ((data, name),):
        provision = RuledProvision.objects.filter(pk=provision_id).first()
        if provision is None:
            raise FormatError(_("%s holds several acts, or no judgment wants it any more. Upload one act.") % name)
        upload = _hold(provision, data, name, datetime.date.fromisoformat(day), User.objects.get(pk=user_id), index)
    return {"next": upload.get_absolute_url()}


def supply_text(
    *, provision: RuledProvision, text: str, on: datetime.date, by: User, index: Index | None = None
) -> Upload:
    """Pasted text is read at once, so that a refusal leaves it in its form."""
    _check_day(provision, on, index)
    if not _HEADED.search(text):
        # The numbers that begin its lines are paragraphs, which the reader of codes would take for articles.
        article, *others = _articles_wanted(provision, index)
        if others or not article:
            raise ValidationError(_("Begin each article with its heading, such as “Art. 1”, on a line of its own."))
        text = f"Art. {written(article)}\n{text.strip()}"
    with refusing_bad_files():
        return _hold(provision, text.encode(errors="replace"), _("Pasted text"), on, by, index)


def _check_day(provision: RuledProvision, day: datetime.date, index: Index | None) -> None:
    last = max((judgment.day for judgment in judgments_wanting(provision, index)), default=day)
    if day > last:
        message = _(
            "That day is after the judgment of %(day)s, so this text would not be the one that the Court ruled on. "
            "Give the text as it stood then, with that day or an earlier one."
        )
        raise ValidationError(message % {"day": date_format(last)})


def _hold(
    provision: RuledProvision, data: bytes, name: str, day: datetime.date, by: User, index: Index | None
) -> Upload:
    """The text takes the name under which it was cited, and waits in a preview like any upload."""
    parsed, *others = read_codes(data, name, language="it")
    if others:
        raise FormatError(_("%s holds several acts, or no judgment wants it any more. Upload one act.") % name)
    act, library = Act(**provision.act), Library()
    library.load([act])
    known = Code.objects.filter(pk=library.code_of(act, ITALY) or 0).first()
    if known and not codes_managed_by(by).filter(pk=known.pk).exists():
        raise FormatError(
            _("The library has this act, and you do not manage it. Ask an admin of the site to add this text.")
        )
    cited = provision.act_name[:1].upper() + provision.act_name[1:]
    parsed.key = known.key if known else slug(provision.act_name)
    parsed.aliases, parsed.language = (cited,), "it"
    parsed.title = known.title if known else f"{cited}. {parsed.title}" if parsed.title not in name else cited
    parsed.jurisdiction, parsed.date = provision.region or "it", day
    # The text that a court ruled on does not replace one of unknown day.
    parsed.newer = False
    wanted = _articles_wanted(provision, index)
    edition = edition_on(known.pk, day) if known else None
    if edition and edition.partial:
        # An article that was supplied before may come again, corrected.
        wanted |= set(map(number_key, edition.placements.values_list("number", flat=True)))
    given = {number_key(each.number) for each in parsed.provisions if each.kind == "article"}
    parsed.partial = given <= wanted or bool(numbering_gaps(parsed.provisions))
    if given <= wanted:
        # Only the judged articles were asked for, so gaps in their numbers are no sign of a fault.
        parsed.warnings, parsed.doubts = [], []
        _number_lone_paragraphs(parsed, provision, index)
    if edition:
        parsed.provisions = with_the_rest(parsed.provisions, edition)
        # Dividing the file again would lose the articles that it lacks.
        parsed.source = None
        parsed.partial &= edition.partial
    if lacking := _still_lacking(parsed, provision, index):
        parsed.warnings.append(_("These judged articles are not in it, and stay on the list: %s.") % "; ".join(lacking))
    if earlier := [str(judgment) for judgment in judgments_wanting(provision, index) if judgment.day < day]:
        parsed.warnings.append(_("These are from before its day, and still need their text: %s.") % "; ".join(earlier))
    codes = [parsed, *(later_editions_with(parsed, known, day) if known else ())]
    return hold_codes(codes=codes, name=cited, index=index, by=by, excerpts_only=True)


def _number_lone_paragraphs(parsed: ParsedCode, provision: RuledProvision, index: Index | None) -> None:
    """One paragraph without its number would pass for the first. It is the judged one, if only one was judged."""
    judged = defaultdict(set)
    for row in missing_objects(index).filter(act_name=provision.act_name):
        judged[number_key(row.article)].add(row.paragraph)
    for each in parsed.provisions:
        labels = judged[number_key(each.number)]
        if labels <= {"", "1"} or is_numbered(each.text) or named_paragraph(each.text, "2"):
            continue
        if len(labels) > 1:
            raise FormatError(_("Begin each paragraph of article %s with its number, such as “3.”.") % each.number)
        each.text, each.links = f"{written(*labels)}. {each.text}", ()


def _still_lacking(parsed: ParsedCode, provision: RuledProvision, index: Index | None) -> list[str]:
    texts = {number_key(each.number): each.text for each in parsed.provisions if each.kind == "article"}
    lacking = set()
    for row in missing_objects(index).filter(act_name=provision.act_name).exclude(article=""):
        if (text := texts.get(number_key(row.article))) is None:
            lacking.add(written(row.article))
        elif parsed.partial and not has_cited_text(text, row.paragraph):
            lacking.add(row.place.removeprefix("art. "))
    return sorted(lacking, key=lambda place: (leading_number(place), place))


def _articles_wanted(provision: RuledProvision, index: Index | None) -> set[str]:
    articles = missing_objects(index).filter(act_name=provision.act_name).values_list("article", flat=True)
    return set(map(number_key, [provision.article, *articles]))
