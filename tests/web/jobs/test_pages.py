from legalindex.audit.models import AuditEntry
from legalindex.learning.steering import resume_learning


def test_a_job_says_whose_it_is_and_the_log_who_stopped_it(index, admin, client_of, api_of):
    job, pages = resume_learning(index=index, by=admin), client_of(admin)
    assert f'href="{index.get_absolute_url()}">{index}</a>' in pages.get(f"/jobs/{job.pk}/").text
    for _twice in range(2):
        pages.post(f"/jobs/{job.pk}/cancel/")
    for _twice in range(2):
        api_of(admin).post(f"/api/jobs/{job.pk}/retry/")
    logged = AuditEntry.objects.filter(subject=job.label, made_by=admin, index_id=index.pk).order_by("pk")
    assert [entry.action for entry in logged] == ["stopped work", "started work again"]
