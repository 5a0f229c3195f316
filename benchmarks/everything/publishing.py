"""What is done on the public site and in the first hour. It follows `writing.work`, and needs what that left."""

from datetime import date, timedelta
from uuid import uuid4

from benchmarks.everything.commands import SAMPLE
from benchmarks.everything.meter import Person
from benchmarks.everything.writing import API, PAGES, Team
from benchmarks.site import INDEX
from legalindex.legislation.models import Code
from legalindex.publishing.sitemap import SECTIONS

REGIONS = ["Region 1", "Region 2", "Region 3"]


def work(team: Team) -> None:
    for part in (_site, _selections, _downloads, _by_topic, _drafting):
        part(team)


def _site(team: Team) -> None:
    admin, visitor = team.admin, Person(team.meter)
    admin.do("PATCH", "/api/site/", {"name": "Law Office", "accent": "#00703c", "disclaimer": "Not *official*."})
    admin.time("PATCH", "/api/catalogue/code-1/", {"summary": "On the state."})
    admin.time("POST", "/codes/code-1/record/", {"title": "Renamed Act", "summary": "On the state."})
    for section in SECTIONS:
        visitor.time("GET", f"/sitemap-{section}-0.xml", note=section)
    first, second = Code.objects.get(key="code-0").editions.order_by("pk").values_list("pk", flat=True)
    editions = {"code": "code-0", "first": first, "second": second}
    visitor.time("GET", "/api/edition-differences/", editions, "two editions")
    columns = {"topic": "a0", "jurisdiction": REGIONS}
    visitor.time("GET", f"{PAGES}/compare/side-by-side/", columns, "largest topic")
    visitor.time("GET", f"{API}/comparison/columns/", columns, "largest topic")
    visitor.time("GET", "/codes/long-0/", {"on": date.today()}, "3,000 articles, on a day")


def _selections(team: Team) -> None:
    reader, since = team.expert, {"since": date.today() - timedelta(days=365)}
    token = reader.do("POST", "/api/selections/", {"name": "Register"}).json()["token"]
    page, api = f"/selections/{token}/", f"/api/selections/{token}/"
    for number in range(10):
        reader.send("POST", f"{api}items/", {"code": f"code-{number}"})
        reader.send("POST", f"{api}items/", {"code": "long-0", "article": f"art-{number + 1}"})
    item = reader.do("POST", f"{api}items/", {"index": INDEX, "topic": "t0"}).json()["items"][-1]["id"]
    for address in (page, api):
        reader.time("GET", address, note="21 items")
        reader.time("GET", f"{address}changes/", since, "21 items")
    reader.time("PUT", f"{api}items/{item}/", {"note": "Applies to the harbour."})
    reader.time("DELETE", f"{api}items/{item}/")
    reader.time("PATCH", api, {"name": "Renamed"})
    reader.time("DELETE", api)


def _downloads(team: Team) -> None:
    visitor, wanted = Person(team.meter), {"what": "topic", "index": INDEX}
    for form in ("docx", "xlsx"):
        visitor.time("GET", "/api/downloads/", wanted | {"topic": "t250", "to": form}, f"a small topic, {form}")
    visitor.time("GET", "/downloads/", wanted | {"topic": "t250", "to": "print"}, "a small topic, to print")
    token = team.expert.do("POST", "/api/downloads/", wanted | {"topic": "t0", "to": "docx"}).json()["token"]
    team.meter.job("prepare-download", "the fullest topic")
    for address in (f"/downloads/{token}/", f"/api/downloads/{token}/", f"/api/downloads/{token}/file/"):
        team.expert.time("GET", address, note="prepared")


def _by_topic(team: Team) -> None:
    expert, units = team.expert, [unit.address for unit in team.waiting(20)]
    expert.time("POST", f"{API}/additions/", {"token": str(uuid4()), "topic": "t1", "units": units}, "20 articles")
    expert.time("POST", f"{API}/topics/t1/teach/", {"token": str(uuid4()), "units": units[:5]})
    expert.time("GET", "/search/", {"q": "death penalty", "index": INDEX, "file": 1}, "to file from")


def _drafting(team: Team) -> None:
    admin, meter = team.admin, team.meter
    job = admin.do("POST", f"/api/indexes/{SAMPLE}/tree/drafts/").json()["id"]
    meter.job("draft-tree", f"on {SAMPLE}")
    admin.time("GET", f"/indexes/{SAMPLE}/tree/draft/{job}/", note="drafted")
    admin.time("POST", f"/api/indexes/{SAMPLE}/tree/adopt/", {"draft": job}, "a draft")
    admin.time("POST", f"{API}/tree/adopt/", {"starter": "general-provisions"}, "a starter tree")
    meter.command(f"draft_topics --index {INDEX}", needed=False)
