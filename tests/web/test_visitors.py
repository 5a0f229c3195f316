"""The cache and the limits that stand between visitors and the pages."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import OperationalError, connection, transaction
from django.test import Client

from legalindex import settings as real_settings
from legalindex.administration.accounts import issue_token
from legalindex.jobs.models import Job
from legalindex.legislation.models import Code
from legalindex.publishing.identity import change_identity
from legalindex.publishing.services import publish_codes, publish_index
from legalindex.publishing.version import public_version, watch_tables
from legalindex.web import limits
from legalindex.web.limits import Busy, Caller, Threads
from tests.library import FILED, add_codes, article, code, decide, unit

RIVERS = "/codes/rivers/"
ONE, TWO, THREE = map(Caller, "123")


@pytest.fixture
def public(transactional_db, settings, index, admin):
    """Each test client has a middleware of its own, so one client stands for one web process."""
    settings.MIDDLEWARE = real_settings.MIDDLEWARE
    watch_tables.cache_clear()
    publish_index(index=index, published=True, with_codes=True, by=admin)


@pytest.fixture
def strict(public, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 2)
    monkeypatch.setattr(limits, "time", type("Stopped", (), {"monotonic": lambda: 0, "thread_time": lambda: 0}))


def is_cached(answer):
    return answer.status_code == 200 and not answer.templates


@pytest.mark.parametrize("address", ["/", RIVERS, "/indexes/environment/topics/water/", "/search/?q=sewage"])
def test_a_public_page_is_made_once_and_sets_no_cookie(public, client, address):
    first, second = client.get(address), client.get(address)
    assert not is_cached(first) and is_cached(second)
    assert first.content == second.content and not client.cookies
    assert "Content-Security-Policy" in second
    assert client.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304


def test_a_withdrawal_ends_copies_and_validators_at_once(public, client, admin):
    tags = {address: client.get(address)["ETag"] for address in (RIVERS, "/api/codes/rivers/")}
    change = {"by": admin, "published": False}
    publish_codes(codes=Code.objects.filter(key="chimneys"), **change)
    assert client.get(RIVERS, headers={"If-None-Match": tags[RIVERS]}).status_code == 304
    publish_codes(codes=Code.objects.filter(key="rivers"), **change)
    for address, tag in tags.items():
        assert client.get(address, headers={"If-None-Match": tag}).status_code == 404


def test_decisions_amendments_and_the_sites_name_show_at_once(public, client, index, admin):
    topic = "/indexes/environment/topics/air/"
    assert "dark smoke" not in client.get(topic).text
    decide(unit(index, "chimneys", 1), admin, "air")
    assert "dark smoke" in client.get(topic).text
    change_identity(by=admin, name="Clean Air Office")
    assert "Clean Air Office" in client.get(topic).text
    client.get(RIVERS)
    add_codes(code("rivers", [*FILED["provisions"], article(5, "Otters are protected.")]))
    assert "Otters" in client.get(RIVERS).text


def test_the_version_follows_commits(public):
    before = public_version()
    Job.objects.create(kind="train")
    with suppress(ZeroDivisionError), transaction.atomic():
        Code.objects.update(title="Undone")
        raise ZeroDivisionError
    assert public_version() == before
    with transaction.atomic():
        with suppress(ZeroDivisionError), transaction.atomic():
            Code.objects.update(title="Undone")
            raise ZeroDivisionError
        Code.objects.update(title="Kept")
    assert public_version() != before


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer")
def test_no_writer_waits_for_the_version(public):
    def rename():
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 2000")
        Code.objects.filter(key="chimneys").update(title="Second")
        version = public_version()
        connection.close()
        return version

    before = public_version()
    with transaction.atomic(), ThreadPoolExecutor() as pool:
        Code.objects.filter(key="rivers").update(title="First")
        between = pool.submit(rename).result()
    assert len({before, between, public_version()}) == 3


def test_nothing_of_a_signed_in_person_is_kept_for_others(public, client, admin):
    publish_codes(codes=Code.objects.filter(key="rivers"), published=False, by=admin)
    token = {"Authorization": f"Token {issue_token(user=admin)}"}
    for _ in range(2):
        assert client.get("/api/codes/rivers/", headers=token).status_code == 200
    assert client.get("/api/codes/rivers/").status_code == 404
    client.force_login(admin)
    assert not any(is_cached(client.get(RIVERS)) for _ in range(2))
    client.cookies.clear()
    assert client.get(RIVERS).status_code == 404


def test_tokens_languages_fragments_and_cookies_are_kept_apart(public, client):
    assert not any(is_cached(client.get("/sign-in/")) for _ in range(3))
    branch = "/indexes/environment/topics/media/subtopics/"
    assert '<html lang="en"' in client.get(branch).text
    assert '<html lang="nl"' in client.get(branch, headers={"Accept-Language": "nl"}).text
    assert "<html" not in client.get(branch, headers={"HX-Request": "true"}).text
    client.cookies["selection"] = "1"
    assert not is_cached(client.get(branch))


def test_a_visitor_changes_the_language_without_a_token(public):
    client = Client(enforce_csrf_checks=True)
    client.post("/language/", {"language": "it"})
    assert '<html lang="it"' in client.get("/").text


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Token made-up"}, {"Cookie": "sessionid=made-up-value"}])
def test_a_flood_is_refused_but_experts_and_other_visitors_are_not(strict, client, expert, headers):
    answers = [client.get("/api/indexes/", headers=headers) for _ in range(3)]
    assert [answer.status_code == 429 for answer in answers] == [False, False, True]
    assert (answers[-1].json()["code"], answers[-1]["Retry-After"]) == ("throttled", "5")
    token = {"Authorization": f"Token {issue_token(user=expert)}"}
    assert client.get("/api/indexes/", headers=token).status_code == 200
    assert client.get("/api/indexes/", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_a_flood_leaves_signing_in_and_the_health_check_open(strict, client, monkeypatch):
    assert [client.get(address).status_code for address in ("/", "/", "/", "/sign-in/", "/health/")] == [
        *(200, 200, 429, 200, 200)
    ]
    monkeypatch.setattr(limits.time, "monotonic", lambda: 1)
    assert client.get("/").status_code == 200


@pytest.mark.parametrize(
    ("proxies", "pattern", "same"),
    [
        pytest.param(0, "192.0.2.{}", True, id="no-proxy-is-believed"),
        pytest.param(1, "192.0.2.{}", False, id="three-visitors"),
        pytest.param(1, "198.51.100.{}, 192.0.2.1", True, id="the-visitors-own-header"),
        pytest.param(1, "192.0.2.1:500{}", True, id="ports"),
        pytest.param(1, "192.0.2.{}:5000", False, id="three-visitors-with-ports"),
        pytest.param(1, "2001:db8::{}", True, id="one-ipv6-network"),
        pytest.param(1, "[2001:db8:{}::1]:443", False, id="three-ipv6-networks"),
    ],
)
def test_visitors_are_told_apart_behind_a_proxy(strict, client, settings, proxies, pattern, same):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": proxies}
    answers = [client.get("/", headers={"X-Forwarded-For": pattern.format(number)}) for number in (1, 2, 3)]
    assert answers[-1].status_code == (429 if same else 200)


def test_a_download_holds_its_thread_until_it_is_closed(public, client, settings):
    settings.WEB_THREADS = 3
    download = client.get("/api/code-file/?code=rivers")
    assert client.get("/api/indexes/").json()["code"] == "busy"
    assert b"sewage" in download.getvalue()
    assert client.get("/api/indexes/").status_code == 200


def test_a_page_that_is_ready_is_given_while_every_thread_is_held(public, client, settings):
    settings.WEB_THREADS = 3
    client.get(RIVERS)
    download = client.get("/api/code-file/?code=rivers")
    assert [client.get(address).status_code for address in (RIVERS, "/")] == [200, 503]
    download.close()


def test_an_absent_database_is_a_503(public, client, monkeypatch):
    def away():
        raise OperationalError("connection refused")

    monkeypatch.setattr("legalindex.web.page_cache.public_version", away)
    assert client.get("/api/indexes/").json()["code"] == "unavailable"


def test_only_a_signed_in_reader_gets_a_very_long_act_on_one_page(public, client, client_of, admin, monkeypatch):
    add_codes(code("civil", [article(number, "Duty.") for number in range(1, 81)]))
    publish_codes(codes=Code.objects.all(), published=True, by=admin)
    assert client.get("/codes/civil/?page=all").text.count("Duty.") >= 80
    monkeypatch.setattr("legalindex.web.paging.MOST_ON_ONE_PAGE", 79)
    page = Client().get("/codes/civil/?page=all").text
    assert page.count("Duty.") < 80 and "Too long for one page" in page
    assert client_of(admin).get("/codes/civil/?page=all").text.count("Duty.") >= 80


def test_one_caller_leaves_threads_for_others_for_signing_in_and_for_experts():
    threads = Threads(8)

    def taken_by(caller):
        taken = 0
        with suppress(Busy):
            while taken < 9:
                threads.hold(caller)
                taken += 1
        return taken

    assert [taken_by(caller) for caller in (ONE, TWO, THREE, Caller("1", fills_form=True))] == [5, 1, 0, 1]


def test_two_callers_work_at_a_time_and_the_next_waits(monkeypatch):
    threads, worked = Threads(8), threading.Event()

    def work(caller, **options):
        with threads.turn(caller, **options):
            worked.set()

    monkeypatch.setattr(limits, "LONGEST_WAIT", 0.01)
    with threads.turn(ONE):
        with pytest.raises(Busy):
            work(ONE)
        with threads.turn(TWO):
            with pytest.raises(Busy):
                work(THREE)
            with threads.turn(Caller("3", fills_form=True)):
                threading.Thread(target=work, args=[THREE], kwargs={"patient": True}, daemon=True).start()
            assert not worked.wait(0.05)
        assert worked.wait(20)


def test_a_visitor_pauses_for_a_decision_but_not_for_a_long_request(transactional_db, monkeypatch):
    threads, clock, worked = Threads(8), [0.0], [0.0]
    clocks = {"monotonic": lambda: clock[0], "thread_time": lambda: worked[0]}
    monkeypatch.setattr(limits, "time", type("Clock", (), clocks))
    monkeypatch.setattr(threads._changed, "wait", lambda seconds: clock.__setitem__(0, clock[0] + seconds))

    def pause_of_a_query():
        start = clock[0]
        Code.objects.count()
        return round(clock[0] - start, 3)

    with threads.with_priority(), threads.turn(ONE):
        assert pause_of_a_query() == 0, "a few visitors are no burden"
        worked[0] += limits.RECENT_SECONDS
    with threads.with_priority(), threads.turn(ONE):
        assert pause_of_a_query() == limits.GIVE_WAY_SECONDS
        with threads.with_priority():
            assert pause_of_a_query() == 0, "one page pauses only so long in all"
    with threads.with_priority(), threads.turn(TWO):
        clock[0] += limits.GIVE_WAY_SECONDS
        assert pause_of_a_query() == 0
    clock[0] += 2 * limits.RECENT_SECONDS
    with threads.with_priority(), threads.turn(TWO):
        assert pause_of_a_query() == 0, "the flood is over"
