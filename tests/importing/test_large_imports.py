"""Imports that are written in parts. A part here holds one small code."""

import json
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from benchmarks.generated import Library
from legalindex.exporting import registry
from legalindex.formats.codes import read_codes
from legalindex.importing import analysis, unfinished
from legalindex.importing.codes import CodeImport
from legalindex.importing.reversals import reverse_import
from legalindex.importing.uploads import IMPORT
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.models import IndexEntry, Unit
from legalindex.indexing.queue.next_unit import Order, Scope, next_unit
from legalindex.jobs.running import Heartbeat, JobWithdrawn
from legalindex.jobs.services import cancel_job, claim_job, request_job
from legalindex.legislation.arriving import ImportUnderWay
from legalindex.legislation.models import Code, Import, Reference
from legalindex.legislation.references.corrections import add_alias
from legalindex.search.models import SearchText
from legalindex.topics import edits
from legalindex.topics.models import Index
from tests.addresses import fill, routes
from tests.installation import wait_until
from tests.library import FILED, add_codes, article, code, decide, filed_under, jsonl, run_jobs, unit

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL writes all parts in one transaction")
CITING = code("lakes", [article(1, "Section 1 of the Ponds Act applies to kingfishers.", ["water"])])
AMENDED = FILED | {"provisions": [*FILED["provisions"], article(5, "Section 1 of the Lakes Act applies.", ["air"])]}
CODES = [
    CITING,
    AMENDED,
    code("ponds", [article(1, "Section 2 of the Rivers Act applies to herons.", ["media"]), article(2, "[Repealed]")]),
    code("wells", [article(1, "A well is covered.")], date="2001-01-01"),
    code("wells", [article(1, "A well is always covered.", ["water"])], date="2002-01-01"),
    code("dykes", [article(1, "A dyke is mown.", ["water"])], date="2999-01-01"),
]


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(unfinished, "ARTICLES_A_PART", 1)
    monkeypatch.setattr(unfinished, "PAUSE_SECONDS", 0)
    # The last test here has real processes.
    monkeypatch.setattr(analysis, "ProcessPoolExecutor", lambda *_arguments: ThreadPoolExecutor(1))


def library():
    links = Reference.objects.values_list("wording__text", "target_code__key", "target_number")
    return {
        "codes": set(Code.objects.values_list("key", "edition__in_force_from", "arriving")),
        "units": set(Unit.objects.values_list("code__key", "placement__key", "stage", "recheck")),
        "entries": set(IndexEntry.objects.values_list("unit__code__key", "unit__placement__key", "topic__key")),
        "links": set(links),
        "terms": set(SearchText.objects.values_list("terms", flat=True)),
        "imports": Import.objects.filter(reversed_at=None).count(),
    }


def on_its_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def as_someone_else(work):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(on_its_own_connection, work).result()


def importing(index, **options):
    return CodeImport(read_codes(jsonl(*CODES), "codes.jsonl"), index=index, by=None, **options)


def test_parts_give_what_one_transaction_gives(transactional_db, index, request):
    before = library()
    whole = add_codes(*CODES, index=index)
    expected = library()
    reverse_import(source=whole.source, by=None)
    assert library() == before != expected

    request.getfixturevalue("small_parts")
    assert len(importing(index).parts) == 3
    assert add_codes(*CODES, index=index).messages == whole.messages
    assert library() == expected
    assert ("Section 1 of the Ponds Act applies to kingfishers.", "ponds", "1") in expected["links"]


def test_an_import_that_fails_at_the_end_is_absent(transactional_db, index, small_parts):
    before, prepared = library(), importing(index)
    with pytest.raises(KeyboardInterrupt), prepared.writing_ahead("codes.jsonl"), transaction.atomic():
        prepared.carry_out("codes.jsonl")
        raise KeyboardInterrupt
    index.refresh_from_db()
    assert library() == before and index.leaves_only


@on_sqlite
def test_an_import_that_is_stopped_after_its_last_part_is_absent(transactional_db, index, small_parts):
    before, job = library(), claim_job(request_job(IMPORT).pk)
    prepared = importing(index, progress=Heartbeat(job).report)
    with pytest.raises(JobWithdrawn), prepared.writing_ahead("codes.jsonl"):
        cancel_job(job)
        prepared.carry_out("codes.jsonl")
    assert library() == before


@on_sqlite
def test_a_merge_between_the_parts_and_the_end_moves_all_filings(transactional_db, index, small_parts, admin):
    prepared = importing(index)
    with prepared.writing_ahead("codes.jsonl"):
        edit_tree(index=Index.objects.get(), plan=partial(edits.merge, key="water", into="air"), by=admin)
        prepared.carry_out("codes.jsonl")
    assert filed_under(unit(index, "lakes", 1)) == filed_under(unit(index, "wells", 1)) == {"air"}


def test_a_code_that_someone_imported_since_the_planning_is_amended(transactional_db, index, small_parts):
    prepared = importing(index)
    add_codes(CITING, index=index)
    with prepared.writing_ahead("codes.jsonl"):
        prepared.carry_out("codes.jsonl")
    assert Code.objects.get(key="lakes").editions.count() == 1
    assert filed_under(unit(index, "ponds", 1)) == {"media"}


@on_sqlite
def test_meanwhile_experts_decide_and_nobody_sees_the_new_codes(transactional_db, index, small_parts, admin, client_of):
    client, prepared = client_of(admin), importing(index)
    words = {"slug": index.slug, "codes": "rivers", "articles": "art-1", "topics": "water"}

    def work():
        for number in (1, 2, 3):
            decide(next_unit(index, admin, Scope(Order.READING), audits=False), admin, "air")
            assert filed_under(unit(index, "chimneys", number)) == {"air"}
        assert next_unit(index, admin) is None
        with pytest.raises(ValidationError):
            decide(unit(index, "lakes", 1), admin, "air")
        with pytest.raises(ImportUnderWay):
            reverse_import(source=Import.objects.earliest("pk"), by=admin)
        assert client.get("/codes/lakes/").status_code == 404
        for route in (route for route, _view in routes() if "exports/<" not in route):
            answer = client.get(fill(route, words), {"q": "applies"})
            content = answer.getvalue()
            assert answer.status_code < 500, route
            # An edit of the tree moves their filings too, and its preview says so.
            assert "/tree/" in route or not (b"kingfishers" in content or b"Lakes Act" in content), route

    with prepared.writing_ahead("codes.jsonl"):
        assert Code.objects.filter(arriving=True).count() == 3
        as_someone_else(work)
        prepared.carry_out("codes.jsonl")
    assert b"kingfishers" in client.get("/search/", {"q": "applies"}).content
    assert not run_jobs()
    assert filed_under(unit(index, "lakes", 1)) == {"water"}


@on_sqlite
def test_meanwhile_exports_and_changes_to_the_library_wait(transactional_db, index, small_parts, admin, api_of):
    prepared, rivers = importing(index), Code.objects.get(key="rivers")
    tasks = [
        partial(api_of(admin).post, "/api/publish/codes/", {"codes": ["rivers"], "published": True}),
        partial(add_alias, code=rivers, name="Streams Act", by=admin),
        lambda: b"".join(registry.download("codes", "", registry.Scope()).pieces),
    ]
    with ThreadPoolExecutor(len(tasks)) as threads:
        with prepared.writing_ahead("codes.jsonl"):
            waiting = [threads.submit(on_its_own_connection, task) for task in tasks]
            assert not wait(waiting, timeout=0.3).done
            prepared.carry_out("codes.jsonl")
        published, alias, exported = (each.result() for each in waiting)
    assert published.json() == {"changed": 1} and alias.pk and b"kingfishers" in exported


@on_sqlite
def test_a_killed_import_is_absent(installation, tmp_path):
    codes = Library().codes(3 * unfinished.ARTICLES_A_PART, decided=0)
    (file := tmp_path / "codes.jsonl").write_text("".join(json.dumps(each) + "\n" for each in codes))
    assert installation.run("export", "codes") == ""
    with installation.start("import_codes", file) as command:
        wait_until(lambda: installation.query("SELECT id FROM legislation_code"))
        command.kill()
    assert installation.query("SELECT DISTINCT arriving FROM legislation_code") == [(True,)]
    assert installation.run("export", "codes") == ""
    assert installation.query("SELECT id FROM legislation_import") == []
