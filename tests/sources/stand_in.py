"""One server on loopback that answers as the four official sources do, quirks included."""

import io
import json
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

ERROR_PAGE = b"<html><body><h1>Errore</h1><p>Si \xc3\xa8 verificato un errore.</p></body></html>"


def italian_act(urn, *texts, title="Norme di prova"):
    """A small Akoma Ntoso act in Normattiva's form, with an article for each text."""
    articles = "".join(
        f'<article eId="art_{n}"><num>Art. {n}.</num>'
        + "".join(
            f'<paragraph eId="art_{n}__para_{p}"><num>{p}.</num><content><p>{line}</p></content></paragraph>'
            for p, line in enumerate(text.split("\n"), 1)
        )
        + "</article>"
        for n, text in enumerate(texts, 1)
    )
    return (
        '<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><act><meta><identification><FRBRWork>'
        f'<FRBRalias name="urn:nir" value="{urn}"/><FRBRcountry value="it"/></FRBRWork></identification></meta>'
        f"<preface><p><docTitle>{title}</docTitle></p></preface><body>{articles}</body></act></akomaNtoso>"
    ).encode()


def european_act(title, text="Text."):
    articles = "".join(f"<p>Article {number}</p><p>{text}</p>" for number in (1, 2, 3))
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{articles}</body></html>".encode()


def dutch_act(bwb_id, text):
    return (
        f'<toestand bwb-id="{bwb_id}"><wetgeving><citeertitel>Proefwet</citeertitel><wet-besluit><wettekst>'
        f"<artikel><kop><label>Artikel</label><nr>1</nr></kop><al>{text}</al></artikel>"
        "</wettekst></wet-besluit></wetgeving></toestand>"
    ).encode()


def manifest(*versions):
    """Each version is its label, its last day, and "xml", "deleted" or "none"."""
    item = '<manifestation label="xml"><item label="x" _deleted="{}"/></manifestation>'
    forms = {"xml": item.format("false"), "deleted": item.format("true"), "none": ""}
    expressions = "".join(
        f'<expression label="{label}"><metadata><datum_inwerkingtreding>{label[:10]}</datum_inwerkingtreding>'
        f"<einddatum>{end}</einddatum></metadata>{forms[form]}</expression>"
        for label, end, form in versions
    )
    return f"<work>{expressions}</work>".encode()


class Sources(BaseHTTPRequestHandler):
    """The server's `italian`, `european` and `files` say what the sources hold."""

    def answer(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address, server = urlsplit(self.path), self.server
        server.requests.append(f"{self.headers['Host']}{self.path}")
        query = dict(parse_qsl(address.query))
        if server.hanging:
            server.released.wait()
        elif server.faults:
            status, body, headers = server.faults.pop(0)
            self.answer(status, body, **headers)
        elif "normattiva" in self.headers["Host"]:
            self.normattiva(address, query)
        elif address.path.startswith(("/resource/celex/", "/webapi/")):
            self.cellar(unquote(address.path.rsplit("/")[-1]), query)
        elif address.path.endswith("/Zoeken") and server.flemish:
            page = server.flemish[int(query["skip"]) :][: int(query["take"])]
            self.answer(200, {"GevondenDocumenten": len(server.flemish), "ResultatenLijst": page})
        elif address.path in server.files:
            self.answer(406 if address.path == "/sru/Search" else 200, server.files[address.path])
        else:
            self.answer(404)

    do_POST = do_PUT = do_GET

    def normattiva(self, address, query):
        """`italian` gives each act's versions, by URN and by first day."""
        acts, urns = self.server.italian, list(self.server.italian)
        if address.path == "/uri-res/N2Ls":
            asked = unquote(address.query).split("!")[0]
            # The site shows whichever act has the number, where none has the year too.
            alike = [urn for urn in urns if urn.split(";")[-1] == asked.split(";")[-1]]
            alike = alike or [urn for urn in urns if asked.startswith(f"{urn}:")]
            kind_and_year = asked.split(";")[0].split("-")[0]
            if not (found := min(alike, key=lambda urn: not urn.startswith(kind_and_year), default=None)):
                return self.answer(200, ERROR_PAGE)
            code = urns.index(found)
            link = (
                f'<a href="/do/atto/caricaAKN?dataGU=19900818&amp;codiceRedaz={code}&amp;dataVigenza=20260101">AKN</a>'
            )
            page = f'<html><input name="atto.codiceRedazionale" value="{code}">{link * self.server.shows_link}</html>'
            return self.answer(200, page.encode(), Set_Cookie=f"act={code}; Path=/")
        if address.path == "/do/atto/caricaAKN":
            if self.headers["Cookie"] != f"act={query['codiceRedaz']}":
                return self.answer(200, ERROR_PAGE)
            versions = acts[urns[int(query["codiceRedaz"])]]
            begun = [day for day in versions if day.replace("-", "") <= query["dataVigenza"]]
            return self.answer(200, versions[max(begun, default=min(versions))])
        if "check-status" in address.path:
            polls = sum("check-status" in request for request in self.server.requests)
            return self.answer(202, {"stato": polls}) if polls < 3 else self.answer(303, x_ipzs_location="elsewhere")
        if "download" not in address.path:
            return self.answer(200, b"a-token")
        with zipfile.ZipFile(export := io.BytesIO(), "w") as archive:
            for code, versions in enumerate(acts.values()):
                for number, day in enumerate(sorted(versions)):
                    archive.writestr(
                        f"{code}_{f'VIGENZA_{day}' if number else 'ORIGINALE'}_V{number}.xml", versions[day]
                    )
        return self.answer(200, export.getvalue())

    def cellar(self, celex, query):
        """`european` gives each CELEX number's one format, or the status that it is refused with, and its files."""
        acts = self.server.european
        if "owl:sameAs" in query.get("query", ""):
            found = [number for place, number in self.server.journal.items() if f"/{place}>" in query["query"]]
            return self.answer(200, {"results": {"bindings": [{"celex": {"value": number}} for number in found]}})
        if "query" in query:
            found = [number for number in acts if "-" in number and f'"3{number[1:10]}"' in query["query"]]
            return self.answer(200, {"results": {"bindings": [{"celex": {"value": number}} for number in found]}})
        if self.headers["Accept-Language"] not in ("eng", "nld", "ita"):
            return self.answer(400)
        if celex not in acts:
            return self.answer(404, f"Resource [system 'celex' - id '{celex}'] not found.".encode())
        accepted, files = acts[celex]
        if isinstance(accepted, int):
            return self.answer(accepted)
        if self.headers["Accept"] != accepted:
            return self.answer(404, b"cellar identifier does not hold a content datastream of the requested type")
        paths = [f"/resource/cellar/{celex}.0006.03/DOC_{number}" for number in range(2, len(files) + 2)]
        self.server.files |= dict(zip(paths, files, strict=True))
        if len(files) == 1:
            return self.answer(303, Location=f"http://publications.europa.eu{paths[0]}")
        items = "".join(f'<li title="item"><a href="http://publications.europa.eu{path}">x</a></li>' for path in paths)
        return self.answer(300, f"<html><title>300 Multiple-Choice Response</title><ul>{items}</ul></html>".encode())

    def log_message(self, *line):
        pass


@contextmanager
def standing_in():
    """Gives the server, whose `address` goes in LEGALINDEX_SOURCES_STAND_IN. `faults` are answered first, in turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Sources) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.italian, server.european, server.files = {}, {}, {}
        server.requests, server.faults, server.shows_link = [], [], True
        server.journal, server.flemish, server.hanging, server.released = {}, [], False, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
