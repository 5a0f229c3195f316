"""A site on which every page has something to show."""

import uuid
from datetime import timedelta
from functools import partial

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from legalindex.accounts.models import OneTimeLink, Role
from legalindex.administration.accounts import issue_link, issue_token
from legalindex.administration.demo import load_demo
from legalindex.administration.indexes import start_residual_index
from legalindex.backups.services import request_backup
from legalindex.exporting.downloads import FORMATS, request_download
from legalindex.exporting.outlines import Wanted
from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.importing import uploads
from legalindex.importing.codes import import_codes
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.judgments import publish_judgments
from legalindex.importing.sheets import FilingImport
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.queue.assignments import assign
from legalindex.indexing.queue.inbox import refer
from legalindex.jobs.models import Job
from legalindex.judgments.models import Judgment
from legalindex.judgments.queries import missing_objects
from legalindex.learning import drafting, reports, tree_health
from legalindex.learning.recipes import recipe_of
from legalindex.learning.steering import change_learning
from legalindex.learning.support import add_document
from legalindex.legislation.models import Code, LinkCorrection
from legalindex.legislation.queries import as_parsed
from legalindex.legislation.references.queries import missing_acts
from legalindex.publishing.following import confirm
from legalindex.publishing.identity import change_identity
from legalindex.publishing.models import SignUp
from legalindex.publishing.selections import Target, create_selection
from legalindex.publishing.services import publish_index
from legalindex.topics import edits
from legalindex.topics.models import HealthReport, Index
from tests.judgments.rulings import STATE_LAW, STATE_VERSIONS, WHOLE, add_judgments, line
from tests.library import add_codes, article, code, decide, jsonl, make_user, run_jobs, unit
from tests.reviewing import audit, set_review

JUDGMENT = line(text=WHOLE, decided="2013-07-03")
WORDS = {
    "slug": "demo",
    "codes": "water",
    "articles": "water-4",
    "topics": "discharges",
    "judgments": JUDGMENT["id"],
    "form": "akn",
    "starter": "general-provisions",
    "notice": "disclaimer",
}
LONG_TITLE = "Regulations on Environmentalimpactassessmentproceduresimplementation of harbours, quays and dry docks"


def fill_site(admin, expert, sources):
    """Returns the words that fill the site's addresses, and the addresses that show further states of its pages."""
    load_demo()
    index = Index.objects.get(slug="demo")
    notice = "# Status\nThese texts are *not* official.\n\n- See [the gazette](https://example.org)."
    change_identity(by=admin, name="Quillmark Law Office", accent="#00703c", introduction=notice, disclaimer=notice)
    change_learning(index=index, by=admin, method="naive-bayes")
    add_codes(code("long", [article(number, "Rule.") for number in range(1, 70)]))
    add_codes(code("docks", [article(1, "Section 3 of the Harbours Act 1999 applies.")], LONG_TITLE))
    edit_tree(index=index, plan=partial(edits.retire, key="grants"), by=admin)
    issue_token(user=admin, name="Intranet")
    add_document(index=index, topic_key="noise", text="Loud music and engines at night.", title="Handbook", by=admin)
    _amend(index)
    lost = {"code_key": "water", "article_key": "water-1", "words": "section 99", "created_by": expert}
    LinkCorrection.objects.create(article=Code.objects.get(key="water").articles.earliest("pk"), **lost)
    Code.objects.filter(key__in=["water", "nature"]).update(jurisdiction="Eastmark (fictional)")
    publish_index(index=index, published=True, by=admin, with_codes=True)
    excerpt = _judge(admin, sources)
    assert not run_jobs()
    disputed = _review(index, admin, expert)

    recipe = recipe_of(index)
    evaluation = reports.evaluation_options(recipe, methods=["naive-bayes", "majority"])
    simulation = reports.simulation_options(recipe, strategies=["random", "reading"], budget=4)
    ordered = [
        reports.request_report(index=index, kind=kind, options=options, by=admin)
        for kind, options in [("evaluation", evaluation), ("simulation", simulation)]
    ]
    tree_health.request_check(index=index, by=admin)
    search = tree_health.request_candidates(index=index, key="discharges", by=admin)
    drafts = [drafting.request_draft(index=index, leaves=6, by=admin)]
    request_backup(by=admin)
    send = partial(uploads.start_upload, index=index, by=admin)
    sent = [
        send(content="topics", text="id,parent,label\npollution,,Pollution\nsoil,pollution,Soil\n"),
        send(content="filings", files=[SimpleUploadedFile("old.csv", b"Wat;Waar;Waarover\nWater;1;Rivers")]),
        send(content="codes", text="Article 1\nBells.\nArticle 2\nHorns.\nArticle 1\nDrums.\nArticle 2\nFlutes."),
        send(content="codes", files=[SimpleUploadedFile("scan.pdf", b"%PDF-1.4 cut short")]),
    ]
    assert not run_jobs()
    _add_rare_findings(index)

    # These are left waiting for a worker, one of them for so long that the pages warn of it.
    ordered.append(reports.request_report(index=index, kind="simulation", options=simulation | {"budget": 5}, by=admin))
    drafts.append(drafting.request_draft(index=index, leaves=7, by=admin))
    sent.append(send(content="codes", text="Article 1\nBells may be rung.", title="Bells Act"))
    filings = read_filings(b"Act;Article;Topics\nWaste Act;99;Recycling\nWater;1;Rivers", "index.csv")
    FilingImport(filings, index=index, by=admin).carry_out("index.csv")
    edition = code("water", [article(4, "1. No person shall fish.\n2. Nor swim.", id="water-4"), article(30, "New.")])
    held = uploads.hold_codes(codes=read_codes(jsonl(edition), "water"), name="water.docx", index=index, by=admin)
    Job.objects.filter(pk=sent[-1].job_id).update(due_at=timezone.now() - timedelta(hours=1))

    sign_up = SignUp.objects.create(email="a@example.org", frequency="daily", language="en", code_key="water")
    selected = [Target("code", Code.objects.get(key="water").pk), Target("topic", index.topics.get(key="water").pk)]
    selection = create_selection(viewer=admin, name=LONG_TITLE, targets=selected)
    wanted = Wanted("topic", "demo", "water")
    download = request_download(viewer=admin, wanted=wanted, form=FORMATS["docx"], origin="", caller="")
    words = WORDS | {
        "position": 0,
        "provision_id": missing_objects().first().pk,
        "act": missing_acts()[0]["act_key"],
        "secret": issue_link(purpose=OneTimeLink.Purpose.PASSWORD, user=expert),
    }
    at = "/indexes/demo"
    return words, [
        *(reverse(report.kind, args=["demo", report.pk]) for report in ordered),
        *(upload.get_absolute_url() for upload in sent),
        *(reverse("job", args=[job.pk]) for job in (search, sent[-1].job)),
        *(f"{at}/compare/?table={name}&estimate=1" for name in ("trends", "distinctive", "likeness")),
        f"/uploads/{sent[1].pk}/reading/",
        held.get_absolute_url(),
        *(reverse("review-draft", args=["demo", job.pk]) for job in drafts),
        f"{at}/review/teach/?after={index.topics.latest('pk').key}",
        *(
            f"/search/?q={query}"
            for query in ("permit", "permit&code=water", "zebra", f"permit+dischrage&index={index.slug}&file=1")
        ),
        f"/uploads/{sent[2].pk}/acts/0/?show=lines",
        f"/uploads/{held.pk}/acts/0/",
        f"/uploads/{held.pk}/acts/0/water-4/",
        f"/first-admin/{issue_link(purpose=OneTimeLink.Purpose.FIRST_ADMIN)}/",
        f"/indexes/{excerpt.index.slug}/review/units/{excerpt.pk}/",
        excerpt.get_absolute_url(),
        f"/articles/{excerpt.article_id}/?edition=0",
        "/codes/water/articles/water-6/",
        selection.get_absolute_url(),
        f"{selection.get_absolute_url()}changes/?since=2000-01-01",
        f"/selections/add/?item={selected[0]}",
        f"/downloads/{download.token}/",
        "/downloads/?what=topic&index=demo&topic=discharges&to=print",
        f"{at}/compare/side-by-side/?topic=discharges",
        f"/following/confirm/{sign_up.secret}/",
        f"/following/{confirm(sign_up).secret}/",
        *(f"/codes/water/?on={day}" for day in ("1900-01-01", "2023-12-31")),
        f"{at}/review/units/{unit(index, 'water', 2).pk}/",
        f"{at}/?find=water",
        f"{at}/topics/water/",
        f"{at}/review/codes/waste/",
        f"{at}/review/units/{disputed.pk}/",
        f"{at}/review/units/{disputed.pk}/history/",
        f"{at}/manage/support/?q=water",
        f"{at}/tree/topics/water/dissolve/",
        f"{at}/tree/topics/grants/",
        f"{at}/tree/proposals/{index.topic_proposals.latest('pk').pk}/point/?to=discharges",
        f"{at}/tree/topics/discharges/merge/?to=abstraction",
        f"{at}/tree/topics/discharges/articles/?job={search.pk}",
        f"{at}/tree/health/confusion/articles/?filed=pollution&suggested=regulation",
        f"{at}/tree/health/topics/?kind=thin",
        "/codes/long/",
    ]


def _amend(index):
    water = as_parsed(Code.objects.get(key="water"))
    for provision in water.provisions[:8]:
        provision.text += " The Minister may make further rules."
    water.date = water.date.replace(year=2024)
    import_codes(codes=[water], file_name="water-2024.docx", index=index)


def _judge(admin, sources):
    residual = start_residual_index(by=admin)
    change_learning(index=residual, by=admin, method="majority")
    add_judgments(JUDGMENT, index=residual)
    sources.italian[STATE_LAW] = STATE_VERSIONS
    fetch_codes([STATE_LAW], days=[Judgment.objects.get().day])
    publish_judgments(judgments=Judgment.objects.all(), published=True, by=admin)
    return residual.units.get()


def _review(index, admin, expert):
    undecided = partial(unit, index, "climate-energy")
    decide(undecided(1), admin, "principles")
    decide(undecided(2), expert, "definitions")
    audit(undecided(3), expert, "greenhouse")
    refer(unit=undecided(4), expert=expert, kind="flagged", token=uuid.uuid4(), comment="Is this a plan?")
    refer(unit=undecided(5), expert=expert, kind="proposed", token=uuid.uuid4(), label="Carbon budgets")
    assign(index=index, code=Code.objects.get(key="waste"), experts=[expert])
    set_review(index, double_percent=100, provisional_percent=90)
    decide(undecided(6), expert, "energy")
    decide(undecided(6), make_user(Role.EXPERT), "greenhouse")
    decide(undecided(7), expert, "energy")
    return undecided(6)


def _add_rare_findings(index):
    """The demo is too small to show these."""
    report = HealthReport.objects.get(index=index)
    group = {"words": ["river", "basin"], "units": 4, "examples": [unit(index, "water", 3).pk]}
    report.findings |= {"homeless": [group], "splits": [{"topic": "permits", "groups": [group, group]}]}
    parent = index.topics.get(key="discharges").parent.key
    stray = {"topic": "discharges", "parent": parent, "better": "regulation", "like": ["permits"], "pull": 0.7}
    report.findings["misplaced"] = [stray | {"score": 1}]
    report.save()
