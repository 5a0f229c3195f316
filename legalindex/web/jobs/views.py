from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from legalindex.jobs.models import Job
from legalindex.jobs.queries import stalled_queues
from legalindex.jobs.services import cancel_job, retry_job
from legalindex.topics.models import Index
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_signed_in
from legalindex.web.paging import page_of
from legalindex.workflows.jobs import jobs_open_to


@for_anyone
def health(request: Request) -> HttpResponse:
    """200 while the database answers. Review goes on without workers, so their absence is only reported."""
    return JsonResponse({"status": "ok", "stalled_queues": stalled_queues()})


@for_signed_in
def jobs(request: SignedInRequest) -> HttpResponse:
    found = jobs_open_to(request.user).select_related("requested_by").defer("arguments", "result").order_by("-pk")
    state = request.GET.get("state", "")
    # The site's own routine work would bury the rest, so it shows only when asked for by its state.
    found = found.filter(state=state) if state else found.exclude(requested_by=None, state__in=["done", "cancelled"])
    page = page_of(request, found)
    indexes = Index.objects.in_bulk({job.index_id for job in page})
    context = {
        "page": page,
        "rows": [(job, indexes.get(job.index_id)) for job in page],
        "state": state,
        "states": Job.State.choices,
        "stalled": stalled_queues(),
    }
    return render(request, "jobs/jobs.html", context)


@for_signed_in
def job(request: SignedInRequest, job_id: int) -> HttpResponse:
    """A job's progress, and then its outcome. Send people here after they start long work."""
    job = get_object_or_404(jobs_open_to(request.user), pk=job_id)
    context = {"job": job, "stalled": job.is_open and job.queue in stalled_queues()}
    return render(request, "jobs/_progress.html" if request.htmx else "jobs/job.html", context)


@for_signed_in
@require_POST
def retry(request: SignedInRequest, job_id: int) -> HttpResponse:
    return redirect("job", retry_job(get_object_or_404(jobs_open_to(request.user), pk=job_id)).pk)


@for_signed_in
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    cancel_job(get_object_or_404(jobs_open_to(request.user), pk=job_id))
    return redirect("job", job_id)
