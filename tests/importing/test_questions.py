"""What a preview asks, and which act it takes a file for."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from legalindex.exporting.changes import change_lines
from legalindex.exporting.registry import Scope
from legalindex.formats.codes import read_codes
from legalindex.importing.codes import LargeRepeal, import_codes
from legalindex.importing.drafts import correct_details, split_provision
from legalindex.importing.uploads import confirm_upload, start_upload
from legalindex.legislation.models import Code, Edition
from tests.library import FILED, SHARED, add_codes, article, code, filed_under, jsonl, needs_shared, run_jobs, unit

REWRITTEN = article(2, "Nobody builds a weir unless the board has agreed in writing.", heading="Weirs")
AMENDED = code("rivers", [FILED["provisions"][0], REWRITTEN, *FILED["provisions"][2:]])


def send(content, name, by):
    upload = start_upload(content="codes", index=None, by=by, files=[SimpleUploadedFile(name, content)])
    assert not run_jobs()
    upload.refresh_from_db()
    return upload


def confirm(upload):
    confirm_upload(upload=upload, by=upload.created_by)
    assert not run_jobs()


@pytest.mark.parametrize(("continues", "topics"), [("art-2", {"permits"}), ("", set())])
def test_a_doubtful_match_and_the_day_are_asked_above_the_button(index, admin, client_of, continues, topics):
    pages, upload = client_of(admin), send(jsonl(AMENDED), "rivers.jsonl", admin)
    top = pages.get(upload.get_absolute_url()).text.partition("Import 1 act")[0]
    assert "Does “2 Weirs” continue the earlier “2 Permits”?" in top and "From which day" in top
    for day in ["2024-05-01", "soon"] * 2:
        pages.post(f"/uploads/{upload.pk}/answers/0/", {"provision": "art-2", "continues": continues})
        page = pages.post(upload.get_absolute_url(), {"date-0": day}, follow=True).text
    assert "continue the earlier" not in page and "From which day" not in page and "valid date" in page
    confirm(upload)
    weirs = index.units.get(placement__wording__heading="Weirs")
    assert (filed_under(weirs), weirs.article.may_continue, str(weirs.placement.edition.day)) == (
        topics,
        None,
        "2024-05-01",
    )


def test_unasked_it_carries_no_topics_and_the_desk_offers_them(index, expert, client_of, api_of):
    permits = unit(index, "rivers", 2)
    assert any("may continue" in message for message in add_codes(AMENDED).messages)
    weirs = index.units.get(placement__wording__heading="Weirs")
    assert not filed_under(weirs) and weirs.article_id != permits.article_id
    page = client_of(expert).get(reverse("desk-unit", args=[index.slug, weirs.pk]))
    assert "may continue Article 2 Permits" in page.text and page.context["choices"][0].topic.key == "permits"
    offered = api_of(expert).post("/api/indexes/environment/next/", {"code": "rivers"}).json()
    assert offered["may_continue"] == {"code": "rivers", "article": "art-2", "topics": ["permits"]}


def test_readers_are_not_told_that_an_article_in_doubt_was_repealed(index, admin, client_of):
    permits = unit(index, "rivers", 2)
    add_codes(AMENDED)
    pages = client_of(admin)
    for name in ("changes-of-code", "code-editions"):
        page = pages.get(reverse(name, args=["rivers"])).text
        assert "Repealed or rewritten" in page and "New or rewritten" in page
    assert (
        "was repealed or rewritten" in pages.get(reverse("article-page", args=[permits.article_id]), follow=True).text
    )
    exported = {(line["kind"], line["may_be_rewritten"]) for line in change_lines(Scope(index))}
    assert exported == {("new", True), ("repealed", True)}


@needs_shared
def test_acts_with_one_masthead_stay_apart_and_keep_their_corrections(admin, client_of):
    noise, dogs = ((SHARED / "cases" / name).read_bytes() for name in ("g-noise.pdf", "g-dogs.pdf"))
    first = send(noise, "g-noise.pdf", admin)
    correct_details(draft=first.drafts.get(), title="Noise Act", key=first.drafts.get().summary["id"])
    split_provision(draft=first.drafts.get(), key="art-2", line=3, number="3")
    confirm(first)
    second = send(dogs, "g-dogs.pdf", admin)
    correct_details(draft=second.drafts.get(), title="Dogs Act")
    confirm(second)
    again = send(noise, "renamed.pdf", admin)
    assert again.drafts.get().summary["standing"] == "known"
    confirm(again)
    assert import_codes(codes=read_codes(noise, "g-noise.pdf"), file_name="g-noise.pdf").source is None
    stored = [(each.code.key, each.placements.count()) for each in Edition.objects.order_by("pk")]
    assert stored == [("noise-act", 5), ("dogs-act", 5)]


def test_a_preview_names_the_act_that_it_would_replace(index, admin, client_of):
    other = code("rivers", [article(n, f"Rule {'abcd'[n - 1] * 5}.") for n in range(1, 5)], title="Dogs Act")
    upload = send(jsonl(other), "dogs.jsonl", admin)
    correct_details(draft=upload.drafts.get(), title="Hounds Act")
    assert "Rivers Act" in client_of(admin).get(upload.get_absolute_url()).text.partition("It replaces the text of")[2]
    with pytest.raises(LargeRepeal):
        add_codes(other)
    assert Code.objects.get(key="rivers").title == "Rivers Act"
    add_codes(other | {"title": "Rivers Act"})
    assert Code.objects.get(key="rivers").articles.exclude(may_continue=None).count() == 4


def dogs(term, **more):
    return code("dogs", [article(1, f"A licence for a dog is valid for {term}.")], **more)


@pytest.mark.parametrize(("newer", "in_force"), [("yes", "two years"), ("no", "one year")])
def test_the_preview_asks_whether_a_dated_file_is_newer_than_an_undated_text(admin, client_of, newer, in_force):
    add_codes(dogs("one year"))
    pages, upload = client_of(admin), send(jsonl(dogs("two years", date="2015-01-01")), "dogs.jsonl", admin)
    assert "Which text is newer?" in pages.get(upload.get_absolute_url()).text
    pages.post(upload.get_absolute_url(), {"newer-0": newer})
    assert not run_jobs()
    assert in_force in Code.objects.get().edition.placements.get().wording.text and Edition.objects.count() == 2


def test_a_command_stops_at_signs_that_the_undated_text_is_newer(db, tmp_path):
    add_codes(dogs("one year, as the Act of 2021 provides"))
    (file := tmp_path / "dogs.jsonl").write_bytes(jsonl(dogs("two years", date="2015-01-01")))
    with pytest.raises(CommandError, match="--order earlier"):
        call_command("import_codes", file)
    call_command("import_codes", file, order="earlier")
    assert (Code.objects.get().edition.day, Edition.objects.count()) == (None, 2)


def test_a_second_line_that_names_an_act_is_offered_as_the_title(admin, client_of):
    text = b"Annex to the Decision of 3 May 2020\nHarbour Dues Act of 1 June 1999\n"
    pages, upload = client_of(admin), send(text + b"Article 1\nShips pay.\nArticle 2\nBoats too.", "dues.txt", admin)
    assert "Which of these lines is the title" in pages.get(upload.get_absolute_url()).text
    title = upload.drafts.get().summary["other_title"]
    page = pages.post(f"/uploads/{upload.pk}/acts/0/", {"chosen-title": title}, follow=True).text
    assert "Which of these lines" not in page and "clearly the title" not in page
    confirm(upload)
    act = Code.objects.get()
    assert (act.key, str(act.act_date)) == ("harbour-dues-act-of-1-june-1999", "1999-06-01")


def test_an_amended_eu_text_does_not_take_the_day_of_the_act(admin, client_of):
    title = "Directive 2006/118/EC of 12 December 2006 on groundwater"
    for term, day in [("six", "2006-12-12"), ("four", None), ("two", None), ("six", "2006-12-12")]:
        text = f"{title}\nArticle 1\nIt protects water.\nArticle 2\nIt is reviewed every {term} years."
        upload = send(text.encode(), "water.txt", admin)
        assert upload.drafts.get().summary["date"] == day
        confirm(upload)
    assert Edition.objects.count() == 3
    stale = client_of(admin).post(f"/uploads/{upload.pk}/acts/0/", {"chosen-title": "Other"}, follow=True)
    assert "can no longer be corrected" in stale.text
