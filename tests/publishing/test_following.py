"""Following by mail, against a real SMTP server."""

from unittest import mock

import pytest
from django.test import Client

from legalindex.importing.reversals import reverse_import
from legalindex.legislation.models import Code, Edition
from legalindex.publishing import digests
from legalindex.publishing.models import SignUp, SiteIdentity, Subscriber
from tests.amending import AMENDMENT, OIL, amend, published_index, run_mail_jobs, send_digests
from tests.library import decide, unit
from tests.mailbox import link_in, text_of

MEDIA, RIVERS = "/indexes/environment/topics/media/follow/", "/codes/rivers/follow/"


@pytest.fixture
def index(admin):
    return published_index(admin)


@pytest.fixture
def follow(index, mailbox, client):
    def confirmed(address=MEDIA, email="reader@example.org"):
        assert client.post(address, {"email": email, "frequency": "daily"}).status_code == 302
        assert not run_mail_jobs()
        (message,) = mailbox.take()
        return client.post(link_in(message, r"/confirm/\S+")).url

    return confirmed


def test_nothing_is_sent_until_the_address_is_confirmed(index, mailbox, client):
    client.post(MEDIA, {"email": "reader@example.org", "frequency": "daily"})
    run_mail_jobs()
    link = link_in(mailbox.take()[0], r"/confirm/\S+")
    assert "Environmental media" in client.get(link).text
    amend()
    assert not send_digests() and not mailbox.take() and not Subscriber.objects.exists()
    assert client.post(link).url == client.post(link).url
    assert Subscriber.objects.get().follows.count() == 1
    # What was known before is no news.
    assert not send_digests() and not mailbox.take()


def test_a_digest_has_each_change_once(follow, mailbox, index, expert):
    SiteIdentity.objects.create(pk=1, name="Lex Östmark", disclaimer="**Not** advice.", logo=b"png", logo_digest="1")
    follow()
    follow("/indexes/environment/topics/water/follow/", "Reader@example.org")
    amend()
    digests.request_digests()
    assert not run_mail_jobs() and not mailbox.take(), "it is not due yet"
    send_digests()
    (message,) = mailbox.take()
    text = text_of(message)
    assert message["Subject"] == "Lex Östmark: 2 changes in the law that you follow" and "Not advice." in text
    assert text.count("Amended: Article 1") == text.count("Repealed: Article 3 Dumps (Waste)") == 1
    assert [part["Content-ID"] for part in message.walk() if part.get_content_type() == "image/png"] == ["<logo>"]
    send_digests()
    assert not mailbox.take()
    decide(unit(index, "rivers", 9), expert, "air")
    send_digests()
    later = text_of(mailbox.take()[0])
    assert "New: Article 9" in later and "Article 1" not in later


def test_only_what_is_public_is_sent(follow, mailbox):
    edition = amend(published=False)
    amend([OIL], "2099-01-01", published=False)
    Edition.objects.filter(pk=edition.pk).update(published=True)
    follow(RIVERS)
    later = amend([OIL | {"text": "No person shall discharge acid."}, *AMENDMENT[1:]], "2025-01-01")
    Code.objects.update(published=False)
    assert not send_digests() and not mailbox.take()
    Code.objects.update(published=True)
    send_digests()
    assert [message["Subject"] for message in mailbox.take()] == ["legalindex: 1 change in the law that you follow"]
    assert later.changes.count() == 1


def test_an_edition_is_news_when_it_is_published(follow, mailbox):
    waiting = amend([OIL], "2022-01-01", published=False)
    amend([OIL], "2023-01-01", title="Rivers and Lakes Act")
    follow(RIVERS)
    Edition.objects.filter(pk=waiting.pk).update(published=True)
    send_digests()
    assert "Amended: Article 1" in text_of(mailbox.take()[0])


def test_an_outage_loses_and_doubles_nothing(follow, mailbox):
    follow(RIVERS)
    amend()
    mailbox.stop()
    assert [job.kind for job in send_digests()] == ["send-digests"]
    mailbox.start()
    for _ in range(2):
        send_digests()
    assert ["3 changes" in message["Subject"] for message in mailbox.take()] == [True]


def test_a_crash_takes_up_where_it_stopped(follow, mailbox):
    follow(RIVERS, "first@example.org")
    follow(RIVERS, "second@example.org")
    amend()
    schedule = digests._schedule_next

    def dies_after_the_second_message(subscriber):
        if len(mailbox.messages) == 2:
            raise MemoryError
        schedule(subscriber)

    with mock.patch.object(digests, "_schedule_next", dies_after_the_second_message):
        assert send_digests()
    _first, second = mailbox.take()
    amend([OIL], "2025-01-01")
    digests.send_digests(lambda share: None)
    (again,) = mailbox.take()
    assert (again["Message-ID"], text_of(again)) == (second["Message-ID"], text_of(second))


def test_a_closed_mailbox_holds_up_nobody(follow, mailbox):
    follow(RIVERS, "gone@example.org")
    follow(RIVERS, "here@example.org")
    mailbox.refused.add("gone@example.org")
    amend()
    assert not send_digests()
    assert [message["To"] for message in mailbox.take()] == ["here@example.org"]


def test_a_mail_program_leaves_with_one_request(follow, mailbox):
    follow(RIVERS)
    amend()
    send_digests()
    (message,) = mailbox.take()
    address, program = message["List-Unsubscribe"].strip(" <>"), Client(enforce_csrf_checks=True)
    assert program.get(address).status_code == 200 and Subscriber.objects.exists()
    for _ in range(2):
        assert "no more messages" in program.post(address, {"List-Unsubscribe": "One-Click"}).text
    assert not Subscriber.objects.exists() and not SignUp.objects.exists()


def test_the_api_follows_and_stops(index, mailbox, client):
    body = {"email": "reader@example.org", "frequency": "daily", "code": "rivers"}
    answers = [client.post("/api/sign-ups/", body, "application/json").status_code for _ in range(6)]
    assert answers == [204] * 5 + [429]
    confirmed = client.post(f"/api/sign-ups/{SignUp.objects.first().secret}/confirm/").json()
    address = f"/api/subscriptions/{confirmed['secret']}/"
    assert client.put(address, {"frequency": "weekly"}, "application/json").json()["frequency"] == "weekly"
    assert client.delete(f"{address}follows/{confirmed['follows'][0]['id']}/").status_code == 204
    assert client.get(address).status_code == 404


def test_one_caller_cannot_sign_up_everyone(index, mailbox, client):
    for number in range(21):
        answer = client.post(RIVERS, {"email": f"{number}@example.org", "frequency": "daily"})
    assert "limit is reached" in answer.text and SignUp.objects.count() == 20


def test_without_mail_the_feed_is_offered(index, client):
    page = client.post(RIVERS, {"email": "reader@example.org", "frequency": "daily"}).text
    assert "/codes/rivers/changes/feed/" in page and 'name="email"' not in page and not SignUp.objects.exists()


def test_reversing_an_edition_between_two_others_repeats_nothing(follow, mailbox):
    follow(RIVERS)
    middle = amend()
    amend([OIL | {"text": "No person shall discharge acid into a river or lake."}, *AMENDMENT[1:]], "2025-01-01")
    send_digests()
    assert "4 changes" in mailbox.take()[0]["Subject"]
    reverse_import(source=middle.source, by=None)
    assert not send_digests() and not mailbox.take()


def test_an_edition_that_arrives_between_two_others_is_news_only_where_it_differs(follow, mailbox):
    follow(RIVERS)
    amend(date="2025-01-01")
    send_digests()
    amend([OIL | {"text": "No person shall discharge acid into a river or lake."}, *AMENDMENT[1:]])
    send_digests()
    assert [message["Subject"].split()[1] for message in mailbox.take()] == ["3", "1"]


def test_an_edition_that_is_reversed_and_imported_again_is_news_only_where_it_differs(follow, mailbox):
    follow(RIVERS)
    edition = amend()
    send_digests()
    reverse_import(source=edition.source, by=None)
    amend([OIL | {"text": "No person shall discharge acid into a river or lake."}, *AMENDMENT[1:]])
    send_digests()
    assert [message["Subject"].split()[1] for message in mailbox.take()] == ["3", "1"]
