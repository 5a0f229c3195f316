from itertools import permutations

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from legalindex.accounts.models import Role
from legalindex.importing.reversals import reverse_import
from legalindex.legislation.models import Code, Import, LinkCorrection, Reference
from legalindex.legislation.references.lookup import look_up
from legalindex.legislation.references.queries import describe_missing, missing_acts, reference_lines
from legalindex.topics.models import Membership
from tests.library import add_codes, article, code, make_index, make_user
from tests.reviewing import compact

pytestmark = pytest.mark.django_db

WATER = code("water", [article(n, f"(1) Rule {n}.\n(2) More.") for n in ("1", "2", "2A", "3")], "Water Act 1991")
FARMS = code(
    "farms",
    [
        article(1, "Sections 1 to 3 of the Water Act 1991 apply, subject to section 2."),
        article(2, "See section 1 of the Soil Act 2004, and also section 2 of the WRA."),
    ],
    "Farms Act 2001",
)


def links(key="farms", number=None):
    lines = (line for line in reference_lines() if line["code"] == key and number in (None, line["article"][4:]))
    return sorted((line["target_code"], line["target_article"] or "") for line in lines if line["target_code"])


def in_language(language, key, title, text="", **more):
    return code(key, [article(1, text), article(2, "")], title, language=language, **more)


def reverse_last_import(admin):
    reverse_import(source=Import.objects.latest("pk"), by=admin)


def test_the_order_of_arrival_makes_no_difference():
    twin = code("twin", [article(1, "")], "Soil Act 2004"), code("soil", [article(1, "")], "Soil Act 2004")
    for order in permutations([[WATER], [FARMS], twin]):
        with transaction.atomic():
            for batch in order:
                for each in batch:
                    add_codes(each)
            assert links() == [("farms", "2"), ("water", "1"), ("water", "2"), ("water", "2A"), ("water", "3")]
            transaction.set_rollback(True)


def test_links_follow_new_editions_and_reversals(admin):
    add_codes(FARMS)
    add_codes(WATER)
    add_codes(WATER | {"provisions": [each for each in WATER["provisions"] if each["number"] != "2A"]})
    assert ("water", "2A") not in links()
    reverse_last_import(admin)
    assert ("water", "2A") in links()
    reverse_import(source=Code.objects.get(key="water").edition.source, by=admin)
    assert links() == [("farms", "2")]


def test_an_ambiguous_citation_links_once_one_of_its_acts_is_gone(admin):
    add_codes(FARMS, WATER)
    add_codes(WATER | {"id": "other"})
    assert links() == [("farms", "2")]
    reverse_last_import(admin)
    assert ("water", "3") in links()


def test_an_import_leaves_other_references_alone():
    add_codes(FARMS, WATER)
    before = set(Reference.objects.values_list("pk", flat=True))
    with CaptureQueriesContext(connection) as queries:
        add_codes(code("air", [article(1, "No smoke.")]))
    assert set(Reference.objects.values_list("pk", flat=True)) == before
    assert not [query for query in queries if query["sql"].startswith('DELETE FROM "legislation_reference"')]


@pytest.mark.parametrize(
    ("citing", "others", "linked"),
    [
        pytest.param(
            in_language(
                "nl", "a", "A", "artikel 2 van het decreet van 5 april 1995 houdende regels inzake milieubeleid"
            ),
            [
                in_language("nl", "milieu", "5 APRIL 1995. - Decreet houdende regels inzake milieubeleid"),
                in_language("nl", "school", "Decreet van 5 april 1995 betreffende het onderwijs"),
            ],
            "milieu",
            id="date-and-subject",
        ),
        pytest.param(
            in_language(
                "nl", "a", "A", "artikel 2 van het decreet van 5 april 1995 houdende regels inzake milieubeleid"
            ),
            [in_language("nl", "school", "Decreet van 5 april 1995 betreffende het onderwijs")],
            None,
            id="same-day-other-subject",
        ),
        pytest.param(
            in_language("nl", "a", "A", "artikel 2 van de Wet luchtvaart BES is van toepassing"),
            [in_language("nl", "lucht", "Wet luchtvaart")],
            None,
            id="longer-title",
        ),
        pytest.param(
            in_language("it", "urn:nir:regione.lazio:legge:2001;1", "A", "art. 2 della L.R. n. 9/2000"),
            [
                in_language("it", "lazio", "B", aliases=["legge regionale 1 marzo 2000, n. 9"], jurisdiction="Lazio"),
                in_language("it", "urn:nir:regione.puglia:legge:2000;9", "C"),
                in_language("it", "urn:nir:stato:legge:2000;9", "D"),
            ],
            "lazio",
            id="own-region",
        ),
        pytest.param(
            in_language("it", "a", "A", "articolo 2 del regolamento (UE) 2016/679"),
            [in_language("en", "32016R0679", "B"), in_language("it", "it", "Regolamento (UE) 2016/679 del Parlamento")],
            "it",
            id="own-language",
        ),
        *(
            pytest.param(
                in_language("it", "a", f"Statuto del {body}", "articolo 2 del regolamento di contabilità"),
                [in_language("it", "conti", "Regolamento di contabilità del Parco del Po")],
                linked,
                id=f"regulation-of-{body}",
            )
            for body, linked in [("Parco del Po", "conti"), ("Porto", None)]
        ),
        pytest.param(
            in_language("en", "ukpga/2020/1", "A", "section 2 of the Data Act 2018"),
            [in_language("en", "/akn/ie/act/2018/7", "Data Act 2018")],
            None,
            id="other-country",
        ),
    ],
)
def test_resolves(citing, others, linked):
    add_codes(citing, *others)
    assert links(citing["id"]) == ([(linked, "2")] if linked else [])


def test_a_publishers_link_wins_over_the_words():
    marks = [{"start": 4, "end": 13, "address": "jci1.3:c:BWBR0000001&artikel=2"}]
    add_codes(code("a", [article(1, "Zie artikel 1.", links=marks)], language="nl"))
    assert Reference.objects.get().address == "https://wetten.overheid.nl/jci1.3:c:BWBR0000001&artikel=2"
    add_codes(in_language("nl", "BWBR0000001", "Waterwet"))
    assert links("a") == [("BWBR0000001", "2")]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("art. 2 Wet milieubeheer", ("wm", "2", "")),
        ("artikel 2, derde lid, van de wet milieubeheer", ("wm", "2", "3")),
        ("WM art 2", ("wm", "2", "")),
        ("s 2a(2) water act", ("water", "2A", "2")),
        ("art. 2 L. 241/90", ("urn:nir:stato:legge:1990;241", "2", "")),
        ("Water Act 1991", ("water", None, "")),
        ("section 2", None),
        ("water permits", None),
    ],
)
def test_typed_citations(typed, found):
    add_codes(
        WATER,
        in_language(
            "nl", "wm", "Wet van 13 juni 1979", "Deze wet wordt aangehaald als: Wet milieubeheer.", aliases=["Wm"]
        ),
        in_language("it", "urn:nir:stato:legge:1990;241", "Procedimento"),
    )
    place = look_up(typed, among=Code.objects.all())
    assert (place and (place.code.key, place.placement and place.placement.number, place.paragraph)) == found
    assert look_up(typed, among=Code.objects.none()) is None


def test_a_private_target_looks_like_a_missing_one(client):
    def seen():
        given = {"code": "farms", "article": "art-1"}
        return [client.get(f"/api/references/{call}", given).json() for call in ("", "cited-by/")]

    add_codes(FARMS)
    Code.objects.update(published=True)
    before = seen()
    add_codes(WATER | {"provisions": [*WATER["provisions"], article(4, "See section 1 of the Farms Act 2001.")]})
    assert seen() == before
    assert client.get("/api/references/", {"code": "water", "article": "art-4"}).status_code == 404
    Code.objects.update(published=True)
    assert [seen()[0]["results"][0]["target_code"], seen()[1]["results"][0]["article"]] == ["water", "art-4"]


def test_a_correction_outlasts_an_amendment_and_a_reversal(admin, api_of):
    add_codes(WATER)
    add_codes(FARMS)
    body = {"code": "farms", "article": "art-1", "words": "section 2", "target_code": "water", "target_number": "3"}
    answer = api_of(admin).post("/api/references/corrections/", body, format="json")
    assert answer.status_code == 201
    corrected = links()
    assert ("farms", "2") not in corrected
    first = FARMS["provisions"][0]
    add_codes(FARMS | {"provisions": [first | {"text": f"On farms, despite section 20:\n{first['text']}"}]})
    assert links() == corrected
    reverse_last_import(admin)
    reverse_import(source=Code.objects.get(key="farms").edition.source, by=admin)
    add_codes(FARMS)
    assert links() == corrected
    assert api_of(admin).delete(f"/api/references/corrections/{answer.json()['id']}/").status_code == 204
    assert ("farms", "2") in links()


def test_an_expert_corrects_a_link_in_the_pages(expert, client_of):
    add_codes(WATER, FARMS)
    client, address = client_of(expert), reverse("correct-link", args=["farms", "art-2"])
    form = client.get(address, {"start": 4}).context["form"].initial
    assert form["words"] == "section 1 of the Soil Act 2004"
    refused = client.post(address, form | {"act": "Water Act 1991", "number": "9"})
    assert "has no article 9" in refused.text
    page = client.post(address, form | {"act": "Water Act 1991", "number": "2a"}, follow=True)
    assert "Water Act 1991, article 2A" in compact(page.text)
    client.post(address, form | {"unlinked": "on"})
    assert (links(number="2"), LinkCorrection.objects.count()) == ([], 1)


def test_an_expert_of_one_index_reaches_only_its_codes(client_of, api_of):
    add_codes(WATER)
    user = make_user(Role.VISITOR)
    Membership.objects.create(index=make_index(codes=[FARMS]), user=user, role=Role.EXPERT)
    assert client_of(user).get(reverse("code-aliases", args=["farms"])).status_code == 200
    assert client_of(user).get(reverse("code-aliases", args=["water"])).status_code == 404
    assert client_of(make_user(Role.READER)).get(reverse("article-links", args=["farms", "art-1"])).status_code == 404
    body = {"code": "farms", "article": "art-2", "words": "WRA", "target_code": "water"}
    assert api_of(user).post("/api/references/corrections/", body, format="json").status_code == 400


def test_an_alias_links_a_missing_act_and_outlasts_a_reimport(admin, client_of, api_of):
    add_codes(FARMS, code("more", [article(1, "Under the Soil Act 2004.")]))
    add_codes(WATER)
    assert [(act.name, act.citations, act.codes) for act in describe_missing(missing_acts())] == [
        ("Soil Act 2004", 2, 2),
        ("WRA", 1, 1),
    ]
    page = client_of(admin).post(reverse("missing-act", args=["wra"]), {"name": "WRA", "act": "water"}, follow=True)
    assert "Soil Act 2004" in page.text
    assert [act["name"] for act in api_of(admin).get("/api/references/missing-acts/").json()["results"]] == [
        "Soil Act 2004"
    ]
    reverse_last_import(admin)
    add_codes(WATER)
    assert links(number="2") == [("water", "2")]
    alias = api_of(admin).get("/api/references/aliases/", {"code": "water"}).json()["results"][0]
    client_of(admin).post(reverse("code-aliases", args=["water"]), {"remove": alias["id"]})
    assert links(number="2") == []
