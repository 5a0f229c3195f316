from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.urls import reverse

from legalindex.importing.reversals import reverse_import
from legalindex.jobs.models import Job
from legalindex.legislation.migrations._relinking import ask_for_relinking
from legalindex.legislation.models import Code, LinkCorrection, Placement, Reference
from legalindex.legislation.references.corrections import add_alias, correct_link
from legalindex.legislation.references.queries import links_in
from tests.legislation.test_references import links, reverse_last_import
from tests.library import add_codes, article, code, run_jobs

pytestmark = pytest.mark.django_db

RULES = {
    "Wells": "(1) Wells are covered at night.\n(2) A cover is made of:\n(a) wood;\n(b) iron:\n(i) cast;\n(ii) wrought.",
    "Dams": "Dams are inspected by the engineer every spring.",
    "Ponds": "Ponds are fenced so that no child can fall in.",
}


def water(*headings, **more):
    articles = [article(n, RULES[heading], heading=heading) for n, heading in enumerate(headings, 1)]
    return code("water", articles, "Water Act 1991", **more)


def farms(text="A farmer must observe section 2 at all times.", **more):
    return code("farms", [article(1, text, heading="Duty"), article(2, "Barns are dry.")], "Farms Act 2001", **more)


def duty():
    return Placement.objects.get(code__key="farms", key="art-1", current=True)


def correct(by, **given):
    target = {"target": Code.objects.get(key="water"), "number": "2"} | given
    return correct_link(placement=duty(), words="section 2", by=by, **target)


def lost(api):
    return [each["state"] for each in api.get("/api/references/corrections/lost/").json()["results"]]


def test_a_correction_follows_its_target_through_renumbering_and_reversals(admin, api_of):
    add_codes(farms())
    add_codes(water("Wells", "Dams"))
    correct(admin)
    add_codes(water("Wells", "Ponds", "Dams"))
    assert links() == [("water", "3")]
    reverse_last_import(admin)
    assert links() == [("water", "2")]
    reverse_import(source=Code.objects.get(key="water").edition.source, by=admin)
    assert (links(), lost(api_of(admin))) == ([], ["target_gone"])
    add_codes(water("Wells", "Ponds"))
    assert (links(), lost(api_of(admin))) == ([("water", "")], ["target_gone"])
    add_codes(water("Wells", "Dams", "Ponds"))
    assert (links(), lost(api_of(admin))) == ([("water", "2")], [])


@pytest.mark.parametrize(
    ("reworded", "linked", "states"),
    [
        ("Section 2 binds whoever keeps cattle.", [("water", "2")], []),
        ("Whoever keeps cattle heeds section 2 of the Soil Act 2004.", [], ["words_gone"]),
        ("A farmer must take care at all times.", [], ["words_gone"]),
    ],
)
def test_a_correction_outlasts_rewording_or_is_shown_as_lost(admin, api_of, client_of, reworded, linked, states):
    add_codes(farms(), water("Wells", "Dams"))
    correct(admin)
    add_codes(farms(reworded))
    assert (links(), lost(api_of(admin))) == (linked, states)
    pages = [reverse("article-page", args=[duty().article_id]), reverse("lost-corrections")]
    assert [" no longer hold" in client_of(admin).get(page).text for page in pages] == [bool(states)] * 2


def test_a_correction_reaches_an_edition_that_is_waiting(admin):
    add_codes(farms(), water("Wells", "Dams"))
    add_codes(farms("A farmer must observe section 2 by day and by night.", date="2099-01-01"))
    correct(admin)
    targets = Reference.objects.filter(wording__article=duty().article_id).values_list("target_code__key", flat=True)
    assert list(targets) == ["water", "water"]


def test_the_form_keeps_what_was_said_and_refuses_what_is_unclear(expert, client_of):
    add_codes(farms(), water("Wells", "Dams"))
    client, address = client_of(expert), reverse("correct-link", args=["farms", "art-1"]) + "?start=22"
    form = {"start": 22, "words": "section 2", "act": "Water Act 1991", "number": "1"}
    for fault, message in [({"act": ""}, "Name the act"), ({"paragraph": "7"}, "has no paragraph 7")]:
        assert message in client.post(address, form | fault).text
    assert "Give the number" in client.post(address, form | {"number": "", "paragraph": "1"}).text
    client.post(address, form | {"paragraph": "2(b)"})
    assert client.get(address).context["form"].initial["paragraph"] == "2-b"
    client.post(address, form | {"unlinked": "on"})
    assert client.get(address).context["form"].initial["unlinked"]


def test_another_acts_name_is_refused(admin):
    add_codes(farms("See section 2 of the Water Act 1991."), water("Wells", "Dams"))
    with pytest.raises(ValidationError, match="already names Water Act 1991"):
        add_alias(code=Code.objects.get(key="farms"), name="the water act 1991", by=admin)
    assert links() == [("water", "2")]


@pytest.mark.parametrize(("cited", "anchor"), [("(2)(b)(ii)", "2-b-ii"), ("(2)(z)", "2"), ("(b)(i)", "2-b-i")])
def test_a_link_opens_the_deepest_point_that_exists(admin, client_of, cited, anchor):
    add_codes(farms(f"See section 1{cited} of the Water Act 1991."), water("Wells"))
    (link,) = links_in([duty().wording_id], among=Code.objects.all())[duty().wording_id]
    page = client_of(admin).get(reverse("article-page", args=[duty().article_id]))
    assert f'{reverse("article-page", args=[link.article_id])}#p{anchor}"' in page.text


def test_cited_by_marks_what_is_repealed(admin, api_of, client_of):
    add_codes(farms("See section 1 of the Water Act 1991."), water("Wells"))
    for repealed in (False, True):
        Code.objects.filter(key="farms").update(repealed=repealed)
        citing = api_of(admin).get("/api/references/cited-by/", {"code": "water"}).json()["results"]
        page = client_of(admin).get(reverse("code-cited-by", args=["water"]))
        assert ([each["repealed"] for each in citing], "Repealed" in page.text) == ([repealed], repealed)


def test_an_upgrade_finds_new_links_and_the_article_that_an_expert_meant(admin):
    german = code("beete", [article(1, "Es gilt § 2."), article(2, "Beete.")], language="de")
    add_codes(farms(), water("Wells", "Dams"), german)
    correct(admin)
    add_codes(water("Wells", "Ponds", "Dams"))
    Reference.objects.all().delete()
    LinkCorrection.objects.update(target_article=None, target_digest="", occurrences=0)
    import_module("legalindex.legislation.migrations.0013_find_corrected_targets").complete_corrections(apps, None)
    ask_for_relinking(apps, None)
    ask_for_relinking(apps, None)
    assert Job.objects.filter(key="relink").count() == 1 and not run_jobs()
    assert (links(), links("beete")) == ([("water", "3")], [("beete", "2")])
    assert LinkCorrection.objects.get().occurrences == 1
