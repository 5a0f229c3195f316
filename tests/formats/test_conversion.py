"""Old formats, through the real LibreOffice."""

import io
import shutil
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from legalindex.formats import limits
from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")

RTF = rb"{\rtf1\ansi Ponds Act\par Article 1\par A caf\'e9 may keep a pond.\par Article 2\par Ponds are fenced.\par}"
ARTICLES = [("1", "A café may keep a pond."), ("2", "Ponds are fenced.")]


def articles(data, name):
    [code] = read_codes(data, name)
    return [(each.number, each.text) for each in code.provisions if each.kind == "article"]


def open_document(body):
    spaces = {"office": "office:1.0", "text": "text:1.0", "draw": "drawing:1.0", "svg": "svg-compatible:1.0"}
    declared = " ".join(f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{end}"' for short, end in spaces.items())
    kind = "application/vnd.oasis.opendocument.text"
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr(
            "content.xml",
            f'<office:document-content {declared} xmlns:xlink="http://www.w3.org/1999/xlink">'
            f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
        )
        archive.writestr(
            "META-INF/manifest.xml",
            '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
            f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{kind}"/>'
            '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
            "</manifest:manifest>",
        )
    return saved.getvalue()


@needs_libreoffice
def test_rich_text_and_old_word(tmp_path):
    assert articles(RTF, "ponds.rtf") == ARTICLES
    (tmp_path / "ponds.rtf").write_bytes(RTF)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "doc", "ponds.rtf"], cwd=tmp_path, check=True)
    assert articles((tmp_path / "ponds.doc").read_bytes(), "ponds.doc") == ARTICLES


@needs_libreoffice
def test_an_open_document_is_read_without_what_it_links_to(tmp_path):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    (other := tmp_path / "other.txt").write_text("Words from another file.")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        body = (
            "<text:p>Article 1</text:p><text:p>A café may keep a pond.</text:p><text:p>Article 2</text:p>"
            f'<text:section text:name="s"><text:section-source xlink:href="{other.as_uri()}" text:filter-name="Text"/>'
            '<text:p>Ponds are fenced.<draw:frame svg:width="1cm" svg:height="1cm">'
            f'<draw:image xlink:href="http://127.0.0.1:{server.server_port}/a.png"/></draw:frame></text:p></text:section>'
        )
        try:
            assert articles(open_document(body), "ponds.odt") == ARTICLES
        finally:
            server.shutdown()
    assert asked == []


@needs_libreoffice
def test_a_conversion_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONVERSION_SECONDS", 0.05)
    with pytest.raises(FormatError, match="could not be converted within"):
        read_codes(RTF, "ponds.rtf")


def test_without_libreoffice_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FormatError, match=r"save it as \.docx, or have LibreOffice installed.*libreoffice\.org"):
        read_codes(RTF, "ponds.rtf")
