from legalindex.topics.models import Index
from tests.library import UNFILED, add_codes, make_index

PAGE, CALL = "/indexes/environment/manage/settings/", "/api/indexes/environment/settings/"


def test_an_empty_index_can_change_what_it_files(admin, client_of):
    make_index(codes=())
    assert client_of(admin).post(PAGE, {"title": "Environment", "unit": "code"}).status_code == 302
    index = Index.objects.get()
    add_codes(UNFILED, index=index)
    assert index.units.get().article_id is None


def test_one_with_legislation_cannot(index, admin, client_of, api_of):
    assert client_of(admin).post(PAGE, {"title": "Renamed", "unit": "code"}).status_code == 302
    refused = api_of(admin).patch(CALL, {"unit": "code"})
    assert refused.status_code == 400 and "no legislation" in refused.json()["detail"]
    assert Index.objects.values_list("title", "unit").get() == ("Renamed", "article")
