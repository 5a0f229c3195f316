"""A team's work, by page and by API. What it leaves behind fills the pages that are read afterwards."""

import io
import json
from dataclasses import dataclass
from datetime import date
from itertools import product
from typing import Any
from uuid import uuid4

from django.db import connection
from django.db.models.functions import Mod
from django.test import Client

from benchmarks.everything.commands import SAMPLE, WIDE
from benchmarks.everything.meter import Meter, Person
from benchmarks.generated import judgments
from benchmarks.real import RealLibrary
from benchmarks.site import INDEX, write_lines
from legalindex.accounts.models import Role, User
from legalindex.administration.accounts import add_user
from legalindex.indexing.models import Decision, IndexEntry, Origin, Referral, Shortlist, Unit
from legalindex.judgments.models import Judgment
from legalindex.legislation.models import Code, Import
from legalindex.topics.models import Index
from tests.reviewing import form_in

PAGES, API = f"/indexes/{INDEX}", f"/api/indexes/{INDEX}"
EXPERTS = 8
# More than any list shows on a page.
ROWS = 120


@dataclass
class Team:
    meter: Meter
    index: Index
    admin: Person
    expert: Person
    colleague: Person

    def waiting(self, count: int) -> list[Unit]:
        units = self.index.units.filter(stage=Unit.Stage.UNDECIDED, paragraph="", as_of=None, leased_to=None).order_by(
            "-pk"
        )
        return list(units.select_related("code", "placement")[:count])


def work(meter: Meter, *, slow: bool) -> Team:
    admin = Person(meter, add_user(name="admin", role=Role.ADMIN))
    experts = [add_user(name=f"expert-{number}", role=Role.VISITOR) for number in range(EXPERTS)]
    for expert, slug in product(experts, (INDEX, WIDE)):
        admin.send("PUT", f"/api/indexes/{slug}/people/{expert.username}/", {"role": "expert"})
    team = Team(meter, Index.objects.get(slug=INDEX), admin, *(Person(meter, user) for user in experts[:2]))
    _give_experts_a_past(team.index, experts)
    for part in (_desk, _whole_code, _inbox, _double_review, _uploads, _library, _judgments, _people):
        part(team)
    _learning(team, INDEX if slow else SAMPLE)
    for slug in (INDEX, WIDE):
        _tree(team, slug)
    _take_stock()
    return team


def _give_experts_a_past(index: Index, experts: list[User]) -> None:
    """Four in five of the imported decisions become theirs, since making as many at the desk would take an hour."""
    shown = Shortlist.objects.filter(index=index).earliest("pk").suggestions
    shown = [{key: each[key] for key in ("id", "score", "ticked")} for each in shown]
    decisions = Decision.objects.filter(unit__index=index).alias(turn=Mod("pk", len(experts) + 2))
    for turn, expert in enumerate(experts):
        mode = Decision.Mode.AUDIT if turn == len(experts) - 1 else Decision.Mode.DESK
        fields = {"mode": mode, "shortlist": shown, "kept_ticks": turn % 3 > 0, "model_number": 1, "source": None}
        decisions.filter(turn=turn).update(origin=Origin.EXPERT, expert=expert, **fields)
    IndexEntry.objects.filter(unit__decision__origin=Origin.EXPERT).update(origin=Origin.EXPERT)
    _take_stock()


def _take_stock() -> None:
    """What autovacuum does by itself within a minute."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def _token() -> dict[str, str]:
    return {"token": str(uuid4())}


def _desk(team: Team) -> None:
    expert, admin = team.expert, team.admin
    admin.do("PATCH", f"{API}/review-settings/", {"audit_percent": 0})
    for order in ("informative", "confident", "reading"):
        expert.time("POST", f"{API}/next/", {"order": order}, order)
        address, fields = form_in(expert.send("GET", f"{PAGES}/review/", {"order": order}))
        expert.do("POST", address, fields | {"topics": "t1"}, order, htmx=True)
        expert.do("DELETE", f"{API}/next/")
    expert.time("POST", f"{API}/next/", {"topic": "b30"}, "in a topic")
    expert.time("POST", f"{PAGES}/review/undo/{Decision.objects.latest('pk').pk}/", htmx=True)
    unit, whole = team.waiting(1)[0], team.index.units.filter(placement__wording__text__contains="\n3. ").latest("pk")
    expert.time("POST", f"{PAGES}/review/units/{whole.pk}/split/", htmx=True)
    expert.do("POST", f"{API}/units/split/", whole.address)
    expert.time("POST", f"{PAGES}/review/units/{whole.pk}/join/", htmx=True)
    expert.do("POST", f"{API}/units/join/", whole.address)
    saved = expert.do("POST", f"{API}/decisions/", unit.address | _token() | {"topics": ["t1"]}).json()
    team.meter.job("refresh", needed=False)
    expert.time("POST", f"{API}/decisions/{saved['id']}/undo/")
    admin.time("POST", f"{API}/units/second-look/", unit.address)
    text = {"text": unit.placement.wording.text}
    expert.time("POST", f"{API}/suggest/", text)
    expert.time("POST", f"/v1/projects/{INDEX}/suggest-batch", {"documents": [text] * 32}, "32 texts")
    team.meter.request(
        "POST", annif := f"/v1/projects/{INDEX}/suggest", "", lambda: expert.client.post(annif, text), range(200, 201)
    )


def _whole_code(team: Team) -> None:
    expert, key = team.expert, team.waiting(1)[0].code.key
    address, fields = form_in(expert.send("GET", f"{PAGES}/review/codes/{key}/", {"page": 1}))
    units = [name.removeprefix("receipt-") for name in fields if name.startswith("receipt-")]
    fields |= {"units": units} | {f"topics-{unit}": "t2" for unit in units}
    expert.do("POST", address, fields, "a page of articles", htmx=True)
    expert.time("POST", f"{PAGES}/review/codes/{key}/undo/{fields['token']}/", htmx=True)
    expert.time("POST", f"{API}/batches/{fields['token']}/undo/")
    expert.time("POST", f"{API}/batches/", _batch(team.waiting(60), "t2"), "60 articles")
    team.admin.time("POST", f"{PAGES}/review/codes/{key}/assign/", {"experts": expert.user.pk})
    team.admin.do("PUT", f"{API}/assignments/", {"code": key, "experts": [team.colleague.user.username]})


def _batch(units: list[Unit], *topics: str) -> dict[str, Any]:
    answers = [unit.address | {"topics": [topics[at % len(topics)]]} for at, unit in enumerate(units)]
    return _token() | {"decisions": answers}


def _inbox(team: Team) -> None:
    expert, admin, (first, *units) = team.expert, team.admin, team.waiting(ROWS)
    expert.time("POST", f"{PAGES}/review/units/{first.pk}/set-aside/", _token() | {"kind": "skipped"}, htmx=True)
    for at, unit in enumerate(units):
        reason = {"reason": "proposed", "proposed_label": f"Proposal {at}", "proposed_parent": "b1"}
        body = unit.address | _token() | (reason if at % 2 else {"reason": "flagged", "comment": "Is this in force?"})
        (expert.send if at else expert.do)("POST", f"{API}/inbox/", body)
    referral = Referral.objects.filter(kind="flagged").latest("pk").pk
    expert.time("POST", f"{PAGES}/review/inbox/{referral}/undo/", htmx=True)
    expert.time("POST", f"{API}/inbox/{referral}/undo/")
    proposal = team.index.topic_proposals.latest("pk").pk
    for base, inbox in ((PAGES, "review/inbox"), (API, "inbox")):
        admin.time("POST", f"{base}/{inbox}/{referral}/resolve/", {"answer": "Yes."})
        admin.time("POST", f"{base}/tree/proposals/{proposal}/accept/", {"label": "Accepted"})
        admin.time("POST", f"{base}/tree/proposals/{proposal}/decline/", {"answer": "No."})


def _double_review(team: Team) -> None:
    admin, units = team.admin, team.waiting(4 * ROWS)
    admin.send("PATCH", f"{API}/review-settings/", {"double_percent": 100})
    team.expert.send("POST", f"{API}/batches/", _batch(units, "t3", "t4", "t5"))
    team.colleague.send("POST", f"{API}/batches/", _batch(units[ROWS:], "t3", "t5", "t5"))
    admin.time("POST", f"{PAGES}/review/double-review/waive/")
    admin.time("POST", f"{API}/waive-second-answers/")
    admin.do("POST", f"{PAGES}/manage/review/", {"audit_percent": 5, "double_percent": 0})
    admin.time("POST", f"{PAGES}/manage/review/withdraw/")
    admin.time("POST", f"{API}/withdraw-provisional/")


def _uploads(team: Team) -> None:
    """New codes and new editions, each a tenth of the library."""
    meter, admin, tenth = team.meter, team.admin, team.meter.articles // 10
    editions = [code for code in RealLibrary().codes(meter.articles, decided=0) if int(code["id"][5:]) % 10 == 0]
    for provision in (provision for code in editions for provision in code["provisions"][::10]):
        provision["text"] += " Section 4 of the Absent Act 1999 applies."
    for note, codes in {"new codes": RealLibrary().codes(tenth, prefix="new"), "new editions": editions}.items():
        with write_lines(meter.folder / "upload.jsonl", codes).open("rb") as file:
            upload = admin.send("POST", f"{API}/uploads/", {"files": file}).json()["id"]
        meter.job("read-upload", note)
        for address in (f"/uploads/{upload}/", f"/api/uploads/{upload}/"):
            admin.time("GET", address, note=note)
        draft, api_draft = f"/uploads/{upload}/acts/0/", f"/api/uploads/{upload}/codes/0/"
        for address in (draft, f"{draft}art-11/", api_draft):
            admin.time("GET", address, note=note)
        admin.time("POST", draft, {"title": "Renamed Act", "key": "renamed"}, note)
        admin.time("POST", f"{draft}art-11/", {"action": "join"}, note)
        admin.time("PATCH", api_draft, {"title": "Renamed Act"}, note)
        admin.time("POST", api_draft, {"correction": "join", "provision": "art-11"}, note)
        admin.time("POST", f"/uploads/{upload}/")
        admin.do("POST", f"/api/uploads/{upload}/confirm/")
        meter.job("import-upload", note)
        source = Import.objects.latest("pk").pk
        if note == "new codes":
            meter.job("shortlist", "1,500 articles", needed=False)
            admin.time("POST", f"/imports/{source}/reverse/")
            admin.do("POST", f"/api/imports/{source}/reversal/")
            meter.job("reverse-import", note)

    act = {"text": "Article 1\nNo chimney shall emit dark smoke.", "title": "Chimneys Act", "language": "en"}
    for address in (f"{PAGES}/manage/import-codes/", "/admin/import-codes/", f"{API}/uploads/"):
        admin.time("POST", address, act)
    admin.time("POST", f"{PAGES}/manage/import-topics/", {"text": "Water\n  Lakes"})
    upload = admin.do("POST", "/api/uploads/", act).json()["id"]
    admin.time("POST", f"/uploads/{upload}/discard/")
    admin.time("DELETE", f"/api/uploads/{upload}/")

    sheet = "code,article,topics\n" + "".join(f"code-1,{number},unknown-{number}\n" for number in range(1, ROWS))
    admin.do("POST", f"{PAGES}/manage/import-filings/", {"text": sheet})
    meter.job("read-upload", "filings that do not match")
    row = Import.objects.latest("pk").open_rows.latest("pk")
    address, correction = f"/imports/{row.source_id}/rows/{row.pk}/", {"code": "code-1", "article": "1", "topics": "t1"}
    admin.time("POST", address, correction)
    admin.time("POST", f"/api{address}", correction)
    admin.time("DELETE", f"/api{address}")


def _library(team: Team) -> None:
    admin, code = team.admin, Code.objects.get(key="code-1")
    admin.time("POST", f"{PAGES}/manage/publish/", {"index": "publish-with-codes"})
    admin.time("POST", "/admin/publish/", {"action": "publish-all"})
    admin.time("POST", "/codes/code-1/publish/", {"action": "publish"})
    for address in ("/api/publish/codes/", f"{API}/publish/codes/"):
        admin.time("POST", address, {"published": True, "codes": ["code-1"]})
    admin.time("POST", f"/api/publish/editions/{code.edition_id}/", {"published": False})
    for slug in (INDEX, WIDE):
        admin.do("POST", f"/api/indexes/{slug}/publish/", {"published": True, "with_codes": True})
    admin.time("POST", f"/indexes/{SAMPLE}/manage/add-codes/", {"code": "code-1"})
    admin.time("POST", f"/api/indexes/{SAMPLE}/add-codes/", {"codes": ["code-1"]})
    admin.time("POST", "/repeals/codes/code-1/", {"on": date.today()})
    admin.time("POST", "/api/repeals/", {"code": "code-1", "on": date.today()})
    admin.time("POST", "/admin/new-index/", {"title": "New", "slug": "new", "unit": "article"})
    admin.time("POST", "/api/new-index/", {"title": "New"})
    admin.time("POST", f"{PAGES}/manage/settings/", {"title": "Renamed", "leaves_only": "on"})
    admin.do("PATCH", f"{API}/settings/", {"open_suggestions": True})

    admin.time("POST", "/codes/code-1/names/", {"name": "The Short Act"})
    admin.do("POST", "/api/references/aliases/", {"code": "code-1", "name": "The Short Act"})
    admin.time("DELETE", f"/api/references/aliases/{_last(admin, '/api/references/aliases/?code=code-1')}/")
    words = {"words": code.placements.get(key="art-7", current=True).wording.text.partition("\n")[0][:40].strip()}
    admin.time("POST", "/codes/code-1/articles/art-7/links/correct/", words | {"act": "code-2", "number": "3"})
    where = {"code": "code-1", "article": "art-7"}
    admin.do("POST", "/api/references/corrections/", where | words | {"target_code": "code-2", "target_number": "3"})
    correction = _last(admin, "/api/references/corrections/?code=code-1&article=art-7")
    admin.time("DELETE", f"/api/references/corrections/{correction}/")


def _last(person: Person, address: str) -> int:
    listed = person.send("GET", address).json()
    return (listed["results"] if isinstance(listed, dict) else listed)[-1]["id"]


def _judgments(team: Team) -> None:
    meter, admin, judgment = team.meter, team.admin, Judgment.objects.latest("pk")
    file = io.BytesIO(json.dumps(next(judgments(1, laws=1)) | {"id": "ECLI:IT:COST:1999:1", "year": 1999}).encode())
    file.name = "judgment.jsonl"
    admin.do("POST", "/api/judgments/", {"files": file})
    meter.job("import-judgments", "one", needed=False)
    admin.time("POST", f"{API}/judgments/", {"files": file})
    for address in ("/admin/judgments/add/", f"{PAGES}/manage/judgments/"):
        admin.time("POST", address, {"text": f"Sentenza 2/1999\n{judgment.ruling}"})
    correction = {"revision": judgment.revision, "ruling": judgment.ruling}
    admin.time("POST", f"/judgments/{judgment.key}/ruling/", correction)
    admin.time("POST", f"/api/judgments/{judgment.key}/correct/", correction)
    admin.time("POST", f"/judgments/{judgment.key}/correct/", {"revision": judgment.revision})
    admin.time("POST", f"/admin/judgments/{judgment.key}/publish/", {"publish": "yes"})
    admin.time("POST", f"/admin/judgments/{judgment.key}/remove/")
    admin.time("DELETE", f"/api/judgments/{judgment.key}/")
    admin.time("POST", "/admin/judgments/act/", {"publish": "yes"})
    admin.do("POST", "/api/judgments/publish/", {"published": True})
    admin.time("POST", "/admin/judgments/residual-subjects/")
    admin.do("POST", "/api/judgments/residual-subjects/")
    admin.do("POST", "/api/judgments/queue/", {"index": Index.objects.latest("pk").slug})
    meter.job("queue-objects")


def _people(team: Team) -> None:
    admin, user = team.admin, team.expert.user
    for address in ("/admin/people/invite/", f"{PAGES}/manage/people/invite/"):
        admin.time("POST", address, {"name": "invited", "role": Role.EXPERT.value}, stays=True)
    for address in ("/api/people/", f"{API}/people/"):
        admin.time("POST", address, {"name": "invited", "role": "expert"})
    admin.time("POST", f"/admin/people/{user.pk}/", {"role": Role.READER.value, "active": "no"})
    admin.time("PATCH", f"/api/people/{user.username}/", {"active": False})
    admin.time("POST", f"/admin/people/{user.pk}/password-link/", stays=True)
    admin.time("POST", f"/api/people/{user.username}/password-link/")
    admin.time("POST", f"{PAGES}/manage/people/", {"user": user.pk, "role": Role.READER.value})
    admin.time("PUT", f"{API}/people/{user.username}/", {"role": "reader"})
    admin.time("POST", f"{PAGES}/manage/people/{user.pk}/second-look/")
    admin.time("POST", f"{API}/people/{user.username}/second-look/")
    admin.time("POST", "/account/tokens/", {"name": "Script"}, stays=True)
    token = admin.do("POST", "/api/tokens/", {"name": "Script"}).json()["id"]
    admin.time("POST", f"/account/tokens/{token}/revoke/")
    admin.time("DELETE", f"/api/tokens/{token}/")
    admin.time("POST", "/language/", {"language": "en"})
    user = add_user(name="newcomer-with-password", role=Role.READER)
    user.set_password(password := uuid4().hex)
    user.save()
    # Each is a new browser, since one that is signed in is sent on at once.
    fields = {"username": user.username, "password": password}
    team.meter.request("POST", "/sign-in/", "", lambda: Client().post("/sign-in/", fields), range(302, 303))

    admin.time("POST", "/admin/backups/")
    job = admin.do("POST", "/api/backups/").json()["id"]
    for action in ("cancel", "retry"):
        admin.time("POST", f"/jobs/{job}/{action}/")
        admin.do("POST", f"/api/jobs/{job}/{action}/")


def _learning(team: Team, reported: str) -> None:
    meter, admin = team.meter, team.admin
    admin.time("POST", f"{PAGES}/manage/learning/train/")
    admin.time("POST", f"{API}/train/")
    admin.time("PATCH", f"{API}/learning/", {"seed": 1})
    settings = {"method": "blend", "compressor": "zstd", "balance": "none", "seed": 1}
    admin.time("POST", f"{PAGES}/manage/learning/settings/", settings)
    admin.time("POST", f"{PAGES}/manage/learning/models/1/use/")
    admin.time("POST", f"{API}/models/1/use/")
    document = {"topic": "t1", "text": " ".join(RealLibrary().words[500:900])}
    admin.time("POST", f"{PAGES}/manage/support/topics/t1/", document)
    document_id = admin.do("POST", f"{API}/support-documents/", document).json()["id"]
    admin.time("POST", f"{PAGES}/manage/support/{document_id}/")
    admin.time("DELETE", f"{API}/support-documents/{document_id}/")
    for kind, page, calls, body in [
        ("evaluate", "evaluations", "evaluations", {"methods": ["svm"], "split": "code"}),
        ("simulate", "learning-curves", "simulations", {"strategies": ["informative"], "budget": 50}),
    ]:
        admin.time("POST", f"/indexes/{reported}/manage/{page}/", body)
        report = admin.do("POST", f"/api/indexes/{reported}/{calls}/", body).json()["id"]
        meter.job(kind, f"on {reported}")
        admin.time("GET", f"/indexes/{reported}/manage/{page}/{report}/")
        admin.time("GET", f"/api/indexes/{reported}/{calls}/{report}/")
    admin.time("POST", f"{PAGES}/tree/health/")
    admin.do("POST", f"{API}/tree/health/")
    meter.job("tree-health")
    admin.time("POST", f"{PAGES}/tree/topics/t1/articles/")
    admin.do("POST", f"{API}/topics/t1/candidates/")
    job = meter.job("topic-candidates")
    admin.time("GET", f"{PAGES}/tree/topics/t1/articles/?job={job.pk}", note="found")


def _tree(team: Team, slug: str) -> None:
    """t0 is the fullest topic, with a twentieth of all filings."""
    admin, page, api = team.admin, f"/indexes/{slug}/tree", f"/api/indexes/{slug}"
    seen = Index.objects.get(slug=slug).topics.values("label", "description", "synonyms").get(key="t1")
    for address, body in {
        "add/": {"label": "New"},
        "topics/b1/add/": {"label": "New"},
        "topics/t1/edit/": {"label": "Renamed", "seen": json.dumps(seen)},
        "topics/t1/link/?to=t2": {},
        "topics/t1/move/?to=b2": {},
        "topics/t1/reorder/": {},
        "topics/t0/merge/?to=t1": {},
        "topics/t0/split/": {"parts": "One\nOther"},
        "topics/b0/dissolve/": {},
        "topics/t0/retire/": {},
    }.items():
        admin.time("POST", f"{page}/{address}", body, slug)
        if "?" in address:
            admin.time("GET", f"{page}/{address}", note=f"{slug}, preview")
    admin.time("POST", f"{api}/topics/", {"label": "New", "parent": "b1"}, slug)
    admin.time("PATCH", f"{api}/topics/t1/", {"label": "Renamed"}, f"{slug}, rename")
    admin.time("PATCH", f"{api}/topics/b0/", {"parent": "a1"}, f"{slug}, move")
    admin.time("POST", f"{api}/topics/t0/merge/", {"into": "t1"}, slug)
    admin.time("POST", f"{api}/topics/t0/split/", {"parts": [{"label": "One"}, {"label": "Other"}]}, slug)
    admin.time("POST", f"{api}/topics/b0/dissolve/", note=slug)
    admin.do("POST", f"{api}/topics/t50/retire/", note=slug)
    edit = Index.objects.get(slug=slug).topic_edits.latest("pk").pk
    for address in (f"{page}/topics/t50/restore/", f"{page}/log/{edit}/undo/"):
        admin.time("GET", address, note=slug)
        admin.time("POST", address, note=slug)
    admin.time("POST", f"{api}/topics/t50/restore/", note=slug)
    admin.time("POST", f"{api}/tree/edits/{edit}/undo/", note=slug)
