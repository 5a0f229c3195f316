from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from legalindex.accounts.models import Role
from legalindex.indexing.reading.affected import amendments_cited, cites_amendments
from legalindex.indexing.reading.counts import units_by_id
from legalindex.indexing.reading.entries import entries_on_article, units_to_review
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.changes import articles_in_doubt
from legalindex.legislation.models import Placement
from legalindex.legislation.paragraphs import paragraphs_of, within
from legalindex.legislation.queries import placements_by_id
from legalindex.legislation.reading import placement_keyed, read_article, versions_of
from legalindex.legislation.references.access import may_correct_links
from legalindex.legislation.references.queries import citing, links_in
from legalindex.legislation.references.standing import State, standings_in
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index
from legalindex.web.access import Request, for_anyone, for_index
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import code_asked, day_asked, editions_asked, number_in, parameter
from legalindex.web.reader.contents import Contents
from legalindex.web.reader.days import reads_by_day
from legalindex.web.reader.wording import article_address, draw_wording

PREVIEW_LENGTH = 550


@for_anyone
@reads_by_day
def article_by_key(request: Request, key: str, article: str) -> HttpResponse:
    """Redirect from the readable address, made of the code's and the article's keys, to the permanent one."""
    code = code_asked(request, key)
    editions = editions_asked(request, code)
    placement = placement_keyed(request.user, code, article, editions.shown if editions.query else None)
    if placement is None:
        raise Http404
    return redirect(article_address(placement.article_id, query=editions.query))


@for_anyone
@reads_by_day
def article(request: Request, article_id: int) -> HttpResponse:
    if (reading := read_article(request.user, article_id, parameter(request, "edition"), day_asked(request))) is None:
        if read_article(request.user, article_id) is None:
            raise Http404
        return render(request, "reader/no_edition.html", status=404)
    placement, editions, code = reading.placement, reading.editions, reading.placement.code
    versions = versions_of(editions.all, reading.placements)
    begun = [version for version in versions if version.edition not in editions.coming]
    coming = versions[len(begun) :]
    context: dict[str, Any] = {
        "code": code,
        "placement": placement,
        "editions": editions,
        "versions": versions,
        "standing": begun[-1] if begun else None,
        "repeal": begun[-1] if begun and not begun[-1].placement else None,
        "may_be_rewritten": lambda: (
            (reading.placement.article_id, "repealed") in articles_in_doubt(reading.placement.code)
        ),
        "coming": coming[0] if coming else None,
        "in_force": editions.current.pk in reading.placements,
    }
    if "preview" in request.GET:
        return render(request, "reader/_preview.html", context | _opening_of(placement, parameter(request, "preview")))
    among = codes_open_to(request.user)
    contents = Contents(editions, code.get_absolute_url())
    at = contents.place_of(article_id)
    links = links_in([placement.wording_id], among=among).get(placement.wording_id, ())
    entries = entries_on_article(request.user, placement)
    reviewed = indexes_open_to(request.user, Role.EXPERT)

    def address(pk: int) -> str:
        return article_address(pk, query=editions.query)

    def neighbour(place: int) -> tuple[str, str] | None:
        if not 0 <= place < len(contents.rows):
            return None
        return contents.label(place), address(contents.rows[place].article)

    amended = len(begun) > 1 or code.repealed
    context |= {
        "contents": contents.draw(contents.page_with(at), address, at),
        "chapters": contents.chapters_of(at),
        "in_code": contents.address(at),
        "previous": neighbour(at - 1),
        "next": neighbour(at + 1),
        "wording": draw_wording(placement.wording.text, links, anchors=True, within=placement, day=editions.day),
        "permanent": request.build_absolute_uri(
            article_address(article_id, query=editions.query or f"?edition={editions.shown.pk}")
        ),
        "entries": entries,
        "several_indexes": len({entry.unit.index_id for entry in entries}) > 1,
        "page": page_of(request, citing([article_id], among=among), 30),
        "units": units_to_review(request.user, placement),
        "corrects": (corrects := placement.current and may_correct_links(request.user, code)),
        "has_lost_correction": corrects and any(each.state != State.APPLIED for each in standings_in(placement)),
        "affected": [
            (index, len(amendment.unit_ids))
            for index in (reviewed if amended else ())
            for amendment in amendments_cited(request.user, index, article_id)
        ],
    }
    return render(request, "reader/article.html", context)


def has_affected(request: Request) -> bool:
    return cites_amendments(request.user, request.index)


@for_index(Role.EXPERT)
def affected(request: Request, index: Index) -> HttpResponse:
    article_id = number_in(request, "article") or None
    amendments = amendments_cited(request.user, index, article_id)
    page = page_of(request, [(amendment, pk) for amendment in amendments for pk in sorted(amendment.unit_ids)])
    units = units_by_id(pk for _amendment, pk in page)
    cited = placements_by_id([amendment.placement.pk for amendment, _pk in page])
    rows = [(amendment, cited[amendment.placement.pk], units[pk]) for amendment, pk in page if pk in units]
    return render(request, "reader/affected.html", {"index": index, "page": page, "rows": rows, "narrowed": article_id})


def _opening_of(placement: Placement, address: str) -> dict[str, Any]:
    """The cited paragraph, or else the article, cut short where it is long."""
    text = placement.wording.text
    paragraphs = paragraphs_of(text)
    paragraphs = within(paragraphs, address) or paragraphs
    limit = paragraphs[0].start + PREVIEW_LENGTH if paragraphs else 0
    shown = [paragraph for paragraph in paragraphs if paragraph.body < limit]
    cut = len(shown) < len(paragraphs)
    if shown and shown[-1].end > limit:
        # End at a space, unless that would lose more than a long word.
        last = shown[-1]
        last.end = max(text.rfind(" ", last.body, limit), limit - 40, last.body)
        cut = True
    return {"wording": draw_wording(text, paragraphs=shown), "cut": cut}
