from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from legalindex.administration.jobs import cancel_as, jobs_open_to, retry_as
from legalindex.jobs.models import Job
from legalindex.jobs.queries import stalled_queues
from legalindex.topics.models import Index
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_signed_in
from legalindex.web.paging import page_of


@for_anyone
def health(request: Request) -> HttpResponse:
    """200 while the database answers. Review goes on without workers, so their absence is only reported."""
    return JsonResponse({"status": "ok", "stalled_queues": stalled_queues()})


@for_signed_in
def jobs(request: SignedInRequest) -> HttpResponse:
    found = jobs_open_to(request.user).select_related("requested_by").defer("arguments", "result").order_by("-pk")
    state = request.GET.get("state", "")
    # The site's own routine work would bury the rest, so it shows only when asked for by its state.
    routine = Q(requested_by=None) & (Q(state__in=["done", "cancelled"]) | Q(due_at__gt=timezone.now()))
    found = found.filter(state=state) if state else found.exclude(routine)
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
    said = job.result.get("messages", [])
    # Whoever has watched it finish need not press a button to go on, unless there is much to read.
    if request.htmx and job.state == Job.State.DONE and "next" in job.result and len(said) <= 1:
        for message in said:
            messages.info(request, message)
        return HttpResponseClientRedirect(job.result["next"])
    context = {"job": job, "stalled": job.is_open and job.queue in stalled_queues()}
    if request.htmx:
        return render(request, "jobs/_progress.html", context)
    return render(request, "jobs/job.html", context | {"for_index": job.index})


@for_signed_in
@require_POST
def retry(request: SignedInRequest, job_id: int) -> HttpResponse:
    return redirect("job", retry_as(job=get_object_or_404(jobs_open_to(request.user), pk=job_id), by=request.user).pk)


@for_signed_in
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    cancel_as(job=get_object_or_404(jobs_open_to(request.user), pk=job_id), by=request.user)
    return redirect("job", job_id)
