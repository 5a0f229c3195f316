import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from legalindex.learning.examples import support_units
from legalindex.learning.models import SupportDocument
from legalindex.learning.suggesting import suggest
from legalindex.learning.support import add_document
from legalindex.learning.versions import version_in_use
from legalindex.topics.locks import editing_tree
from legalindex.topics.models import Topic
from legalindex.topics.tree import tree_of
from tests.library import run_jobs

TEXT = "Compost heaps and landfill sites take rubbish from the café."


def test_a_document_teaches_its_topic_until_it_is_removed(index, admin, api_of):
    api, address = api_of(admin), f"/api/indexes/{index.slug}/support-documents/"
    added = api.post(address, {"topic": "waste", "text": TEXT}).json()
    assert api.post(address, {"topic": "waste", "text": TEXT}).json() == added
    assert [api.get(address, {"topic": key}).json()["count"] for key in ("waste", "air")] == [1, 0]
    assert api.get(f"{address}{added['id']}/").json()["text"] == TEXT
    assert not run_jobs()
    best = suggest(index=index, text="compost landfill rubbish")[0]
    assert (best.topic.key, list(best.similar), version_in_use(index).decided_units) == ("waste", [], 4)
    assert api.delete(f"{address}{added['id']}/").status_code == 204
    run_jobs()
    assert {offer.topic.key: offer.score for offer in suggest(index=index, text=TEXT)}["waste"] < best.score


@pytest.mark.parametrize(
    "body", [{"topic": "media", "text": TEXT}, {"topic": "none", "text": TEXT}, {"topic": "air", "text": " ... "}]
)
def test_refuses_a_document_that_could_teach_nothing(index, admin, api_of, body):
    assert api_of(admin).post(f"/api/indexes/{index.slug}/support-documents/", body).status_code == 400


def test_uploading_and_pasting(index, admin, client_of):
    client, address = client_of(admin), reverse("support-topic", args=[index.slug, "waste"])
    assert "Either choose a file or paste a text" in client.post(address, {}).text
    assert "notes.pdf" in client.post(address, {"file": SimpleUploadedFile("notes.pdf", b"%PDF-1.4 cut")}).text
    client.post(address, {"file": SimpleUploadedFile("notes.txt", TEXT.encode("utf-16"))})
    client.post(address, {"text": "<b>Bins</b>"})
    uploaded, pasted = SupportDocument.objects.order_by("pk")
    assert (uploaded.title, uploaded.text) == ("notes.txt", TEXT)
    assert "notes.txt" in client.get(reverse("support", args=[index.slug])).text
    assert "&lt;b&gt;Bins" in client.get(reverse("support-document", args=[index.slug, pasted.pk])).text
    client.post(reverse("support-document", args=[index.slug, pasted.pk]))
    assert list(SupportDocument.objects.all()) == [uploaded]


def test_a_long_document_is_learned_whole_and_follows_a_merge(index):
    add_document(index=index, topic_key="waste", text="landfill " * 5_000, by=None)
    with editing_tree(index) as tree:
        index.topics.filter(key="waste").update(state=Topic.State.MERGED, merged_into=tree.by_key["air"])
    passages = support_units(tree_of(index))
    assert {passage.topics for passage in passages} == {frozenset(["air"])}
    assert len(passages) > 1
    assert [word for passage in passages for word in passage.text.split()] == ["landfill"] * 5_000
