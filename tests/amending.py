"""A published act and its amendment, for the tests of what readers are told."""

from datetime import timedelta

from django.utils import timezone

from legalindex.formats.codes import read_codes
from legalindex.importing.codes import import_codes
from legalindex.jobs.models import Job
from legalindex.legislation.models import Edition
from legalindex.publishing.digests import request_digests
from legalindex.publishing.models import Subscriber
from legalindex.publishing.services import publish_index
from tests.library import article, code, jsonl, make_index, run_jobs

SEWAGE = article(1, "No person shall discharge sewage into a river or lake.", ["water"], "Discharges")
PERMITS = article(2, "The agency grants a permit on application.", ["permits"], "Permits")
DUMPS = article(3, "Rubbish is dumped only at the sites that the council has named.", ["waste"], "Dumps")
APPEAL = article(4, "A decision may be appealed to the court within six weeks.", ["appeals"], "Appeal")
OIL = SEWAGE | {"text": "No person shall discharge oil into a river or lake."}
SMOKE = article(9, "No chimney shall emit dark smoke.", heading="Smoke")
# It amends the first article, repeals the third, renumbers the fourth and adds one.
AMENDMENT = (OIL, PERMITS, APPEAL | {"id": "art-3", "number": "3"}, SMOKE)


def published_index(admin):
    index = make_index(codes=[code("rivers", [SEWAGE, PERMITS, DUMPS, APPEAL], date="2020-01-01")])
    publish_index(index=index, published=True, with_codes=True, by=admin)
    return index


def edition_of_rivers(articles=AMENDMENT, date="2024-05-01", **more):
    return code("rivers", [each | {"topics": []} for each in articles], date=date, **more)


def amend(*arguments, published=True, **options):
    codes = read_codes(jsonl(edition_of_rivers(*arguments, **options)), "rivers.jsonl")
    import_codes(codes=codes, file_name="rivers.jsonl", confirmed=True)
    edition = Edition.objects.latest("pk")
    Edition.objects.filter(pk=edition.pk).update(published=published)
    return edition


def run_mail_jobs():
    """Only these, which spares the tests a training. Returns the jobs that failed."""
    Job.objects.exclude(kind__in=["mail-confirmation", "send-digests"]).filter(state="waiting").delete()
    return run_jobs()


def send_digests():
    """As when everyone's day or week is over. Returns the jobs that failed."""
    Subscriber.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    request_digests()
    return run_mail_jobs()
