"""What users write stays text in every page, header and file, and no page relies on what the content policy forbids."""

import csv
import io
import json
import re
import uuid
import zipfile
from urllib.parse import quote

import lxml.html
import openpyxl
import pyoxigraph
import pytest
from django.db import transaction
from django.http import HttpResponse
from lxml import etree

from legalindex.accounts.models import Role
from legalindex.administration.accounts import add_user, issue_token
from legalindex.exporting.registry import XLSX, all_exports
from legalindex.formats.codes import read_codes
from legalindex.importing.codes import import_codes
from legalindex.legislation.models import Code
from legalindex.topics.services import update_index
from tests.addresses import fill, routes
from tests.judgments.rulings import RULING, add_judgments, line
from tests.library import TOPICS, article, code, jsonl, make_index, run_jobs

INDEX = "/api/indexes/environment/"
# Each is planted under its own name, so that the tests can tell that they have met it.
ON_PAGES = {
    *("person", "token", "index", "about", "label", "scope", "title", "alias", "place", "chapter", "heading", "text"),
    *("file", "note", "flag", "proposal", "reason", "support", "name", "upload", "cell", "ruling", "query"),
}
IN_FILES = {"label", "scope", "title", "place", "chapter", "heading", "text", "note", "author", "code"}


def markup(name):
    """A formula, and a way out of an attribute, an element, CDATA, a template and a Turtle string."""
    return f"=1+{name}_\"'>]]><planted planted=1>{{{{ 7 }}}}&amp;\\"


def names_in(text):
    return set(re.findall(r"=1\+(\w+)_\"'>]]><planted planted=1>\{\{ 7 }}&amp;\\", text))


CODE = f"{markup('code')}\r\nPlanted: 1"
WORDS = {"slug": "environment", "codes": CODE, "articles": "art-1", "topics": "water", "people": "admin"}
WORDS |= {"judgments": markup("judgment"), "acts": "art-1"}


def table(*rows):
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue()


@pytest.fixture
def planted(db, api_of):
    """A client of an admin, on a site that has markup wherever people can write."""
    admin = add_user(name="admin", role=Role.ADMIN, full_name=markup("person"))
    issue_token(user=admin, name=markup("token"))
    header, *rows = csv.reader(TOPICS.splitlines())
    rows = [[key, parent, markup("label") + label, markup("scope") + note] for key, parent, label, note in rows]
    index = make_index(topics=table(header, *rows), codes=())
    update_index(index=index, title=markup("index"), description=markup("about"), published=True)
    text = f"1. A river {markup('text')} under Article 1.\n2. {markup('text')}"
    articles = [article(n, text, ["water"] * (n > 4), markup("heading"), [markup("chapter")]) for n in range(1, 8)]
    act = code(CODE, articles, markup("title"), aliases=[markup("alias")], jurisdiction=markup("place"))
    import_codes(codes=read_codes(jsonl(act), "codes.jsonl"), file_name=markup("file"), index=index, by=admin)
    articles[-2]["text"] += " Amended."
    import_codes(codes=read_codes(jsonl(act), "codes.jsonl"), file_name=markup("file"), index=index, by=admin)
    Code.objects.update(published=True)
    add_judgments(line(ruling=RULING.replace("caccia", markup("ruling")), id=markup("judgment")), index=index)
    api = api_of(admin)

    def post(address, number=None, form="json", **body):
        body |= {"token": uuid.uuid4(), "code": CODE, "article": f"art-{number}"} if number else {}
        answer = api.post(address, body, format=form)
        assert answer.status_code < 300, answer.content

    post(f"{INDEX}decisions/", 7, topics=["air"], note=markup("note"))
    post(f"{INDEX}inbox/", 2, reason="flagged", comment=markup("flag"))
    post(f"{INDEX}inbox/", 3, reason="proposed", proposed_label=markup("proposal"), comment=markup("reason"))
    post(f"{INDEX}support-documents/", topic="water", title=markup("support"), text=markup("support"))
    post("/api/references/aliases/", code=CODE, name=markup("name"))
    filings = [["act", "article", "topics", "author"], [markup("title"), 4, "air", markup("author")]]
    post(f"{INDEX}uploads/", content="filings", text=table(*filings, [markup("cell"), 1, markup("cell"), ""]))
    post(f"{INDEX}uploads/", text=f"Article 1\n{text}", title=markup("upload"))
    assert not run_jobs()
    api.force_login(admin)
    return api


def text_of(answer):
    """All that a reader of this kind of answer takes for text. Fails if it would take any of it for more."""
    assert not any(re.search(r"[\r\n<]", value) for _name, value in answer.items()) and "Planted" not in answer
    content, kind = answer.getvalue(), answer.get("Content-Type", "").partition(";")[0]
    return READERS[kind](content) if content.strip() else ""


def read_html(content):
    page = lxml.html.fromstring(content.decode())
    assert not page.xpath("//planted | //*[@planted]")
    assert not page.xpath("//style | //*[@style] | //script[not(@src or @type='application/json')]")
    assert not page.xpath("//@*[starts-with(name(), 'on') or starts-with(name(), 'hx-on')]")
    return " ".join([page.text_content(), *page.xpath("//@value")])


def read_xml(content):
    root = etree.fromstring(content)
    assert not root.xpath("//*[local-name() = 'planted' or @planted]")
    # A feed reader takes these for HTML.
    inner = [read_html(f"<div>{each.text}</div>".encode()) for each in root.xpath("//*[@type='html']")]
    return " ".join([*root.xpath("//text() | //@*"), *inner])


def read_json(content):
    return " ".join(strings_in([json.loads(row) for row in content.splitlines()]))


def strings_in(value):
    if isinstance(value, dict | list):
        return [text for inner in (value.values() if isinstance(value, dict) else value) for text in strings_in(inner)]
    return [str(value)]


def read_csv(content):
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    return " ".join(cells)


def read_workbook(content):
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    return " ".join(str(cell.value) for cell in cells)


def read_zip(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert all(re.fullmatch(r"[\w.-]+", name) for name in archive.namelist())
    return " ".join(read_xml(archive.read(name)) for name in archive.namelist())


def read_turtle(content):
    return " ".join(each.object.value for each in pyoxigraph.parse(content, pyoxigraph.RdfFormat.TURTLE))


def read_annif(content):
    assert all(row.count(b"\t") == 1 for row in content.splitlines())
    return content.decode()


READERS = {
    "text/html": read_html,
    "text/plain": bytes.decode,
    "text/csv": read_csv,
    "text/turtle": read_turtle,
    "text/tab-separated-values": read_annif,
    "application/atom+xml": read_xml,
    "application/xml": read_xml,
    "application/akn+xml": read_xml,
    "application/zip": read_zip,
    "application/json": read_json,
    "application/problem+json": read_json,
    "application/x-ndjson": read_json,
    XLSX.content_type: read_workbook,
}


def test_markup_stays_text_at_every_address(planted):
    met = set()
    hostile = dict.fromkeys(["q", "title", "find", "next", "code"], f"{markup('query')}\r\nPlanted: 1")
    for route, _ in routes():
        # The schema has nothing that users write.
        for query in [{}, {"q": "river"}, hostile] if route != "api/schema/" else []:
            address = fill(route, WORDS)
            with transaction.atomic():
                answer = planted.get(quote(address, safe="/~:()"), query)
                text = text_of(answer)
                transaction.set_rollback(True)
            assert answer.status_code < 500 and "default-src 'self'" in answer["Content-Security-Policy"], route
            assert answer["X-Content-Type-Options"] == "nosniff", route
            if answer.get("Content-Type", "").startswith("text/html"):
                met |= names_in(text)
    assert not ON_PAGES - met


def test_markup_stays_text_in_every_file(planted):
    files = {
        f"{INDEX if export.of_index else '/api/'}exports/{name}/?to={form.name}"
        for name, export in all_exports().items()
        for form in export.writers
    }
    files |= {f"/api/code-file/?code={quote(CODE)}&to={form}" for form in ("jsonl", "akn")}
    files |= {"/indexes/environment/topics/water/feed/", "/indexes/environment/compare/?format=csv"}
    files |= {f"/downloads/?what={what}&index=environment&topic=water&to=xlsx" for what in ("topic", "comparison")}
    met = set()
    for address in files:
        answer = planted.get(address)
        found = names_in(text_of(answer))
        assert answer.status_code == 200 and found, address
        if "feed" not in address:
            assert re.fullmatch(r'attachment; filename="[\w.:-]+"', answer["Content-Disposition"]), address
        met |= found
    assert not IN_FILES - met


def workbook_with(text):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append([text])
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "answer",
    [
        HttpResponse(f"<p>{markup('text')}</p>"),
        HttpResponse(f'<input value="{markup("text")}">'),
        HttpResponse(table([markup("text")]), "text/csv"),
        HttpResponse(workbook_with(markup("text")), XLSX.content_type),
        HttpResponse('<feed><summary type="html">&lt;planted&gt;</summary></feed>', "application/atom+xml"),
        HttpResponse(headers={"Location": markup("text")}),
    ],
    ids=["element", "attribute", "csv", "xlsx", "feed", "header"],
)
def test_markup_that_escapes_is_noticed(answer):
    with pytest.raises(AssertionError):
        text_of(answer)
