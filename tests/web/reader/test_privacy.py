"""What is private shows nowhere: a visitor's every page is the same, to the letter, with it as without it."""

import re
import uuid

import pytest

from legalindex.accounts.models import Role
from legalindex.audit.models import AuditEntry
from legalindex.indexing.filing.excerpts import excerpt_unit
from legalindex.indexing.models import Decision, Unit
from legalindex.legislation.models import Article, Code, Edition, Placement
from legalindex.topics.models import Membership
from tests.library import FILED, TOPICS, add_codes, article, code, decide, make_index, make_user, unit

DRAFT = code(
    "draft",
    [article(1, "Zebra waste: Article 3 of the Rivers Act applies to a river.", ["water", "air"], "Zebra fines")],
    "Quays Act",
    jurisdiction="Zebraland",
    aliases=["Zebra Act"],
)
_PUBLIC = """
    / /codes/ /codes/?title=zebra /codes/?jurisdiction=Zebraland /codes/rivers/ /codes/rivers/cited-by/ /codes/docks/
    /codes/rivers/articles/art-3/ /codes/rivers/articles/art-1/ /codes/docks/articles/art-1/ /codes/rivers/?preview
    /indexes/environment/ /indexes/environment/?find=air /indexes/environment/codes/ /indexes/environment/topics/air/
    /indexes/environment/topics/media/ /indexes/environment/topics/water/feed/
    /indexes/environment/topics/media/subtopics/ /search/?q=river /search/?q=zebra /search/?q=water /search/?q=quays
    /search/?q=Article+1+of+the+Quays+Act /search/?q=1&code=draft /search/?q=river&index=secret
    /search/?q=river&topic=zebra /search/?q=river&topic=water /search/?q=waste&jurisdiction=Zebraland
    /codes/draft/ /codes/draft/?preview /codes/draft/cited-by/ /codes/draft/articles/art-1/
    /codes/rivers/articles/art-9/ /indexes/secret/ /indexes/secret/topics/zebra/feed/
    /indexes/environment/subject-index/ /downloads/codes/rivers/jsonl/ /downloads/codes/rivers/akn/
    /downloads/codes/draft/jsonl/
    /api/search/?q=river /api/search/?q=zebra /api/search/?q=Article+1+of+the+Quays+Act /api/search/?q=a&code=draft
    /api/codes/ /api/codes/?index=secret /api/codes/rivers/ /api/codes/draft/ /api/articles/?code=draft
    /api/articles/?code=rivers /api/indexes/ /api/indexes/secret/entries/ /api/indexes/environment/entries/
    /api/indexes/environment/entries/?code=draft /api/indexes/environment/counts/
"""
PUBLIC_PAGES = _PUBLIC.split()


def seen(client, addresses):
    answers = {address: client.get(address, follow=True) for address in addresses}
    return {
        address: (answer.status_code, re.sub(r'csrfmiddlewaretoken" value="\w+', "", answer.getvalue().decode()))
        for address, answer in answers.items()
    }


@pytest.mark.parametrize("person", ["visitor", "admin of another index", "admin seeing the site as a visitor"])
def test_what_is_private_changes_nothing_that_outsiders_see(published, person, client, admin, client_of, api_of):
    add_codes(code("docks", [article(1, "Article 1 of the Quays Act applies.")]))
    Code.objects.update(published=True)
    if person == "admin of another index":
        outsider = make_user(Role.VISITOR)
        Membership.objects.create(index=make_index("other", codes=()), user=outsider, role=Role.ADMIN)
        client = api_of(outsider)
        client.force_login(outsider)
    elif person != "visitor":
        client = client_of(admin)
        client.post("/as-visitor/")
    # Also the ids that the private articles and editions are about to get.
    last_article, last_edition = Article.objects.latest("pk").pk, Edition.objects.latest("pk").pk
    articles = [f"/articles/{last_article + step}/" for step in (-4, 0, 1, 2)]
    addresses = [
        *PUBLIC_PAGES,
        *(form.format(one) for one in articles for form in ("{}?preview", "/api{}", "/api{}cited-by/")),
    ]
    addresses += [
        f"/codes/rivers/?edition={last_edition + 2}",
        f"/api/articles/?code=rivers&edition={last_edition + 2}",
    ]
    before = seen(client, addresses)

    add_codes(DRAFT, index=published)
    secret = make_index("secret", topics=TOPICS + "zebra,,Zebra river,\n", codes=[FILED | {"date": "2020-01-01"}])
    decide(unit(secret, "rivers", 3), admin, "zebra")
    Decision.objects.update(note="Zebra comment", author="Zebra Smith")
    first, *rest = FILED["provisions"]
    add_codes(
        FILED | {"date": "2999-01-01", "provisions": [first | {"text": "Zebra."}, *rest, article(9, "Zebra river.")]}
    )
    coming = Edition.objects.latest("pk")
    assert coming.pk == last_edition + 2
    assert api_of(admin).post(f"/api/publish/editions/{coming.pk}/", {"published": False}).status_code == 200

    after = seen(client, addresses)
    assert [address for address in addresses if after[address] != before[address]] == []
    assert sum(status == 200 for status, _ in after.values()) > 35
    assert "Zebra waste" in client_of(admin).get("/search/?q=river").text


def test_a_visitor_never_sees_who_filed(published, client):
    expert = make_user(name=f"zebra-{uuid.uuid4().hex}")
    decide(unit(published, "rivers", 1), expert, "water")
    Decision.objects.update(note=expert.username, author=expert.username)
    assert not [address for address, (_, text) in seen(client, PUBLIC_PAGES).items() if expert.username in text]


def test_withdrawing_takes_effect_at_once(published, client, admin, client_of):
    pages, staff = ["/codes/rivers/", "/search/?q=river", "/indexes/environment/topics/water/"], client_of(admin)

    def shown():
        return ["sewage" in client.get(page).text for page in pages]

    assert shown() == [True, True, True]
    edition = Edition.objects.get(code__key="rivers").pk
    for action, expected in (("withdraw", False), ("publish", True)):
        staff.post("/codes/rivers/publish/", {"action": action, "edition": edition})
        assert shown() == [expected] * 3
    for action, expected in (("withdraw", False), ("publish-all", True)):
        staff.post("/indexes/environment/manage/publish/", {"action": action, "code": "rivers"})
        assert shown() == [expected] * 3
    staff.post("/admin/publish/?title=harb", {"action": "withdraw-all"})
    assert list(Code.objects.filter(published=False).values_list("key", flat=True)) == ["harbours"]
    staff.post("/indexes/environment/manage/publish/", {"index": "withdraw"})
    assert shown() == [True, True, False] and "/topics/" not in client.get("/codes/rivers/").text
    assert AuditEntry.objects.filter(action__startswith="withdrew").count() == 4


def test_an_admin_of_one_index_has_no_say_over_the_codes_of_another(published, client_of, api_of):
    add_codes(DRAFT, index=published)
    own = make_index("own", codes=[code("mine", [article(1, "Mine.")])])
    local = make_user(Role.VISITOR)
    Membership.objects.create(index=own, user=local, role=Role.ADMIN)
    pages, api = client_of(local), api_of(local)

    pages.post("/indexes/own/manage/add-codes/", {"code": ["draft"]})
    assert api.post("/api/indexes/own/add-codes/", {"codes": ["draft", "rivers"]}).status_code == 400
    assert "Quays" not in pages.get("/indexes/own/manage/add-codes/").text
    pages.post("/indexes/own/manage/add-codes/", {"code": ["rivers"]})
    assert set(own.codes.values_list("key", flat=True)) == {"mine", "rivers"} and own.units.count() == 5

    pages.post("/indexes/own/manage/publish/", {"action": "publish", "code": ["draft"]})
    pages.post("/indexes/own/manage/publish/", {"action": "withdraw", "code": ["rivers"]})
    pages.post("/indexes/own/manage/publish/", {"action": "withdraw-all"})
    edition = Edition.objects.get(code__key="rivers").pk
    assert pages.post("/codes/draft/publish/", {"action": "publish"}).status_code == 404
    assert pages.post("/codes/rivers/publish/", {"action": "withdraw"}).status_code == 403
    assert pages.post("/codes/mine/publish/", {"action": "withdraw", "edition": edition}).status_code == 404
    assert api.post("/api/publish/codes/", {"codes": ["draft"], "published": True}).status_code == 400
    assert api.post("/api/publish/codes/", {"codes": ["rivers"], "published": False}).status_code == 403
    assert api.post(f"/api/publish/editions/{edition}/", {"published": False}).status_code == 403
    assert api.post("/api/publish/codes/", {"codes": ["mine"], "published": True}).json() == {"changed": 1}
    assert set(Code.objects.filter(published=True).values_list("key", flat=True)) == {"mine", "rivers", "harbours"}


def test_seeing_the_site_as_a_visitor_ends_when_asked(index, admin, client_of):
    staff = client_of(admin)
    assert "as a visitor does" in staff.post("/as-visitor/", follow=True).text
    assert staff.get("/codes/rivers/").status_code == 404
    staff.post("/as-visitor/stop/")
    assert staff.get("/codes/rivers/").status_code == 200


def test_an_excerpt_from_a_withdrawn_edition_is_neither_listed_nor_counted(published, client):
    old = Edition.objects.get(code__key="rivers")
    Unit.objects.filter(pk=unit(published, "rivers", 4).pk).update(pinned=True, as_of="2020-01-01")
    add_codes(code("rivers", FILED["provisions"][:3], date="2022-01-01"))
    topic, counts = "/indexes/environment/topics/appeals/", "/api/indexes/environment/counts/?topic=procedure"
    assert f"?edition={old.pk}" in client.get(topic).text
    Edition.objects.filter(pk=old.pk).update(published=False)
    assert "six weeks" not in client.get(topic).text + client.get(topic + "feed/").text
    assert {"id": "appeals", "count": 0, "provisional": 0} in client.get(counts).json()["results"]


@pytest.mark.parametrize("way", ["page", "file", "excerpt"])
def test_a_public_code_shows_in_a_published_index_only_once_it_is_published_there(
    published, way, client, client_of, api_of
):
    add_codes(DRAFT)
    Code.objects.update(published=True)
    local = make_user(Role.VISITOR)
    Membership.objects.create(index=published, user=local, role=Role.ADMIN)
    pages, api = client_of(local), api_of(local)
    addresses = [*PUBLIC_PAGES, "/api/codes/?index=environment", "/search/?q=zebra&index=environment"]
    addresses += ["/search/?q=air", "/indexes/environment/compare/"]
    before = seen(client, addresses)

    if way == "page":
        assert (
            "until you publish"
            in pages.post("/indexes/environment/manage/add-codes/", {"code": "draft"}, follow=True).text
        )
    elif way == "file":
        assert "until you publish" in " ".join(add_codes(DRAFT, index=published).messages)
    else:
        excerpt_unit(index=published, placement=Placement.objects.get(code__key="draft"))
    decide(unit(published, "draft", 1), local, "air")
    after, topic = seen(client, addresses), "/indexes/environment/topics/air/"
    assert [address for address in addresses if after[address] != before[address]] == []
    assert "Zebra" in pages.get(topic).text

    call = "/api/indexes/environment/publish/codes/"
    assert {"code": "draft", "published": True, "withheld": True} in api.get(call).json()["results"]
    assert api.post(call, {"codes": ["draft"], "published": True}).json() == {"changed": 1}
    assert "Zebra" in client.get(topic).text
    if way != "file":
        pages.post("/indexes/environment/manage/publish/", {"action": "withdraw", "code": "draft"})
        assert "Zebra" not in client.get(topic).text and "Zebra" in client.get("/codes/draft/").text
