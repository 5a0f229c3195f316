from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from legalindex.administration.jobs import cancel_as, jobs_listed_for, jobs_open_to, retry_as
from legalindex.disk import DISK_FULL, has_room
from legalindex.jobs.models import Job
from legalindex.jobs.queries import stalled_queues
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_signed_in
from legalindex.web.paging import page_of


@for_anyone
def health(request: Request) -> HttpResponse:
    """200 while decisions can be saved. Review goes on without workers, so their absence is only reported."""
    if not has_room():
        return JsonResponse({"status": "disk_full", "code": "disk_full", "detail": str(DISK_FULL)}, status=503)
    return JsonResponse({"status": "ok", "stalled_queues": stalled_queues()})


@for_signed_in
def jobs(request: SignedInRequest) -> HttpResponse:
    state = request.GET.get("state", "")
    page = page_of(request, jobs_listed_for(request.user, state))
    context = {
        "page": page,
        "rows": [(job, job.index) for job in page],
        "state": state,
        "states": Job.State.choices,
        "stalled": stalled_queues(),
    }
    return render(request, "jobs/jobs.html", context)


@for_signed_in
def job(request: SignedInRequest, job_id: int) -> HttpResponse:
    """A job's progress, and then its outcome. Send people here after they start long work."""
    job = get_object_or_404(jobs_open_to(request.user), pk=job_id)
    outcome = job.result.get("messages", [])
    # Someone who watched the job finish is taken straight to the next page, unless it has several messages.
    if request.htmx and job.state == Job.State.DONE and "next" in job.result and len(outcome) <= 1:
        for message in outcome:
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
