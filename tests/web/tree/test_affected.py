def test_a_preview_names_the_texts_that_an_edit_concerns(index, admin, client_of, api_of):
    address = "/api/indexes/environment/topics/water/merge/?preview=true"
    preview = api_of(admin).post(address, {"into": "air"}, content_type="application/json").json()
    assert preview["affected"] == [{"code": "rivers", "article": "art-1"}, {"code": "rivers", "article": "art-3"}]
    page = client_of(admin).get("/indexes/environment/tree/topics/water/retire/").text
    assert "discharge sewage" in page and "punished by a fine" in page and "six weeks" not in page
