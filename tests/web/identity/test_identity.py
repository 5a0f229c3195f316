import io
import re

import pytest
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from PIL import Image, PngImagePlugin

from legalindex.audit.models import AuditEntry
from legalindex.publishing.accent import checked_accent, contrast, dark_shade, light_shade
from legalindex.publishing.identity import as_html, as_plain_text, change_identity, site_identity
from legalindex.publishing.services import publish_index

SCRIPT = "<script>alert(1)</script>"
STYLES = (settings.ASSETS / "static/site.css").read_text()


def picture(size=(900, 300), mode="RGB"):
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("Comment", SCRIPT)
    Image.new(mode, size).save(file, "PNG", pnginfo=notes)
    return file.getvalue() + SCRIPT.encode()


def opened_form(client):
    """Gives a function that submits the form as it was shown, with some fields changed."""
    form = html.fromstring(client.get("/admin/identity/").text).xpath("//main//form")[0]
    shown = {name: value.replace("\n", "\r\n") for name, value in form.form_values()}
    return lambda **typed: client.post("/admin/identity/", shown | typed)


def test_an_admin_names_the_site_and_gives_it_footer_pages(index, admin, client_of, client):
    publish_index(index=index, published=True, with_codes=True, by=admin)
    assert client.get("/about/disclaimer/").status_code == 404
    save = opened_form(client_of(admin))
    for _ in range(2):
        assert save(name="Rivers & Lakes Agency", disclaimer="# Status\nNot *official*.").status_code == 302
    assert AuditEntry.objects.filter(action="changed the site's identity").count() == 1
    home = html.fromstring(client.get("/").text)
    assert home.findtext("head/title").strip().endswith("Rivers & Lakes Agency")
    assert home.xpath("//footer//a[starts-with(@href, '/about/')]/@href") == ["/about/disclaimer/"]
    assert "<h2>Status</h2>\n<p>Not <em>official</em>.</p>" in client.get("/about/disclaimer/").text
    assert client.get("/about/name/").status_code == 404
    assert "<name>Rivers &amp; Lakes Agency</name>" in client.get("/indexes/environment/topics/water/feed/").text


def test_the_subject_index_is_signed(index, admin, api_of):
    change_identity(by=admin, name="Rivers Agency", disclaimer="Not official.")
    file = api_of(admin).get("/api/indexes/environment/exports/subject-index/?to=html").getvalue().decode()
    assert "Rivers Agency" in file and "Not official." in file


def test_an_older_form_undoes_no_colleagues_change(admin, client_of):
    change_identity(by=admin, contact="One\n\nTwo")
    save = opened_form(client_of(admin))
    change_identity(by=admin, name="Agency", contact="Three")
    assert save(privacy="None kept.").status_code == 302
    assert "changed the same field" in save(contact="Four").text
    identity = site_identity()
    assert (identity.name, identity.contact, identity.privacy) == ("Agency", "Three", "None kept.")


@pytest.mark.parametrize(
    "typed",
    [
        SCRIPT,
        "[a](javascript:alert(1))",
        "![a](https://example.org/a.png)",
        "<img src=x onerror=a()>",
        "a|b\n:-|-:\n1|2",
    ],
)
def test_markdown_stays_inert(typed):
    page = html.fromstring(f"<div>{as_html(typed)}</div>")
    assert not page.xpath("//script | //img | //*[@style] | //a[starts-with(@href, 'javascript')]")


def test_a_notice_as_plain_text_keeps_its_addresses():
    assert as_plain_text("# Ask\n[Us](https://example.org) or <a@example.org>") == (
        "Ask\n\nUs (https://example.org) or a@example.org"
    )


def test_only_a_logos_pixels_are_served(admin, client_of, client):
    opened_form(client_of(admin))(logo=SimpleUploadedFile("logo.html", picture(), "text/html"))
    answer = client.get(html.fromstring(client.get("/").text).xpath("//header//img/@src")[0])
    assert answer["Content-Type"] == "image/png" and b"script" not in answer.content
    assert Image.open(io.BytesIO(answer.content)).size == (480, 160)
    opened_form(client_of(admin))(remove_logo="on")
    assert client.get("/logo.png").status_code == 404


@pytest.mark.parametrize(
    ("content", "said"),
    [
        pytest.param(f"<svg>{SCRIPT}</svg>".encode(), "Save the logo as PNG", id="svg"),
        pytest.param(picture()[:200], "not a whole PNG", id="cut-short"),
        pytest.param(picture((6000, 6000), "1"), "smaller picture", id="huge"),
    ],
)
def test_a_refused_logo_saves_nothing(admin, client_of, content, said):
    assert said in opened_form(client_of(admin))(name="Agency", logo=SimpleUploadedFile("logo.png", content)).text
    assert not site_identity().is_named


def test_the_accent_is_read_as_people_type_it_and_refused_if_pale():
    assert [checked_accent(typed) for typed in (" 1D70B8", "#036", "#767676")] == ["#1d70b8", "#003366", "#767676"]
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    for typed in ("#777777", "#ffdd00", "red; }"):
        with pytest.raises(ValidationError):
            checked_accent(typed)


@given(st.binary(min_size=3, max_size=3))
def test_every_accent_is_readable_on_every_background(channels):
    for role in ("paper", "panel", "chosen", "mark", "good-wash", "warn-wash", "bad-wash"):
        light, dark = re.findall(rf"--{role}: (#\w{{6}});", STYLES)
        assert contrast(light_shade(f"#{channels.hex()}"), light) >= 4.5
        assert contrast(dark_shade(f"#{channels.hex()}"), dark) >= 4.5


def test_the_api_lets_anyone_read_and_admins_change(admin, expert, api_of, client):
    api = api_of(admin)
    assert api_of(expert).patch("/api/site/", {"name": "Mine"}).status_code == 403
    assert "too pale" in api.patch("/api/site/", {"name": "Agency", "accent": "#fd0"}).json()["detail"]
    assert api.patch("/api/site/", {"name": "The\r\nAgency", "accent": "#036"}).status_code == 200
    logo = api.put("/api/site/logo/", {"file": SimpleUploadedFile("a.png", picture())}, format="multipart").json()[
        "logo"
    ]
    site = client.get("/api/site/").json()
    assert (site["name"], site["accent"], site["logo"]) == ("The Agency", "#003366", logo)
    assert "--link: #003366" in client.get("/accent.css").text
    assert api.delete("/api/site/logo/").status_code == 204
    assert client.get("/api/site/").json()["logo"] is None


def test_a_refused_form_asks_for_its_logo_again(admin, client_of):
    save = opened_form(client_of(admin))
    assert "choose the logo again" in save(accent="#ffcc00", logo=SimpleUploadedFile("logo.png", picture())).text
    assert "choose the logo again" not in save(accent="#ffcc00").text
