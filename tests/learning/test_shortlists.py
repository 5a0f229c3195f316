import pytest
from django.utils import timezone

from classifier import cycle
from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.models import Shortlist
from legalindex.indexing.queue.next_unit import unit_to_show
from legalindex.jobs.models import Job
from legalindex.learning import scheduling
from legalindex.learning.suggesting import shortlist_for, suggest, suggest_for_each
from legalindex.learning.versions import version_in_use
from legalindex.topics.locks import editing_tree
from legalindex.topics.models import Topic
from tests.library import TOPICS, add_codes, article, code, decide, make_index, run_jobs, unit


@pytest.fixture
def trained(index):
    assert not run_jobs()
    return index


def keys(offers):
    return [offer.topic.key for offer in offers]


def stored(unit):
    return {found["id"]: found for found in Shortlist.objects.get(unit=unit).suggestions}


def test_before_any_training_descriptions_give_five(index):
    offered = shortlist_for(unit(index, "chimneys", 1))
    assert (len(offered), offered[0].topic.key, offered[0].ticked) == (5, "air", False)
    assert list(stored(unit(index, "chimneys", 1))) == keys(offered)


def test_a_stored_shortlist_has_its_reasons_and_costs_no_query(trained, django_assert_num_queries):
    asked = unit(trained, "chimneys", 2)
    best = shortlist_for(asked)[0]
    assert best.topic.key == "permits"
    assert {"permit", "application", "agency"} & set(best.words)
    assert unit(trained, "rivers", 2).pk in best.similar
    shown = unit_to_show(trained, asked.pk)
    with django_assert_num_queries(0):
        shortlist_for(shown)


def test_a_new_topic_is_suggested_at_once_and_a_dead_one_never(trained):
    more = "chimneys,media,Chimneys,Dark smoke from a chimney\nnoise,media,Noise,Loud music\n"
    index = make_index(topics=TOPICS + more, codes=())
    with editing_tree(index):
        index.topics.filter(key__in=["air", "waste", "appeals"]).update(state=Topic.State.RETIRED)
    asked = unit(index, "chimneys", 1)
    for offered in shortlist_for(asked), suggest(index=index, text="No chimney shall emit dark smoke."):
        assert "chimneys" in keys(offered)[:3]
        assert set(keys(offered)) == {"chimneys", "noise", "water", "permits", "penalties"}
    assert shortlist_for(asked) == shortlist_for(asked)
    assert version_in_use(index).number == 1


def test_a_decision_refreshes_its_code_and_the_full_training_waits_for_more(index, expert, monkeypatch):
    monkeypatch.setattr(cycle, "SMALL_INDEX", 0)
    add_codes(code("zoos", [article(n, f"A keeper feeds the zebras on day {n}.") for n in range(1, 8)]), index=index)
    run_jobs()
    before = stored(unit(index, "zoos", 7))["waste"]["score"]
    decide(unit(index, "zoos", 1), expert, "waste")
    assert not run_jobs()
    assert stored(unit(index, "zoos", 7))["waste"]["score"] > before
    assert version_in_use(index).number == 1
    assert Job.objects.get(kind="train", state="waiting").due_at > timezone.now()
    for number in range(2, 6):
        decide(unit(index, "zoos", number), expert, "waste")
    run_jobs()
    assert (version_in_use(index).number, version_in_use(index).decided_units) == (2, 9)


def test_an_import_is_shortlisted_in_batches_by_the_model_in_use(trained, monkeypatch):
    monkeypatch.setattr(scheduling, "UNITS_A_JOB", 4)
    add_codes(*(code(key, [article(1, "Smoke."), article(2, "Fines.")]) for key in "abc"), index=trained)
    scheduling.request_shortlists(trained)
    assert [len(job.arguments["code_ids"]) for job in Job.objects.filter(kind="shortlist").order_by("pk")] == [2, 1]
    Job.objects.filter(kind="train").delete()
    assert not run_jobs()
    assert Shortlist.objects.filter(unit__code__key__in=list("abc"), model_number=1).count() == 6


def test_paragraphs_are_classified_by_their_own_text(index):
    text = "1. No smoke or emissions shall enter the air.\n2. An appeal against a decision lies to the court."
    add_codes(code("mixed", [article(1, text)]), index=index)
    whole = unit(index, "mixed", 1)
    parts = split_article(whole)
    assert not run_jobs()
    assert [next(iter(stored(part))) for part in parts] == ["air", "appeals"]
    assert not Shortlist.objects.filter(unit=whole).exists()


def test_texts_sent_together_get_what_each_would_get_alone(index):
    assert not run_jobs()
    texts = ["No chimney shall emit dark smoke.", "Sewage in a river.", "An appeal lies to the court."]
    assert suggest_for_each(index=index, texts=texts) == [suggest(index=index, text=text) for text in texts]
